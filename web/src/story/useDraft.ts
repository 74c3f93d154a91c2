import { useMutation } from "@tanstack/react-query";
import { readStored, useStored, writeStored } from "../ui/stored";
import { refreshStory } from "./stories";
import { startTurn } from "./turns";

/** The player's unsent text. It leaves the browser's storage only when the server has it. */
export function useDraft(storyId: string) {
  const draftKey = `draft:${storyId}`;
  const attemptKey = `attempt:${storyId}`;
  const [text, setText] = useStored(draftKey);

  const sending = useMutation({
    mutationFn: async (sent: string) => {
      await startTurn(storyId, sent.trim(), idempotencyKey(attemptKey, sent.trim()));
      writeStored(attemptKey, "");
      // The player may have typed on while this was in flight.
      const now = readStored(draftKey);
      if (now.startsWith(sent)) writeStored(draftKey, now.slice(sent.length).trimStart());
    },
    onError: () => void refreshStory(storyId),
  });

  return { text, setText, sending };
}

/** The same text keeps its key, even over a reload: a lost answer must not post it twice. */
function idempotencyKey(attemptKey: string, text: string): string {
  const last = JSON.parse(readStored(attemptKey) || "{}");
  if (last.text === text) return last.key;
  // crypto.randomUUID is missing on a plain-http address, such as a home server's.
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  writeStored(attemptKey, JSON.stringify({ text, key }));
  return key;
}
