import { jumpTo } from "../story/useJump";

type Props = { text: string; messageId: string; memoryId?: string; source?: string };

/** Words from the story, and the way back to them. */
export function Quote({ text, messageId, memoryId, source }: Props) {
  return (
    <button
      type="button"
      className="quote"
      title="Show in the story"
      onClick={() => jumpTo({ message: messageId, memory: memoryId })}
    >
      <span className="few-lines">
        <q dir="auto">{withoutMarkup(text)}</q>{" "}
        {source && <bdi className="quote-speaker">{source}</bdi>}
      </span>
    </button>
  );
}

/** Quotes are raw spans, and may cut through the asterisks of an action. */
export function withoutMarkup(text: string): string {
  return text.replaceAll("*", "");
}
