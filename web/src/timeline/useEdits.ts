import type { Message } from "../api/types";
import { readStored, useStored, writeStored } from "../ui/stored";

/** An unsaved edit, and the revision that it began from. */
export type Edit = Pick<Message, "text" | "revision">;

const keyOf = (storyId: string) => `edits:${storyId}`;

/** By message. A message's editor is open for as long as it has one, over a reload too. */
export function useEdits(storyId: string): Record<string, Edit | undefined> {
  return JSON.parse(useStored(keyOf(storyId))[0] || "{}");
}

export function keepEdit(storyId: string, messageId: string, edit: Edit | undefined): void {
  const edits = JSON.parse(readStored(keyOf(storyId)) || "{}");
  writeStored(keyOf(storyId), JSON.stringify({ ...edits, [messageId]: edit }));
}
