import { useQuery } from "@tanstack/react-query";
import { createContext, use, useEffect, useRef } from "react";
import { cache } from "../api/cache";
import { api, ask, inStory } from "../api/client";
import type { Backlog, Story, Turn } from "../api/types";
import type { Person } from "../characters/Avatar";
import { listed } from "../ui/wording";

const BUSY_POLL_MS = 1_000;
const IDLE_POLL_MS = 4_000;
/** A backlog can take hours, and each step of it makes the page read its parts again. */
const BACKLOG_POLL_MS = 10_000;

const RECENT_STORIES = 15;

export const NARRATOR: Person = { id: "narrator", name: "Narrator" };

export const STORIES_KEY = ["stories"];
export const storyKey = (id: string) => ["story", id];

/** The key of anything read from a story's log. All of these go stale when its version moves. */
export const partKey = (id: string, ...part: unknown[]) => ["story-part", id, ...part];

/** For what a story is offered, which no move in it changes. It is read as the story is opened. */
export const SET_BY_ADMINS = { gcTime: 0, staleTime: 60_000 };

export const backlogKey = (id: string) => partKey(id, "backlog");

/** The last few that were played, the very last first. */
export function useStories() {
  const params = { query: { limit: RECENT_STORIES } };
  return useQuery({
    queryKey: STORIES_KEY,
    queryFn: async () => (await ask(api.GET("/api/v1/stories", { params }))).items,
  });
}

/** Reading the demo is not playing. */
export function isFirstRun(): boolean {
  const stories = cache.getQueryData<Story[]>(STORIES_KEY);
  return location.pathname === "/" && stories?.every(({ demo }) => demo) === true;
}

/** The one thing that an open story polls. It keeps the rest, and other tabs, in step. */
export function useStory(id: string) {
  const query = useQuery({
    queryKey: storyKey(id),
    queryFn: () => ask(api.GET("/api/v1/stories/{story_id}", { params: inStory(id) })),
    refetchInterval: ({ state: { data } }) => {
      if (!data) return false;
      if (isWriting(data)) return BUSY_POLL_MS;
      if (data.pending_jobs === 0) return IDLE_POLL_MS;
      return isCatchingUp(cache.getQueryData(backlogKey(id))) ? BACKLOG_POLL_MS : BUSY_POLL_MS;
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

  // The list would be read again after every turn, to learn only what is known here.
  const story = query.data;
  useEffect(() => {
    const recent = cache.getQueryData<Story[]>(STORIES_KEY);
    const listed = recent?.find((each) => each.id === story?.id);
    if (!story || !recent || (listed ? listed.version >= story.version : !isWriting(story))) return;
    const others = recent.filter((each) => each !== listed);
    const at = listed?.played_at === story.played_at ? recent.indexOf(listed) : 0;
    cache.setQueryData(STORIES_KEY, others.toSpliced(at, 0, story));
  }, [story]);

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

export const OpenStory = createContext<Story | undefined>(undefined);

/** For controls deep in the transcript, which follow the story without redrawing its prose. */
export function useOpenStory(): Story {
  const story = use(OpenStory);
  if (!story) throw new Error("No story is open.");
  return story;
}

export function isWriting(story: Story): boolean {
  return story.last_turn?.state === "running";
}

/** Whether `pending_jobs` counts a backlog. Indexing goes on while the rest waits for approval. */
export function isCatchingUp(backlog: Backlog | undefined): boolean {
  const indexes = backlog?.kinds.some(({ kind, left }) => kind === "embed" && left > 0) ?? false;
  return backlog?.state === "running" || (backlog?.state === "needs_approval" && indexes);
}

export function personIn(story: Story, id: string): Person {
  const people = [story.persona, ...story.cast, ...story.former_cast];
  return people.find((person) => person.id === id) ?? NARRATOR;
}

/** Whom a line is shown under: its speaker, unless a plugin or a tool server wrote it. */
export function bylineIn(story: Story, speakerId: string, via: string | null): Person {
  return via ? { id: via, name: via } : personIn(story, speakerId);
}

/** Those who heard a speaker, by name. */
export function othersNamed(story: Story, ids: string[], speakerId: string): string {
  return listed(ids.filter((id) => id !== speakerId).map((id) => personIn(story, id).name));
}
