import {
  type InvalidateOptions,
  type InvalidateQueryFilters,
  MutationCache,
  QueryCache,
  QueryClient,
} from "@tanstack/react-query";
import { isSignedOut, Problem } from "./problem";

export const STATUS_KEY = ["status"];

const MAX_RETRIES = 1;

function noticeSignOut(error: Error) {
  if (isSignedOut(error) && cache.getQueryState(STATUS_KEY)?.status === "success") {
    cache.invalidateQueries({ queryKey: STATUS_KEY }, { cancelRefetch: false });
  }
}

class Cache extends QueryClient {
  /**
   * The library lets a first load run on, though its answer may be from before the change. So it
   * is read again once it ends: cancelled, a slow one might never end while a story moves.
   */
  override async invalidateQueries(filters?: InvalidateQueryFilters, options?: InvalidateOptions) {
    const loading = this.getQueryCache()
      .findAll({ ...filters, fetchStatus: "fetching" })
      .filter(({ state }) => state.data === undefined);
    await super.invalidateQueries(filters, options);
    if (loading.length > 0)
      await super.invalidateQueries({ predicate: (query) => loading.includes(query) }, options);
  }
}

export const cache = new Cache({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({ onError: noticeSignOut }),
  defaultOptions: {
    // A browser with no internet calls itself offline, though Canonry may be on this machine.
    mutations: { networkMode: "always" },
    queries: {
      networkMode: "always",
      refetchOnReconnect: true,
      retry: (failures, error) => failures < MAX_RETRIES && !isRefusal(error),
    },
  },
});

function isRefusal(error: Error): boolean {
  return error instanceof Problem && error.status !== undefined && error.status < 500;
}
