import type { Memory, Story } from "../api/types";
import { hueOf } from "../characters/Avatar";
import { personIn } from "../story/stories";
import { jumpTo } from "../story/useJump";
import { useView } from "../ui/useView";
import { support } from "./memories";
import { TierMark } from "./TierMark";

const QUOTES_SHOWN = 2;

export function MemoryItem({ story, memory }: { story: Story; memory: Memory }) {
  const isOpen = useView().memory === memory.id;
  const times = support(memory);
  return (
    <li className="memory" aria-current={isOpen || undefined}>
      <TierMark tier={memory.tier} support={times} />
      <div className="stack tight">
        <p className="memory-text" dir="auto">
          {memory.text}
        </p>
        {(isOpen ? memory.evidence : memory.evidence.slice(0, QUOTES_SHOWN)).map((evidence) => (
          <button
            key={evidence.id}
            type="button"
            className="quote"
            title="Show in the story"
            onClick={() => jumpTo({ message: evidence.message_id, memory: memory.id })}
          >
            <span className="few-lines">
              <q dir="auto">{withoutMarkup(evidence.quote)}</q>{" "}
              <bdi className="quote-speaker">
                {personIn(story, evidence.speaker_id).name}
                {evidence.stance === "contradicts" && ", against"}
              </bdi>
            </span>
          </button>
        ))}
        <p className="memory-facts quiet">
          <span>{origin(times)} ·</span>
          <Knowers story={story} audience={memory.visible_to} />
        </p>
      </div>
    </li>
  );
}

/** Quotes are raw spans, and may cut through the asterisks of an action. */
export function withoutMarkup(text: string): string {
  return text.replaceAll("*", "");
}

function origin(times: number): string {
  if (times === 0) return "Written by you";
  return `Came up ${["once", "twice"][times - 1] ?? `${times} times`}`;
}

function Knowers({ story, audience }: { story: Story; audience: Memory["visible_to"] }) {
  if (audience === "everyone") return <span>known to everyone</span>;
  const knowers = story.cast.filter(({ id }) => audience.includes(id));
  if (knowers.length === 0) return <span>known only to you</span>;
  return (
    <>
      <span>known to</span>
      {knowers.map((person) => (
        <bdi key={person.id} className="chip who washed one-line" style={hueOf(person)}>
          {person.name}
        </bdi>
      ))}
    </>
  );
}
