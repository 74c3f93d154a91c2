/** The library's lorebooks. Each act gives what to say, and the way to undo it. */

import { useQuery } from "@tanstack/react-query";
import { cache } from "../api/cache";
import { api, ask, askAll, inStory } from "../api/client";
import type { Problem } from "../api/problem";
import { save } from "../api/save";
import type { ListedLorebook, Lorebook, LorebookChange } from "../api/types";
import { storyKey } from "../story/stories";
import type { Done } from "../ui/acts";

export const BOOK = "/api/v1/lorebooks/{lorebook_id}";
const LOREBOOKS_KEY = ["lorebooks"];

/** Apart from the lists, since a whole book can be megabytes, and is not read after each act. */
const bookKey = (id: string) => ["lorebook", id];
export const trialKey = (id: string) => [...LOREBOOKS_KEY, id, "trial"];
export const ofBook = (id: string) => ({ path: { lorebook_id: id } });

export function readLorebooks(deleted = false) {
  return askAll((page) =>
    api.GET("/api/v1/lorebooks", { params: { query: { ...page, deleted } } }),
  );
}

export function useLorebooks(deleted = false) {
  return useQuery({
    queryKey: [...LOREBOOKS_KEY, { deleted }],
    queryFn: () => readLorebooks(deleted),
  });
}

export function useLorebook(id: string) {
  return useQuery({
    queryKey: bookKey(id),
    queryFn: async () => (await ask(api.GET(BOOK, { params: ofBook(id) }))) as Lorebook,
  });
}

/** A story's own, and those that its persona and its cast bring. */
export function usePlayedLorebooks(storyId: string) {
  const params = inStory(storyId);
  return useQuery({
    queryKey: [...storyKey(storyId), "lorebooks"],
    queryFn: async () =>
      (await ask(api.GET("/api/v1/stories/{story_id}/lorebooks", { params }))).items,
  });
}

/** Shows a change that the server has made. */
export async function showChange(id: string, change: (book: Lorebook) => Partial<Lorebook>) {
  // A read that is in flight would bring the book back as it was.
  await cache.cancelQueries({ queryKey: bookKey(id) });
  cache.setQueryData<Lorebook>(bookKey(id), (book) => book && { ...book, ...change(book) });
  cache.invalidateQueries({ queryKey: LOREBOOKS_KEY });
}

export async function readAgain(id: string): Promise<void> {
  await cache.invalidateQueries({ queryKey: bookKey(id) });
  cache.invalidateQueries({ queryKey: LOREBOOKS_KEY });
}

export async function editBook(book: Lorebook, edits: LorebookChange): Promise<void> {
  const { id, revision } = book;
  try {
    const edited = await ask(api.PATCH(BOOK, { params: ofBook(id), body: { ...edits, revision } }));
    await showChange(id, () => edited);
  } catch (problem) {
    if ((problem as Problem).code !== "stale_edit") throw problem;
    await readAgain(id);
    // A change to any entry raises the book's revision, and is no reason to refuse these.
    const newer = cache.getQueryData<Lorebook>(bookKey(id));
    const touched = Object.keys(edits) as (keyof LorebookChange)[];
    if (!newer || newer.revision === revision) throw problem;
    if (touched.some((name) => newer[name] !== book[name])) throw problem;
    await editBook(newer, edits);
  }
}

export async function removeBook({ id, name }: ListedLorebook): Promise<Done> {
  await ask(api.DELETE(BOOK, { params: ofBook(id) }));
  await showChange(id, () => ({ deleted: true }));
  return { said: `“${name}” is deleted, and leaves every prompt.`, undo: () => restoreBook(id) };
}

export async function restoreBook(id: string): Promise<Done> {
  const restored = await ask(api.POST(`${BOOK}/restore`, { params: ofBook(id) }));
  await showChange(id, () => restored);
  return { said: `“${restored.name}” is back.` };
}

export function exportBook(id: string, format: "sillytavern" | "v3"): Promise<undefined> {
  const params = { ...ofBook(id), query: { format } };
  return save(api.GET(`${BOOK}/export`, { params, parseAs: "blob" }));
}
