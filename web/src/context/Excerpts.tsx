/** What a prompt or a recap drew on, fetched by its id, with the way to it in the story. */

import { ToMessages } from "../chapters/ChapterItem";
import { titleOf, useChapter } from "../chapters/chapters";
import { usePreferences, useSkills } from "../development/development";
import { useMemory } from "../memory/memories";
import { Quote } from "../memory/Quote";
import { TIERS } from "../memory/TierMark";
import { useThreads } from "../scene/threads";
import type { Looking } from "../story/looking";
import { bylineIn, useOpenStory } from "../story/stories";
import { useMessage } from "../story/timeline";

type Props = { storyId: string; id: string; looking: Looking };

export function ChapterExcerpt({ storyId, id, looking }: Props) {
  const { data: chapter, error } = useChapter(storyId, id, looking);
  if (!chapter) return <Absent error={error} />;
  return (
    <>
      <p className="chapter-text" dir="auto">
        <span className="caps quiet">{titleOf(chapter)}</span> {chapter.text}
      </p>
      <p className="memory-facts">
        <ToMessages chapter={chapter} />
      </p>
    </>
  );
}

export function MemoryExcerpt({ storyId, id, looking }: Props) {
  const { data: memory, error } = useMemory(storyId, id, looking);
  if (!memory) return <Absent error={error} />;
  const [evidence] = memory.evidence;
  return (
    <>
      <p className="chapter-text" dir="auto">
        <span className="caps quiet">{TIERS[memory.tier].name}</span> {memory.text}
      </p>
      {evidence && <Quote text={evidence.quote} messageId={evidence.message_id} memoryId={id} />}
    </>
  );
}

export function SkillExcerpt({ storyId, id, looking }: Props) {
  return <Listed id={id} list={useSkills(storyId, looking)} />;
}

export function PreferenceExcerpt({ storyId, id, looking }: Props) {
  return <Listed id={id} list={usePreferences(storyId, looking)} />;
}

export function ThreadExcerpt({ storyId, id, looking }: Props) {
  return <Listed id={id} list={useThreads(storyId, looking)} />;
}

type List = { data?: { id: string; text: string }[]; error: Error | null };

function Listed({ id, list: { data, error } }: { id: string; list: List }) {
  if (!data) return <Absent error={error} />;
  return (
    <p className="chapter-text" dir="auto">
      {data.find((each) => each.id === id)?.text ?? "It has since gone."}
    </p>
  );
}

export function MessageExcerpt({ id }: { id: string }) {
  const story = useOpenStory();
  const { data: message, error } = useMessage(story.id, id);
  if (!message) return <Absent error={error} />;
  const speaker = bylineIn(story, message.speaker_id, message.via).name;
  return <Quote text={message.text} messageId={id} source={speaker} />;
}

function Absent({ error }: { error: Error | null }) {
  return <p className="quiet small">{error?.message ?? "…"}</p>;
}
