/** With a story's id these are that story's own routes, and without one the server's. */

import { useQuery } from "@tanstack/react-query";
import { api, ask, inStory } from "../api/client";
import type { NewRoute, Route } from "../api/types";

export type Task = Route["task"];

export function useRoutes(enabled = true, storyId?: string) {
  const read = () =>
    storyId
      ? ask(api.GET("/api/v1/stories/{story_id}/routes", { params: inStory(storyId) }))
      : ask(api.GET("/api/v1/routes"));
  return useQuery({
    enabled,
    queryKey: ["models", "routes", storyId],
    queryFn: async () => (await read()).items,
  });
}

export function useSuggestions(storyId?: string) {
  const read = () =>
    storyId
      ? ask(api.GET("/api/v1/stories/{story_id}/route-suggestions", { params: inStory(storyId) }))
      : ask(api.GET("/api/v1/route-suggestions"));
  return useQuery({
    queryKey: ["suggestions", storyId],
    queryFn: async () => (await read()).items,
    refetchOnWindowFocus: false,
  });
}

export function putRoute(task: Task, body: NewRoute, story_id?: string) {
  if (!story_id) return ask(api.PUT("/api/v1/routes/{task}", { params: { path: { task } }, body }));
  const params = { path: { story_id, task } };
  return ask(api.PUT("/api/v1/stories/{story_id}/routes/{task}", { params, body }));
}

export function removeRoute(task: Task, story_id?: string) {
  if (!story_id) return ask(api.DELETE("/api/v1/routes/{task}", { params: { path: { task } } }));
  const params = { path: { story_id, task } };
  return ask(api.DELETE("/api/v1/stories/{story_id}/routes/{task}", { params }));
}
