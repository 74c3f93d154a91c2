/** All of a scenario but its parts, as forms. */

// biome-ignore-all lint/suspicious/noThenProperty: `then` is a scenario's field, and no function

import { WAYS } from "../play/ways";
import {
  changes,
  conditions,
  type FormSpec,
  flag,
  line,
  lines,
  list,
  number,
  oneOf,
  prose,
  value,
} from "./forms";

const name = line("Name");
const description = prose("Description");

const PLACE = {
  name,
  description,
  connections: lines("Leads to", "Other places. Each way can be walked in both directions."),
  hazards: lines("Hazards"),
  objects: lines("Objects"),
};

const PERSON = {
  name,
  cast: oneOf("At the start", {
    no: "Not in the cast",
    away: "In the cast, but away",
    present: "In the cast, and here",
  }),
  profile: prose("Profile", "All of this is public. What only they know is a secret."),
  voice: prose("Voice"),
  goals: prose("Goals"),
  boundaries: prose("Boundaries"),
  looks: prose("Looks"),
  wearing: prose("Wearing"),
};

const CLUE = {
  text: prose("Clue"),
  red_herring: flag("It is a red herring"),
  when: conditions("Found when"),
  then: changes("Then"),
};

const SECRET = {
  name: line("Name", "Shown from the start, such as “Who took the ledger?”"),
  text: prose("The truth", "No model can change it, and the narrator is not told it."),
  known_by: lines("Known by", "Characters, by name. Only their own prompts have it."),
  clues: list("Clues", "clue", CLUE),
  suspects: lines("Suspects", "What the player may accuse."),
  answers: lines("Right answers", "With none, there is no accusing."),
  guesses: number("Guesses allowed", "Empty for no limit."),
  when: conditions("Comes out by itself when"),
};

/** `redrafts` is the field that a model can write again. */
export type Section = { name: string; form: FormSpec; redrafts?: string };

function section(name: string, form: FormSpec): Section {
  return { name, form, redrafts: Object.keys(form)[0] };
}

export const BEFORE_PARTS: Section[] = [
  section("Premise", {
    premise: prose("What it is about", "The player reads it before they begin."),
  }),
  section("Role", { role: prose("Who the player is") }),
  section("Opening", { opening: prose("The narrator’s first message") }),
  section("Guidance", {
    guidance: prose("How this story is told", "For the model, in every prompt."),
  }),
  {
    name: "Play",
    form: {
      play: oneOf(
        "Way to play",
        Object.fromEntries(Object.entries(WAYS).map(([way, { name }]) => [way, name])),
      ),
      narrator_leads: flag(
        "The narrator leads",
        "The narrator answers unless someone is addressed.",
      ),
      start_hour: number("Hour at the start", "From 0 to under 24."),
      start_place: {
        kind: "named",
        label: "Place at the start",
        among: ({ places = [] }) => places.map(({ name }) => name),
      },
      bound_to_map: flag("Bound to the map", "A move needs a way between the two places."),
    },
  },
  section("Places", { places: list("Places", "place", PLACE) }),
  section("People", { people: list("People", "person", PERSON, { cast: "no" }) }),
  section("Factions", {
    factions: list("Factions", "faction", { name, description, goals: prose("Goals") }),
  }),
  section("Values", {
    values: list(
      "Values",
      "value",
      { name, start: value("Starts as"), rewinds: flag("A loop puts it back") },
      { start: "", rewinds: true },
    ),
  }),
  section("Lore", {
    lore: list("Lore", "entry", {
      name,
      keys: lines("Keys", "With none, it is in every prompt."),
      text: prose("Text"),
    }),
  }),
];

export const AFTER_PARTS: Section[] = [
  section("Secrets", { secrets: list("Secrets", "secret", SECRET) }),
  section("Endings", {
    endings: list(
      "Endings",
      "ending",
      { name, text: prose("What happens"), when: conditions("Reached when") },
      { when: [] },
    ),
  }),
];
