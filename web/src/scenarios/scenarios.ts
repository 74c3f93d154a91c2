/** The library of scenarios. Nothing here asks for a secret unless its caller does. */

import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { cache } from "../api/cache";
import { api, ask, askAll, itemsOf, PAGED } from "../api/client";
import { save } from "../api/save";
import type { Scenario } from "../api/types";
import type { Done } from "../ui/acts";

const SCENARIO = "/api/v1/scenarios/{scenario_id}";
const PAGE_SCENARIOS = 30;

const ofScenario = (scenario_id: string) => ({ path: { scenario_id } });
const keyOf = (id: string, spoilers: boolean) => ["scenarios", id, spoilers];

export function refreshScenarios() {
  return cache.invalidateQueries({ queryKey: ["scenarios"] });
}

export function useTypes() {
  const query = useQuery({
    queryKey: ["scenarios", "types"],
    queryFn: () => askAll((query) => api.GET("/api/v1/scenario-types", { params: { query } })),
  });
  const types = query.data ?? [];
  return { types, nameOf: (type: string) => types.find(({ id }) => id === type)?.name ?? type };
}

export function useBundled() {
  return useQuery({
    queryKey: ["bundled scenarios"],
    queryFn: () => askAll((query) => api.GET("/api/v1/scenarios/bundled", { params: { query } })),
    staleTime: Infinity,
  });
}

export function useScenarios(wanted: { search?: string; deleted?: boolean }) {
  return useInfiniteQuery({
    ...PAGED,
    queryKey: ["scenarios", wanted],
    queryFn: ({ pageParam: cursor }) => {
      const query = { ...wanted, limit: PAGE_SCENARIOS, cursor };
      return ask(api.GET("/api/v1/scenarios", { params: { query } }));
    },
    select: itemsOf,
    placeholderData: keepPreviousData,
  });
}

export function useScenario(id: string, spoilers = false) {
  return useQuery({
    queryKey: keyOf(id, spoilers),
    queryFn: () => ask(api.GET(SCENARIO, { params: { ...ofScenario(id), query: { spoilers } } })),
  });
}

/** The id of the player's own copy, which is made the first time. */
export async function takeBundled(type_id: string): Promise<string> {
  const params = { path: { type_id } };
  return (await ask(api.POST("/api/v1/scenarios/bundled/{type_id}", { params }))).id;
}

const withSecrets = (id: string) => ({ ...ofScenario(id), query: { spoilers: true } });

export async function saveScenario(body: Scenario): Promise<Scenario> {
  const saved = await ask(api.PUT(SCENARIO, { params: withSecrets(body.id), body }));
  cache.setQueryData(keyOf(saved.id, true), saved);
  return saved;
}

export async function redraft(old: Scenario, section: string, instruction: string): Promise<Done> {
  const request = { params: withSecrets(old.id), body: { section, instruction } };
  const { warnings, ...saved } = await ask(api.POST(`${SCENARIO}/redraft`, request));
  cache.setQueryData(keyOf(saved.id, true), saved);
  async function undo() {
    await saveScenario({ ...old, revision: saved.revision });
    return { said: "It is as it was." };
  }
  return { said: ["Redrafted and saved.", ...warnings].join(" "), undo };
}

export function exportScenario(id: string): Promise<undefined> {
  return save(api.GET(`${SCENARIO}/export`, { params: ofScenario(id), parseAs: "blob" }));
}

export async function removeScenario(id: string, title: string): Promise<Done> {
  await ask(api.DELETE(SCENARIO, { params: ofScenario(id) }));
  return { said: `“${title}” is deleted. Its stories go on.`, undo: () => restoreScenario(id) };
}

export async function restoreScenario(id: string): Promise<Done> {
  const { title } = await ask(api.POST(`${SCENARIO}/restore`, { params: ofScenario(id) }));
  return { said: `“${title}” is back.` };
}
