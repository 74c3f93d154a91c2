import { useMutation } from "@tanstack/react-query";
import { api, ask, inStory } from "../api/client";
import { remember } from "../memory/verdicts";
import { readStored, useStored, writeStored } from "../ui/stored";
import { type Done, useActs } from "./acts";
import { refreshStory } from "./stories";
import { type Address, startTurn } from "./turns";

const REMEMBER = /^\/remember(?:\s+|$)/i;

/** The player's unsent text. It leaves the browser's storage only when the server has it. */
export function useDraft(storyId: string, address: Address) {
  const draftKey = `draft:${storyId}`;
  const attemptKey = `attempt:${storyId}`;
  const [text, setText] = useStored(draftKey);
  const { act } = useActs();

  const sending = useMutation({
    mutationFn: async (sent: string) => {
      const line = sent.trim();
      const key = idempotencyKey(attemptKey, JSON.stringify([line, address]));
      if (REMEMBER.test(line)) {
        const done = await remember(storyId, line.replace(REMEMBER, ""), address.audience, key);
        act(async () => done);
      } else await startTurn(storyId, { text: line, ...address }, key);
      writeStored(attemptKey, "");
      // The player may have typed on while this was in flight.
      const now = readStored(draftKey);
      if (now.startsWith(sent)) writeStored(draftKey, now.slice(sent.length).trimStart());
    },
    onError: () => void refreshStory(storyId),
  });

  /** Has the model write the player's line, taking what is in the box as a hint. */
  const drafting = useMutation({
    mutationFn: async (): Promise<Done | undefined> => {
      const hint = readStored(draftKey);
      const request = { params: inStory(storyId), body: { hint: hint.trim() || undefined } };
      const draft = await ask(api.POST("/api/v1/stories/{story_id}/impersonate", request));
      const now = readStored(draftKey);
      setText(now === hint || !now ? draft.text : `${now}\n\n${draft.text}`);
      if (!hint || now !== hint) return;
      return { said: "Drafted from your words.", undo: async () => void setText(hint) };
    },
    onSuccess: (done) => act(async () => done),
  });

  return { text, setText, sending, drafting };
}

/** The same request keeps its key, even over a reload: a lost answer must not post it twice. */
function idempotencyKey(attemptKey: string, request: string): string {
  const last = JSON.parse(readStored(attemptKey) || "{}");
  if (last.request === request) return last.key;
  // crypto.randomUUID is missing on a plain-http address, such as a home server's.
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  writeStored(attemptKey, JSON.stringify({ request, key }));
  return key;
}
