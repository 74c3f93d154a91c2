import { useMutation } from "@tanstack/react-query";
import { Link } from "wouter";
import { Problem } from "../api/problem";
import type { Turn } from "../api/types";
import { ProblemNote } from "../ui/ProblemNote";
import { retryTurn } from "./turns";

type Props = { storyId: string; turn: Turn; failure: NonNullable<Turn["failure"]> };

export function TurnFailure({ storyId, turn, failure }: Props) {
  const retry = useMutation({ mutationFn: () => retryTurn(storyId, turn) });
  const retryButton = (
    <button
      type="button"
      className="button"
      disabled={retry.isPending}
      onClick={() => retry.mutate()}
    >
      Retry
    </button>
  );

  if (failure.code === "stopped" && !retry.error) {
    return (
      <div className="note">
        <p>You stopped the reply before it began.</p>
        {retryButton}
      </div>
    );
  }
  return (
    <ProblemNote
      title={failure.partial_text ? "The reply broke off." : "No reply came."}
      problem={retry.error ?? new Problem(failure.code, failure.detail)}
    >
      {retryButton}
      <Link href="/settings" className="button plain">
        {failure.code === "no_route" ? "Connect a model" : "Model settings"}
      </Link>
    </ProblemNote>
  );
}
