import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { useRights } from "../account/rights";
import { cache } from "../api/cache";
import { api, ask, inStory } from "../api/client";
import type { Job, Story } from "../api/types";
import { isCatchingUp, refreshStory, STORIES_KEY } from "../story/stories";
import { ProblemNote } from "../ui/ProblemNote";
import { count } from "../ui/wording";
import { useBacklog } from "./backlog";

const POLL_MS = 2_000;
const BACKLOG_POLL_MS = 15_000;
const JOBS_ASKED_FOR = 100;

/**
 * A job can fail or back off without the story's version moving, so these are polled too. A backlog
 * moves it all the time and is a long list to sort, so then they are asked for seldom.
 */
function useJobs(story: Story): Job[] {
  const { id, version, pending_jobs, failed_jobs } = story;
  const isLong = isCatchingUp(useBacklog(story).data);
  const params = { ...inStory(id), query: { limit: JOBS_ASKED_FOR } };
  const jobs = useQuery({
    queryKey: ["jobs", id, isLong || version, pending_jobs > 0, failed_jobs],
    queryFn: () => ask(api.GET("/api/v1/stories/{story_id}/jobs", { params })),
    placeholderData: (previous) => previous,
    refetchInterval: pending_jobs > 0 && (isLong ? BACKLOG_POLL_MS : POLL_MS),
    gcTime: 0,
  });
  return jobs.data?.items ?? [];
}

function whatFailed(amount: number, failed: Job[]): string {
  if (failed.some(({ kind }) => kind === "rate")) return "The story stays closed to someone.";
  if (failed.some(({ kind }) => kind === "picture")) return "A picture could not be made.";
  if (failed.some(({ kind }) => kind === "initiate")) return "A character could not write first.";
  if (failed.some(({ kind }) => kind === "learn" || kind === "verify"))
    return "Some skills could not be looked for or verified.";
  if (failed.some(({ kind }) => kind === "check")) return "Some replies could not be checked.";
  const summaries = failed.filter(({ kind }) => kind === "summarise").length;
  if (summaries === 0) return `${count(amount, "line")} could not be read for memory.`;
  if (summaries < failed.length) return "Some lines were not read, and some chapters not written.";
  return `${count(amount, "chapter or recap", "chapters or recaps")} could not be written.`;
}

export function FailedWork({ story }: { story: Story }) {
  const failed = useJobs(story).filter(({ state }) => state === "failed");
  const retry = useMutation({
    mutationFn: () =>
      ask(api.POST("/api/v1/stories/{story_id}/jobs/retry", { params: inStory(story.id) })),
    onSuccess: () => {
      cache.invalidateQueries({ queryKey: ["jobs", story.id] });
      cache.invalidateQueries({ queryKey: STORIES_KEY });
      return refreshStory(story.id);
    },
  });

  if (story.failed_jobs === 0) return null;
  return (
    <ProblemNote
      title={whatFailed(story.failed_jobs, failed)}
      problem={retry.error ?? { message: failed[0]?.error?.detail ?? "" }}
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
  const backlog = useBacklog(story).data;
  const { isAdmin } = useRights();

  if (story.pending_jobs > 0 && delayed) {
    return <p className="quiet few-lines">Waiting to try again. {delayed.error?.detail}</p>;
  }
  // A backlog has a line of its own.
  if (story.pending_jobs > 0 && !isCatchingUp(backlog)) {
    const live = jobs.filter((job) => !job.backlog);
    const writes = live.length > 0 && live.every(({ kind }) => kind === "summarise");
    return <p className="quiet">{writes ? "Writing chapters…" : "Reading the latest lines…"}</p>;
  }
  if (blocked) {
    return (
      <p className="quiet">
        Nothing is learned until{" "}
        {isAdmin ? <Link href="/settings">you connect a model</Link> : "an admin connects a model"}.
      </p>
    );
  }
  if (jobs.some((job) => job.state === "paused" && !job.backlog))
    return <p className="quiet">An admin has paused some background work.</p>;
  if (story.failed_jobs > 0) return <p className="quiet">Some background work has failed.</p>;
  if (backlog && backlog.state !== "done")
    return <p className="quiet">New lines are read as you play.</p>;
  return <p className="quiet">Up to date with the story.</p>;
}
