import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { cache } from "../api/cache";
import { api, ask, inStory } from "../api/client";
import type { Job, Story } from "../api/types";
import { partKey, refreshStory } from "../story/stories";
import { ProblemNote } from "../ui/ProblemNote";
import { count } from "../ui/wording";

const POLL_MS = 2_000;
const JOBS_ASKED_FOR = 100;

/** A job can fail or back off without the story's version moving, so these are polled too. */
function useJobs({ id, pending_jobs, failed_jobs }: Story): Job[] {
  const params = { ...inStory(id), query: { limit: JOBS_ASKED_FOR } };
  const jobs = useQuery({
    queryKey: partKey(id, "jobs", pending_jobs > 0, failed_jobs),
    queryFn: () => ask(api.GET("/api/v1/stories/{story_id}/jobs", { params })),
    placeholderData: (previous) => previous,
    refetchInterval: pending_jobs > 0 && POLL_MS,
    gcTime: 0,
  });
  return jobs.data?.items ?? [];
}

export function FailedWork({ story }: { story: Story }) {
  const failed = useJobs(story).find(({ state }) => state === "failed");
  const retry = useMutation({
    mutationFn: () =>
      ask(api.POST("/api/v1/stories/{story_id}/jobs/retry", { params: inStory(story.id) })),
    onSuccess: () => {
      cache.invalidateQueries({ queryKey: partKey(story.id, "jobs") });
      return refreshStory(story.id);
    },
  });

  if (story.failed_jobs === 0) return null;
  return (
    <ProblemNote
      title={`${count(story.failed_jobs, "line")} could not be read for memory.`}
      problem={retry.error ?? { message: failed?.error?.detail ?? "" }}
    >
      <button
        type="button"
        className="button"
        disabled={retry.isPending}
        onClick={() => retry.mutate()}
      >
        Retry
      </button>
    </ProblemNote>
  );
}

export function BackgroundWork({ story }: { story: Story }) {
  const jobs = useJobs(story);
  const delayed = jobs.find(({ state, error }) => state === "backing_off" && error);
  const blocked = jobs.find(({ state, kind }) => state === "blocked" && kind === "extract");

  if (story.pending_jobs > 0) {
    return (
      <p className="quiet few-lines">
        {delayed ? `Waiting to try again. ${delayed.error?.detail}` : "Reading the latest lines…"}
      </p>
    );
  }
  if (blocked) {
    return (
      <p className="quiet">
        Nothing is learned until you <Link href="/settings">connect a model</Link>.
      </p>
    );
  }
  if (story.failed_jobs > 0) return <p className="quiet">Some lines are still unread.</p>;
  return <p className="quiet">Up to date with the story.</p>;
}
