import { useQuery } from "@tanstack/react-query";
import { STATUS_KEY } from "../api/cache";
import { api, ask } from "../api/client";
import { isSignedOut } from "../api/problem";

const POLL_MS = 20_000;

/** Who is signed in and what the server has to tell them, or null for nobody. */
export function useStatus() {
  return useQuery({
    queryKey: STATUS_KEY,
    queryFn: () =>
      ask(api.GET("/api/v1/status")).catch((error) => {
        if (isSignedOut(error)) return null;
        throw error;
      }),
    staleTime: POLL_MS / 4,
    refetchInterval: POLL_MS,
  });
}
