/** What can be done to a story as a whole. Each act gives what to say, and the way to undo it. */

import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { navigate } from "wouter/use-browser-location";
import { cache } from "../api/cache";
import { api, ask, inStory, itemsOf, PAGED } from "../api/client";
import { save } from "../api/save";
import type { paths } from "../api/schema";
import type { Story } from "../api/types";
import { refreshStory, STORIES_KEY, storyKey } from "../story/stories";
import type { Done } from "../ui/acts";

const STORY = "/api/v1/stories/{story_id}";
const PAGE_STORIES = 30;

type Wanted = paths["/api/v1/stories"]["get"]["parameters"]["query"];

export function useFoundStories(wanted: Wanted, refetchInterval?: number) {
  return useInfiniteQuery({
    ...PAGED,
    queryKey: [...STORIES_KEY, wanted],
    queryFn: ({ pageParam: cursor }) => {
      const query = { limit: PAGE_STORIES, ...wanted, cursor };
      return ask(api.GET("/api/v1/stories", { params: { query } }));
    },
    select: itemsOf,
    placeholderData: keepPreviousData,
    refetchInterval,
  });
}

export function refreshLibrary() {
  const keys = [STORIES_KEY, ["story"], ["characters"], ["personas"], ["lorebooks"], ["scenarios"]];
  return Promise.all(keys.map((queryKey) => cache.invalidateQueries({ queryKey })));
}

export function openStory(story: Story): void {
  cache.setQueryData(storyKey(story.id), story);
  navigate(`/stories/${story.id}`);
  cache.invalidateQueries({ queryKey: STORIES_KEY });
}

export async function rename(story: Story, title: string): Promise<void> {
  await ask(api.PATCH(STORY, { params: inStory(story.id), body: { title } }));
  await refreshLibrary();
}

export async function remove({ id, title }: Story): Promise<Done> {
  await ask(api.DELETE(STORY, { params: inStory(id) }));
  cache.invalidateQueries({ queryKey: STORIES_KEY });
  return { said: `“${title}” is deleted.`, undo: () => restore(id) };
}

export async function restore(id: string): Promise<Done> {
  const { title } = await ask(api.POST(`${STORY}/restore`, { params: inStory(id) }));
  await refreshStory(id);
  return { said: `“${title}” is back.` };
}

export async function fork(storyId: string, message_id: string): Promise<undefined> {
  openStory(
    await ask(api.POST(`${STORY}/fork`, { params: inStory(storyId), body: { message_id } })),
  );
}

export async function newSession(storyId: string): Promise<undefined> {
  await ask(api.POST(`${STORY}/sessions`, { params: inStory(storyId) }));
}

const EXPORTS = [
  { format: "md", label: "Export as Markdown" },
  { format: "jsonl", label: "Export for SillyTavern" },
  { format: "archive", label: "Export as an archive" },
] as const;

type Format = (typeof EXPORTS)[number]["format"];

/** An archive holds part of its owner's library, so nobody else can have one. */
export function exportsOf(story: Story, userId: string | undefined) {
  return EXPORTS.filter(({ format }) => format !== "archive" || story.owner_id === userId);
}

export function download(storyId: string, format: Format, session?: string): Promise<undefined> {
  const params = { ...inStory(storyId), query: { format, session } };
  return save(api.GET(`${STORY}/export`, { params, parseAs: "blob" }));
}
