/**
 * A request that starts a turn is read only until the turn exists. Every reply is then followed
 * the same way, whether it began here, before a reload or in another tab.
 */

import { skipToken, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { cache } from "../api/cache";
import { api, ask, inStory, ofMessage } from "../api/client";
import { ACCEPT_EVENTS, readUntil, STREAMED } from "../api/events";
import type { Message, Story, Turn } from "../api/types";
import type { Stage } from "../review/words";
import { refreshStory, showTurn, storyKey } from "./stories";
import { showMessage } from "./timeline";

const REOPEN_MS = 2_000;

const ofTurn = (storyId: string, turn: Turn) => ({ path: { story_id: storyId, turn_id: turn.id } });

/** Who hears a line, if it is a whisper, and who answers, if the player chooses. */
export type Address = { audience?: string[]; speaker_id?: string };

/** Resolves once the player's message is stored. */
export async function startTurn(
  storyId: string,
  body: Address & ({ text: string; aside?: boolean } | { choice_id: string }),
  key?: string,
) {
  const call = api.POST("/api/v1/stories/{story_id}/turns", {
    params: inStory(storyId),
    body,
    headers: { ...ACCEPT_EVENTS, "Idempotency-Key": key },
    parseAs: "stream",
  });
  await readUntilTurn(storyId, await ask(call));
}

export async function goOn(storyId: string, speaker_id?: string): Promise<undefined> {
  const request = { ...STREAMED, params: inStory(storyId), body: { speaker_id } };
  await readUntilTurn(storyId, await ask(api.POST("/api/v1/stories/{story_id}/go-on", request)));
}

export async function regenerate(
  storyId: string,
  id: string,
  feedback?: string,
): Promise<undefined> {
  const request = { ...STREAMED, params: ofMessage(storyId, id), body: { feedback } };
  const call = api.POST("/api/v1/stories/{story_id}/messages/{message_id}/regenerate", request);
  await readUntilTurn(storyId, await ask(call));
}

export async function continueReply(storyId: string, id: string): Promise<undefined> {
  const request = { ...STREAMED, params: ofMessage(storyId, id) };
  const call = api.POST("/api/v1/stories/{story_id}/messages/{message_id}/continue", request);
  await readUntilTurn(storyId, await ask(call));
}

/** A reply with the words that are being added to it, spaced much as the server will store it. */
export function continued(text: string, more: string): string {
  return /^$|^[\s,.;:!?…)\]”’。、]/.test(more) ? text + more : `${text} ${more}`;
}

export async function retryTurn(storyId: string, failed: Turn): Promise<void> {
  const call = api.POST("/api/v1/stories/{story_id}/turns/{turn_id}/retry", {
    params: ofTurn(storyId, failed),
    ...STREAMED,
  });
  await readUntilTurn(storyId, await ask(call));
}

export async function stopTurn(storyId: string, turn: Turn): Promise<void> {
  const params = ofTurn(storyId, turn);
  await ask(api.POST("/api/v1/stories/{story_id}/turns/{turn_id}/stop", { params }));
  await refreshStory(storyId);
}

async function readUntilTurn(storyId: string, body: Response["body"]): Promise<void> {
  const message = (stored: Message) => showMessage(storyId, stored);
  showTurn(storyId, await readUntil<Turn>("turn", body, { message }));
}

/** One that rewrites a message stays as it was streamed until the timeline is read again. */
function showReply(storyId: string, turnId: string, reply: Message): void {
  const turn = cache.getQueryData<Story>(storyKey(storyId))?.last_turn;
  if (turn?.id !== turnId || turn.kind !== "reply") return;
  showTurn(storyId, { ...turn, state: "done", reply_id: reply.id });
  showMessage(storyId, reply);
}

const askingKey = (turnId?: string) => ["asking", turnId];

/** While a turn waits for the player's consent, a name for that wait. Its stream says when. */
export function useAsking(running: Turn | undefined) {
  return useQuery<string | null>({ queryKey: askingKey(running?.id), queryFn: skipToken }).data;
}

type Streamed = { turnId: string; text: string; reasoning: string; stage?: Stage };

const NOTHING: Streamed = { turnId: "", text: "", reasoning: "" };

/** A turn's reply so far. It stays after the turn ends, until the next one begins. */
export function useStreamed(storyId: string, turn: Turn | null) {
  const [reply, setReply] = useState(NOTHING);
  const turnId = turn?.state === "running" ? turn.id : undefined;

  useEffect(() => {
    if (!turnId) return;
    let source: EventSource;
    let timer: number | undefined;
    let asked = 0;

    const follow = () => {
      let soFar = { ...NOTHING, turnId };
      source = new EventSource(`/api/v1/stories/${storyId}/turns/${turnId}/stream`);
      const end = () => {
        source.close();
        refreshStory(storyId);
      };
      const grow = (part: "text" | "reasoning", { data }: MessageEvent) => {
        const grown = { ...soFar, [part]: soFar[part] + JSON.parse(data).text };
        soFar = grown;
        // A reopened stream starts from the top, and must catch up unseen.
        setReply((shown) => {
          if (shown.turnId !== turnId) return grown;
          return shown[part].length > grown[part].length
            ? shown
            : { ...shown, [part]: grown[part] };
        });
      };
      source.addEventListener("stage", ({ data }) => {
        const { stage } = JSON.parse(data);
        cache.setQueryData(askingKey(turnId), stage === "asking" ? `${turnId} ${++asked}` : null);
        setReply((shown) => ({ ...(shown.turnId === turnId ? shown : NOTHING), turnId, stage }));
      });
      source.addEventListener("reasoning", (event) => grow("reasoning", event));
      source.addEventListener("token", (event) => grow("text", event));
      source.addEventListener("reply", ({ data }) => {
        showReply(storyId, turnId, JSON.parse(data));
        end();
      });
      source.addEventListener("error", (event) => {
        // The server's own `error` event shares its name with the browser's.
        if (event instanceof MessageEvent) end();
        // The browser resumes a dropped stream by itself, but gives up on a refused one.
        else if (source.readyState === source.CLOSED) timer = setTimeout(follow, REOPEN_MS);
      });
    };

    follow();
    return () => {
      source.close();
      clearTimeout(timer);
    };
  }, [storyId, turnId]);

  return reply.turnId === turn?.id ? reply : NOTHING;
}

const SLOW_START_MS = 15_000;

/** Whether a running turn has shown nothing for so long that it looks stuck. */
export function useIsSlowToStart(turn: Turn | null, hasBegun: boolean): boolean {
  const [slowId, setSlowId] = useState<string>();
  const silentId = turn?.state === "running" && !hasBegun ? turn.id : undefined;
  useEffect(() => {
    if (!silentId) return;
    const timer = setTimeout(() => setSlowId(silentId), SLOW_START_MS);
    return () => clearTimeout(timer);
  }, [silentId]);
  return silentId !== undefined && silentId === slowId;
}
