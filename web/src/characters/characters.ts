import { useQuery } from "@tanstack/react-query";
import { navigate } from "wouter/use-browser-location";
import { cache } from "../api/cache";
import { api, ask, askAll } from "../api/client";
import { isFirstRun } from "../story/stories";
import { changeView } from "../ui/useView";

export function useCharacters() {
  return useQuery({
    queryKey: ["characters"],
    queryFn: () => askAll((query) => api.GET("/api/v1/characters", { params: { query } })),
  });
}

export function useCharacter(id: string) {
  return useQuery({
    queryKey: ["character", id],
    queryFn: () =>
      ask(api.GET("/api/v1/characters/{character_id}", { params: { path: { character_id: id } } })),
  });
}

export function refreshCharacters() {
  return cache.invalidateQueries({ queryKey: ["characters"] });
}

/** The first run carries on where it is. Anywhere else, a character has a page. */
export function chooseCharacter(id: string): void {
  if (isFirstRun()) changeView({ character: id });
  else navigate(`/characters/${id}`);
}
