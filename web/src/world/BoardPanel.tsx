import type { Story, World, WorldNotice } from "../api/types";
import { Loaded } from "../ui/Loaded";
import { Entities } from "./Entities";
import { Part } from "./Part";
import { Named, Row, Sourced } from "./Row";
import { Secret } from "./Secret";
import { Section } from "./Section";
import { useSpoilers } from "./useSpoilers";
import { useWorld } from "./world";
import "./world.css";

const NOTICES_SHOWN = 3;

/** The other kinds show on the board already, as a clue, an ending and so on. */
const NOTICES: Partial<Record<WorldNotice["kind"], string>> = {
  refused: "Refused",
  due: "Fell due",
  ran_out: "Ran out",
};

/** It is drawn from a world's parts, and knows nothing of types of story. */
export default function BoardPanel({ story }: { story: Story }) {
  const world = useWorld(story);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section className="scroll memory-panel board" aria-label="Board" tabIndex={0}>
      <Loaded query={world}>
        {(shown) => (
          <>
            <Now world={shown} />
            <Lately notices={shown.notices} />
            {isACase(shown) && <Secrets story={story} kept={shown} />}
            {shown.parts.map((part) => (
              <Part key={part.id} part={part} />
            ))}
            {!isACase(shown) && shown.secrets.length > 0 && <Secrets story={story} kept={shown} />}
            <Entities part="people" entities={shown.people} />
            <Entities part="places" entities={shown.places} here={shown.here.text} />
            <Entities part="factions" entities={shown.factions} />
            <Values world={shown} />
          </>
        )}
      </Loaded>
    </section>
  );
}

/** A secret with suspects is what the story is about, so it comes before the parts. */
function isACase({ secrets }: World): boolean {
  return secrets.some(({ suspects }) => suspects.length > 0);
}

function Now({ world: { time, here, ending } }: { world: World }) {
  return (
    <section className="board-section" aria-label="Time and place">
      {ending && (
        <div className="ending">
          <p className="caps quiet">The end</p>
          <h3>
            <Sourced by={ending}>{ending.item}</Sourced>
          </h3>
          <p dir="auto">{ending.note}</p>
        </div>
      )}
      <ul>
        <Row
          name="Place"
          cell={{ part: "here" }}
          entry={here}
          face={
            <Sourced by={here} className={here.text ? "board-name board-here" : "board-name quiet"}>
              {here.text || "No place yet"}
            </Sourced>
          }
          writing={{ label: "Where the story is" }}
        />
        <Row
          name="Time"
          cell={{ part: "time" }}
          entry={time}
          face={
            <Sourced by={time} className="board-name quiet">
              {time.text}
            </Sourced>
          }
          writing={{
            label: "Hours since the start",
            hint: "Unlike a skip, this uses nothing up.",
            initial: String(time.amount ?? 0),
          }}
        />
      </ul>
    </section>
  );
}

function Lately({ notices }: { notices: WorldNotice[] }) {
  const shown = notices.filter(({ kind }) => kind in NOTICES).slice(-NOTICES_SHOWN);
  if (shown.length === 0) return null;
  return (
    <section className="board-section" aria-label="Lately">
      <ul className="stack tight lately">
        {shown.toReversed().map((notice, index) => (
          <li key={index}>
            <span className="caps remark">{NOTICES[notice.kind]}</span>
            <Sourced by={notice} className="board-detail">
              {notice.text}
            </Sourced>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Secrets({ story, kept }: { story: Story; kept: World }) {
  const { spoilers, spoilerSwitch } = useSpoilers(story);
  const { secrets } = useWorld(story, spoilers).data ?? kept;
  return (
    <>
      {secrets.map((secret) => (
        <Secret key={secret.id} secret={secret} />
      ))}
      {spoilerSwitch}
    </>
  );
}

function Values({ world: { values } }: { world: World }) {
  return (
    <Section part="values" name="Values" adds={{ asks: "Words, a number, or yes or no" }}>
      <ul>
        {values.map((entry) => (
          <Row
            key={entry.item}
            name={entry.item}
            cell={{ part: "values", item: entry.item }}
            entry={entry}
            face={<Named name={entry.item} entry={entry} />}
            writing={{ label: entry.item }}
          />
        ))}
      </ul>
    </Section>
  );
}
