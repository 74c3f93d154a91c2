import { RefreshCw } from "lucide-react";
import type { Message, ReplyFinding } from "../api/types";
import { withoutMarkup } from "../memory/Quote";
import { useIsLooking, useLooking } from "../story/looking";
import { isWriting, useOpenStory } from "../story/stories";
import { useActs } from "../ui/acts";
import { count } from "../ui/wording";
import { redo } from "./review";
import { FAULTS } from "./words";
import "./review.css";

/** What the verifier found, under its reply. It folds away once the story has gone on. */
export function Marked({ reply }: { reply: Message }) {
  const story = useOpenStory();
  const { act, isActing } = useActs();
  const canChange = !useIsLooking();
  // A finding can give away what its writer knew and the viewer does not.
  if (useLooking().viewpoint) return null;
  return (
    <details className="marked" open={reply.id === story.last_message_id}>
      <summary>{count(reply.findings.length, "finding")}</summary>
      <Findings findings={reply.findings} />
      {canChange && (
        <button
          type="button"
          className="button plain more"
          disabled={isWriting(story)}
          onClick={({ currentTarget }) => {
            // This button goes with the reply, and the new one is written into the same passage.
            currentTarget.closest("article")?.focus({ preventScroll: true });
            if (!isActing) act(() => redo(story.id, reply.id));
          }}
        >
          <RefreshCw /> Redo with this feedback
        </button>
      )}
    </details>
  );
}

type Props = { findings: readonly ReplyFinding[]; saysWho?: boolean };

export function Findings({ findings, saysWho }: Props) {
  return (
    <ul className="findings">
      {findings.map(({ kind, quote, reason, by }, index) => (
        <li key={index}>
          <p>
            <strong>{FAULTS[kind]}.</strong> <bdi>{reason}</bdi>{" "}
            {saysWho && (
              <span className="quiet">Found by {by === "code" ? "a rule" : "the model"}.</span>
            )}
          </p>
          {quote && <blockquote dir="auto">{withoutMarkup(quote)}</blockquote>}
        </li>
      ))}
    </ul>
  );
}
