/** The form of each kind of part. */

// biome-ignore-all lint/suspicious/noThenProperty: `then` is a scenario's field, and no function

import type { ScenarioPart } from "../api/types";
import {
  amounts,
  changes,
  conditions,
  type FormSpec,
  flag,
  line,
  lines,
  list,
  number,
  oneOf,
  type Piece,
  prose,
} from "./forms";

type Kind = { name: string; is: string; form: FormSpec; blank: Piece };

const name = line("Name");

const per = oneOf("Kept for", {
  story: "The whole story",
  character: "Each character",
  pair: "Each pair",
  faction: "Each faction",
  place: "Each place",
  item: "Each thing that is named",
});

const STAGE = {
  name,
  description: prose("Description"),
  premature: prose("Too soon at this stage"),
  scenes: number("Scenes that must show it first"),
  signs: lines("Signs", "Evidence in English needs one of these phrases."),
  when: conditions("Needs"),
  then: changes("Then"),
};

const ITEM = {
  name,
  note: prose("Note"),
  state: line("State at the start", "By default the first."),
  needs: conditions("Leaves the first state only if"),
  then: changes("Then", "A cost must be met in full."),
};

function kind(called: string, is: string, own: FormSpec, blank: Piece): Kind {
  const description = prose("Description", "What moves it. Models are told this.");
  const form = { name, description, ...own, rewinds: flag("A loop puts it back") };
  return { name: called, is, form, blank: { rewinds: true, ...blank } };
}

export const KINDS: Record<ScenarioPart["kind"], Kind> = {
  meter: kind(
    "Meter",
    "A number that stays within bounds.",
    {
      least: number("Least"),
      most: number("Most"),
      start: number("Start"),
      stride: number("Most in one message"),
      unit: line("Unit"),
      per,
      starts: amounts("Other starts"),
    },
    { least: 0, most: 10, start: 0, per: "story" },
  ),
  ledger: kind(
    "Ledger",
    "Balances and stock, whose sums add up.",
    {
      start: amounts("Balances at the start"),
      per_day: amounts("Added each midnight"),
      least: number("Least balance"),
      capacity: number("Room for all together"),
      open: flag("Play can add balances"),
    },
    { least: 0 },
  ),
  clock: kind(
    "Clock",
    "A deadline in story time.",
    {
      hours: number("Hours"),
      repeats: flag("It repeats"),
      text: prose("When it falls due"),
      starts_when: conditions("Starts when"),
      stops_when: conditions("Stops when"),
      then: changes("Then"),
    },
    { hours: 24 },
  ),
  ladder: kind(
    "Ladder",
    "Stages in order, taken one step at a time.",
    {
      per,
      stages: list("Stages", "stage", STAGE, { scenes: 1 }),
      automatic: flag("Conditions alone move it"),
      setbacks: lines("Setbacks", "A step back needs one of these phrases."),
    },
    { per: "story", stages: [{ name: "First" }, { name: "Second" }] },
  ),
  board: kind(
    "Board",
    "Items, each in one of some states.",
    {
      states: lines("States", "In order."),
      items: list("Items", "item", ITEM),
      open: flag("Play can add items"),
      reversible: flag("An item can go back"),
      takes_choices: flag("A picked choice is added to it"),
    },
    { states: ["open", "done"] },
  ),
  loop: kind(
    "Loop",
    "Time that begins again.",
    {
      text: prose("How a new loop opens"),
      when: conditions("Resets when"),
      phrases: lines("Phrases", "A player’s line with one of these resets it at once."),
      remembered_by: lines("Remembered by", "Beside the player and the narrator."),
    },
    { text: "Time begins again." },
  ),
};
