/** How each kind of part shows one of its values, and how the player writes it. */

import { RotateCcw } from "lucide-react";
import type { ComponentProps } from "react";
import { Problem } from "../api/problem";
import type { WorldEntry, WorldPart } from "../api/types";
import { resetLoop } from "../play/time";
import { useIsLooking } from "../story/looking";
import { isWriting, useOpenStory } from "../story/stories";
import { useActs } from "../ui/acts";
import { figure } from "../ui/wording";
import { Named, type Row } from "./Row";

type Drawing = Pick<ComponentProps<typeof Row>, "face" | "children" | "states" | "writing">;

export function drawn(part: WorldPart, entry: WorldEntry, name: string): Drawing {
  const [amount, least, most] = [entry.amount ?? 0, part.least ?? 0, part.most ?? 0];
  const { states = [], unit } = part;
  const face = (value?: string) => <Named name={name} entry={entry} value={value} />;
  const note = entry.note && (
    <p className="board-note" dir="auto">
      {entry.note}
    </p>
  );

  switch (part.kind) {
    case "meter": {
      // A price has bounds only to keep it sane, so a gauge of it would say nothing.
      const isGauged = part.per !== "item";
      const scale = isGauged && least === 0 && !unit ? `of ${figure(most)}` : unit;
      return {
        face: face(`${entry.text}${scale === "%" ? "" : " "}${scale ?? ""}`),
        children: isGauged && <Gauge label={name} value={amount} least={least} most={most} />,
        writing: { label: name, hint: `From ${figure(least)} to ${figure(most)}.` },
      };
    }
    case "ledger":
      return { face: face(), children: note, writing: { label: name } };
    case "clock": {
      if (entry.text !== "running") return { face: face(), states };
      return {
        face: face(entry.note),
        children: <Gauge label={`Hours left of ${name}`} value={amount} most={most} />,
        states,
        writing: {
          action: "Move the deadline",
          label: "Hours left",
          initial: String(amount),
          change: (text) => ({ by: numberIn(text) - amount }),
        },
      };
    }
    case "ladder":
      return {
        face: face(),
        children: (
          <>
            <Stages stages={states} at={amount} />
            {note ||
              (states[amount + 1] && (
                <p className="board-note">
                  Next: <bdi>{states[amount + 1]}</bdi>
                </p>
              ))}
          </>
        ),
        states,
      };
    case "board":
      return {
        face: (
          <>
            <StateMark share={states.indexOf(entry.text) / Math.max(states.length - 1, 1)} />
            {face()}
          </>
        ),
        children: note,
        states,
        writing: {
          action: "Edit its note",
          label: "Note",
          initial: entry.note ?? "",
          rows: 2,
          change: (to) => ({ field: "note", to }),
        },
      };
    case "loop":
      return { face: face(`Loop ${entry.text}`), children: <Reset />, writing: { label: "Loop" } };
  }
}

function numberIn(text: string): number {
  if (Number.isFinite(Number(text))) return Number(text);
  throw new Problem("not_a_number", "Give a number, such as 12 or 1.5.");
}

type GaugeProps = { label: string; value: number; least?: number; most: number };

export function Gauge({ label, value, least = 0, most }: GaugeProps) {
  return <meter className="gauge" aria-label={label} min={least} max={most} value={value} />;
}

function Stages({ stages, at }: { stages: readonly string[]; at: number }) {
  return (
    <ol className="stages" aria-label="Stages">
      {stages.map((stage, index) => (
        <li
          key={stage}
          title={stage}
          data-reached={index <= at || undefined}
          aria-current={index === at ? "step" : undefined}
        >
          <span className="unseen">{stage}</span>
        </li>
      ))}
    </ol>
  );
}

/** A square, since rings and seals are memory's tiers. It fills as an item moves on. */
function StateMark({ share }: { share: number }) {
  return <span className="state-mark" style={{ backgroundSize: `100% ${100 * share}%` }} />;
}

function Reset() {
  const story = useOpenStory();
  const { act, isActing } = useActs();
  if (useIsLooking()) return null;
  return (
    <button
      type="button"
      className="button board-act"
      disabled={isWriting(story)}
      onClick={() => isActing || act(() => resetLoop(story.id))}
    >
      <RotateCcw /> Reset the loop
    </button>
  );
}
