import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { cache } from "../api/cache";
import { api, ask, askAll, inStory } from "../api/client";
import type { Story, Turn } from "../api/types";
import type { Person } from "../characters/Avatar";

const BUSY_POLL_MS = 1_000;
const IDLE_POLL_MS = 4_000;

export const STORIES_KEY = ["stories"];
export const storyKey = (id: string) => ["story", id];

/** The key of anything read from a story's log. All of these go stale when its version moves. */
export const partKey = (id: string, ...part: unknown[]) => ["story-part", id, ...part];

/** Last played first. */
export function useStories() {
  return useQuery({
    queryKey: STORIES_KEY,
    queryFn: () => askAll((query) => api.GET("/api/v1/stories", { params: { query } })),
  });
}

export function isFirstRun(): boolean {
  return location.pathname === "/" && cache.getQueryData<Story[]>(STORIES_KEY)?.length === 0;
}

/** The one thing that an open story polls. It keeps the rest, and other tabs, in step. */
export function useStory(id: string) {
  const query = useQuery({
    queryKey: storyKey(id),
    queryFn: () => ask(api.GET("/api/v1/stories/{story_id}", { params: inStory(id) })),
    refetchInterval: ({ state: { data } }) => {
      if (!data) return false;
      const busy = data.last_turn?.state === "running" || data.pending_jobs > 0;
      return busy ? BUSY_POLL_MS : IDLE_POLL_MS;
    },
  });

  const version = query.data?.version;
  const seen = useRef(version);
  useEffect(() => {
    if (!query.dataUpdatedAt) return;
    const moved = seen.current !== undefined && seen.current !== version;
    seen.current = version;
    // A part that failed to load while the server was away is asked for again once it answers.
    cache.invalidateQueries({
      queryKey: partKey(id),
      predicate: ({ state }) => moved || state.status === "error",
    });
  }, [id, version, query.dataUpdatedAt]);

  const playedAt = query.data?.played_at;
  useEffect(() => {
    const listed = cache.getQueryData<Story[]>(STORIES_KEY)?.find((story) => story.id === id);
    if (listed && playedAt && listed.played_at !== playedAt) {
      cache.invalidateQueries({ queryKey: STORIES_KEY });
    }
  }, [id, playedAt]);

  return query;
}

export function refreshStory(id: string) {
  return cache.invalidateQueries({ queryKey: storyKey(id) });
}

/** Shows a turn at once. Refreshing drops any poll in flight, which would know only the last. */
export function showTurn(id: string, turn: Turn): void {
  cache.setQueryData<Story>(storyKey(id), (story) => story && { ...story, last_turn: turn });
  refreshStory(id);
}

export function personIn(story: Story, id: string): Person {
  const found = [story.persona, ...story.cast].find((person) => person.id === id);
  return found ?? { id, name: "Narrator" };
}
