import { useMutation } from "@tanstack/react-query";
import { Link } from "wouter";
import { useRights } from "../account/rights";
import { Problem } from "../api/problem";
import type { Turn } from "../api/types";
import { useRoutes } from "../models/routes";
import { ProblemNote } from "../ui/ProblemNote";
import { useStored } from "../ui/stored";
import { retryTurn } from "./turns";

type Props = { storyId: string; turn: Turn; failure: NonNullable<Turn["failure"]> };

export const useDismissedTurn = (storyId: string) => useStored(`dismissed:${storyId}`);

function titleOf({ kind, failure }: Turn): string {
  if (kind !== "reply") return "This reply is unchanged.";
  return failure?.partial_text ? "The reply broke off." : "No reply came.";
}

export function TurnFailure({ storyId, turn, failure }: Props) {
  const retry = useMutation({ mutationFn: () => retryTurn(storyId, turn) });
  const [, dismiss] = useDismissedTurn(storyId);
  const { isAdmin } = useRights();
  const hasOwnModel = useRoutes(isAdmin, storyId).data?.some(({ task }) => task === "narrate");
  const choices = (
    <div className="row">
      <button
        type="button"
        className="button"
        disabled={retry.isPending}
        onClick={() => retry.mutate()}
      >
        Retry
      </button>
      {/* With no line of the player's waiting for an answer, the story can stay as it is. */}
      {!turn.message_id && (
        <button type="button" className="button plain" onClick={() => dismiss(turn.id)}>
          Dismiss
        </button>
      )}
    </div>
  );

  if (failure.code === "stopped" && !retry.error) {
    return (
      <div className="note">
        <p>You stopped the reply before it began.</p>
        {choices}
      </div>
    );
  }
  return (
    <ProblemNote
      title={titleOf(turn)}
      problem={retry.error ?? new Problem(failure.code, failure.detail)}
    >
      {choices}
      {isAdmin && (
        <Link
          href={hasOwnModel ? `/stories/${storyId}?dialog=models` : "/settings"}
          className="button plain"
        >
          {failure.code === "no_route" ? "Connect a model" : "Model settings"}
        </Link>
      )}
    </ProblemNote>
  );
}
