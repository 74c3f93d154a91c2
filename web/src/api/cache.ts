import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { isSignedOut, Problem } from "./problem";

export const STATUS_KEY = ["status"];

const MAX_RETRIES = 1;

function noticeSignOut(error: Error) {
  if (isSignedOut(error) && cache.getQueryState(STATUS_KEY)?.status === "success") {
    cache.invalidateQueries({ queryKey: STATUS_KEY }, { cancelRefetch: false });
  }
}

export const cache = new QueryClient({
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
