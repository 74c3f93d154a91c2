import { useInfiniteQuery } from "@tanstack/react-query";
import { api, ask, inStory, itemsOf, PAGED } from "../api/client";
import type { Call, Message } from "../api/types";
import { count, dollars, figure } from "../ui/wording";

const PAGE_CALLS = 100;
const STORING_MS = 5_000;

export const PURPOSES: Record<Call["purpose"], string> = {
  reply: "A reply",
  impersonate: "A draft of your line",
  choices: "Choices for you",
  draft: "A draft of a scenario",
  answer: "A side request of another front end",
  extract: "Finding memories",
  merge: "Merging memories",
  summarise: "A chapter",
  recap: "“Previously on…”",
  learn: "Looking for skills",
  verify: "Verifying a skill",
  self_model: "A self-model",
  audit: "An audit",
  initiate: "Writing first",
  plan: "Planning a reply",
  check: "Checking a reply",
  rate: "Checking the rating",
  picture: "A picture",
};

const ENDINGS: Record<string, string> = {
  complete: "",
  length: "Cut off at the reply size",
  cancelled: "Stopped",
};

/** Nothing, for one that ran to its end. */
export function endingOf({ outcome }: Call): string {
  return ENDINGS[outcome] ?? `Failed: ${outcome.replaceAll("_", " ")}`;
}

/** Newest first. */
export function useCalls(storyId: string) {
  return useInfiniteQuery({
    ...PAGED,
    queryKey: ["calls", storyId],
    queryFn: ({ pageParam: cursor }) => {
      const query = { order: "desc" as const, limit: PAGE_CALLS, cursor };
      const params = { ...inStory(storyId), query };
      return ask(api.GET("/api/v1/stories/{story_id}/calls", { params }));
    },
    select: itemsOf,
    gcTime: 0,
  });
}

/**
 * A story writes one reply at a time and stores it as its call ends, so the times tell which call
 * it was. They do not for a reply that has been continued since.
 */
export function callOf(reply: Message, newestFirst: Call[]): Call | undefined {
  const stored = Date.parse(reply.at);
  const call = newestFirst.find(
    ({ purpose, at }) => purpose === "reply" && Date.parse(at) <= stored,
  );
  const fits = call && stored <= Date.parse(call.at) + call.total_ms + STORING_MS;
  return fits && reply.revision === 1 ? call : undefined;
}

function duration(ms: number): string {
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** Whatever the model's server counted, the price if it is known, and the time. */
export function costOf(call: Partial<Call>): string {
  const { prompt_tokens, cached_tokens, reply_tokens, first_token_ms, total_ms, cost } = call;
  return [
    prompt_tokens != null && `${count(prompt_tokens, "token")} in`,
    cached_tokens != null && `${figure(cached_tokens)} cached`,
    reply_tokens != null && `${figure(reply_tokens)} out`,
    cost != null && dollars(cost),
    first_token_ms != null && `first token in ${duration(first_token_ms)}`,
    total_ms != null && `${duration(total_ms)} in all`,
  ]
    .flatMap((each) => (each ? each.replaceAll(" ", "\u00a0") : []))
    .join(" · ");
}
