import { useQuery } from "@tanstack/react-query";
import { cache } from "../api/cache";
import { api, ask, askAll, inStory } from "../api/client";
import type { NewPictureRoute, PictureService } from "../api/types";

const KEY = ["picture-services"];
const SERVERS = "/api/v1/routes/picture";
const STORYS = "/api/v1/stories/{story_id}/routes/picture";

export const KINDS: Record<PictureService["kind"], { name: string; address: string }> = {
  openrouter: { name: "OpenRouter", address: "https://openrouter.ai/api/v1" },
  venice: { name: "Venice", address: "https://api.venice.ai/api/v1" },
  openai: { name: "OpenAI, or one like it", address: "https://api.openai.com/v1" },
  automatic1111: { name: "AUTOMATIC1111 or Forge", address: "http://localhost:7860" },
};

export function useServices() {
  return useQuery({
    queryKey: KEY,
    queryFn: () => askAll((query) => api.GET("/api/v1/picture-services", { params: { query } })),
  });
}

export function useModelsOf(serviceId: string) {
  const path = { service_id: serviceId };
  return useQuery({
    queryKey: [...KEY, "models", serviceId],
    queryFn: () =>
      askAll((query) =>
        api.GET("/api/v1/picture-services/{service_id}/models", { params: { path, query } }),
      ),
    retry: false,
  });
}

/** With no story, the server's. */
export function useRoute(storyId?: string) {
  return useQuery({
    queryKey: [...KEY, "route", storyId],
    queryFn: () => ask(storyId ? api.GET(STORYS, { params: inStory(storyId) }) : api.GET(SERVERS)),
  });
}

export function setRoute(body: NewPictureRoute, storyId?: string) {
  if (!storyId) return ask(api.PUT(SERVERS, { body }));
  return ask(api.PUT(STORYS, { params: inStory(storyId), body }));
}

export function removeRoute(storyId?: string) {
  return ask(storyId ? api.DELETE(STORYS, { params: inStory(storyId) }) : api.DELETE(SERVERS));
}

export function refreshServices() {
  return cache.invalidateQueries({ queryKey: KEY });
}
