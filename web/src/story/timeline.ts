/** The newest stretch of a story's timeline, growing backwards as the player reads up. */

import { useMutation, useQuery } from "@tanstack/react-query";
import { cache } from "../api/cache";
import { api, ask, askAll, inStory } from "../api/client";
import type { Message, Story } from "../api/types";
import { partKey } from "./stories";

/** `messages` is oldest first, and `earlier` is the cursor for those before it. */
export type Timeline = { messages: Message[]; earlier?: string };

const PAGE_MESSAGES = 40;
const SEEK_PAGE_MESSAGES = 200;

const timelineKey = (storyId: string) => partKey(storyId, "timeline");
const held = (storyId: string) => cache.getQueryData<Timeline>(timelineKey(storyId));

async function fetchPage(storyId: string, limit: number, cursor?: string): Promise<Timeline> {
  const params = { ...inStory(storyId), query: { order: "desc" as const, limit, cursor } };
  const page = await ask(api.GET("/api/v1/stories/{story_id}/messages", { params }));
  return { messages: page.items.reverse(), earlier: page.next ?? undefined };
}

/** `newer` with as much of `older` as leads up to it. */
function join(older: Timeline | undefined, newer: Timeline): Timeline {
  const parentId = newer.messages[0]?.parent_id;
  const kept = (older?.messages.findIndex(({ id }) => id === parentId) ?? -1) + 1;
  if (!older || kept === 0) return newer;
  return { ...older, messages: [...older.messages.slice(0, kept), ...newer.messages] };
}

/** A refresh costs one page however far back the player has read, and takes nothing away. */
export function useTimeline(storyId: string) {
  return useQuery({
    queryKey: timelineKey(storyId),
    queryFn: async () => {
      const newest = await fetchPage(storyId, PAGE_MESSAGES);
      return join(held(storyId), newest);
    },
    // Coming back to a story should not draw all that was once paged in.
    gcTime: 0,
  });
}

/** Pages in one more stretch, or as many as it takes to reach the message given. */
export function useEarlier(storyId: string) {
  return useMutation({
    scope: { id: `earlier:${storyId}` },
    mutationFn: async (messageId: string | undefined) => {
      const limit = messageId ? SEEK_PAGE_MESSAGES : PAGE_MESSAGES;
      let found = held(storyId);
      while (found?.earlier && !found.messages.some(({ id }) => id === messageId)) {
        found = join(await fetchPage(storyId, limit, found.earlier), found);
        if (!messageId) break;
      }
      cache.setQueryData<Timeline>(timelineKey(storyId), (now) => now && join(found, now));
    },
  });
}

/** Shows a message that a stream has announced, without waiting for the next poll. */
export function showMessage(storyId: string, message: Message): void {
  const timeline = held(storyId);
  if (!timeline || (timeline.messages.at(-1)?.id ?? null) !== message.parent_id) return;
  // A refresh already in flight was answered before this message.
  cache.cancelQueries({ queryKey: timelineKey(storyId) });
  cache.setQueryData(timelineKey(storyId), {
    ...timeline,
    messages: [...timeline.messages, message],
  });
}

export function useLastMessage({ id, version }: Story) {
  return useQuery({
    queryKey: partKey(id, "last", version),
    queryFn: async () => (await fetchPage(id, 1)).messages[0] ?? null,
  });
}

export function useSessions(storyId: string) {
  return useQuery({
    queryKey: partKey(storyId, "sessions"),
    queryFn: () =>
      askAll((query) =>
        api.GET("/api/v1/stories/{story_id}/sessions", { params: { ...inStory(storyId), query } }),
      ),
  });
}
