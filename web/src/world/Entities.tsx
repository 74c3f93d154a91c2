import { ChevronRight, MapPin, UserPlus } from "lucide-react";
import { useState } from "react";
import { useRights } from "../account/rights";
import type { WorldEntity } from "../api/types";
import { setPresent } from "../cast/company";
import { useIsLooking } from "../story/looking";
import { useOpenStory } from "../story/stories";
import { useActs } from "../ui/acts";
import { FirstFew } from "../ui/FirstFew";
import { capitalised } from "../ui/wording";
import { Row, Sourced } from "./Row";
import { Section } from "./Section";
import { editWorld, joinCast } from "./world";

type Kind = "places" | "people" | "factions";
type Props = { part: Kind; entities: WorldEntity[]; here?: string };

const ENTITIES_SHOWN = 12;

export function Entities({ part, entities, here }: Props) {
  return (
    <Section part={part} name={capitalised(part)} adds={{}}>
      {entities.length === 0 && <p className="board-note">They are noted as they come up.</p>}
      <FirstFew items={entities} step={ENTITIES_SHOWN}>
        {(shown) => (
          <ul>
            {shown.map((entity) => (
              <Entity
                key={entity.entry.item}
                part={part}
                entity={entity}
                isHere={entity.entry.item === here}
              />
            ))}
          </ul>
        )}
      </FirstFew>
    </Section>
  );
}

function Entity({ part, entity, isHere }: { part: Kind; entity: WorldEntity; isHere: boolean }) {
  const story = useOpenStory();
  const canChange = !useIsLooking();
  const [isOpen, setOpen] = useState(false);
  const { entry, fields } = entity;
  const { item } = entry;
  const member = part === "people" && canChange && story.cast.find(({ name }) => name === item);
  const standing = member ? (member.present ? "here" : "away") : isHere ? "here" : entry.text;

  const face = (
    <>
      <button
        type="button"
        className="board-name opener"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <ChevronRight />
        <bdi>{item}</bdi>
      </button>
      {standing !== "known" && (
        <Sourced by={entry} className={standing === "here" ? "remark" : "board-note"}>
          {standing}
        </Sourced>
      )}
    </>
  );
  return (
    <Row name={item} cell={{ part, item }} entry={entry} face={face}>
      {isOpen && (
        <div className="board-details">
          <ul>
            {Object.entries(fields)
              .filter(([, { text }]) => text || canChange)
              .map(([field, detail]) => (
                <Row
                  key={field}
                  name={`${item}: ${field}`}
                  cell={{ part, item, field }}
                  entry={detail}
                  isHeld={entry.locked}
                  face={
                    <p className="grow">
                      <span className="caps quiet">{field}</span>
                      <Sourced by={detail} className="board-detail">
                        {detail.text}
                      </Sourced>
                    </p>
                  }
                  writing={{ label: capitalised(field), hint: "One to a line.", rows: 3 }}
                />
              ))}
          </ul>
          {canChange && part === "people" && <Bring name={item} />}
          {canChange && part === "places" && !isHere && <GoTo place={item} />}
        </div>
      )}
    </Row>
  );
}

function Bring({ name }: { name: string }) {
  const story = useOpenStory();
  const { act, isActing } = useActs();
  const { user } = useRights();
  const member = story.cast.find((each) => each.name === name);
  if (!member && story.owner_id !== user?.id) return null;
  const bring = () =>
    member ? setPresent(story, member, !member.present) : joinCast(story.id, name);
  return (
    <button type="button" className="button board-act" onClick={() => isActing || act(bring)}>
      {!member?.present && <UserPlus />}
      {member ? (member.present ? "Send away" : "Call in") : "Add to the cast"}
    </button>
  );
}

function GoTo({ place }: { place: string }) {
  const { id } = useOpenStory();
  const { act } = useActs();
  return (
    <button
      type="button"
      className="button board-act"
      onClick={() => act(() => editWorld(id, "Place", { part: "here", to: place }))}
    >
      <MapPin /> Set the story here
    </button>
  );
}
