import type { Memory } from "../api/types";
import "./memory.css";

export const TIERS: Record<Memory["tier"], { name: string; meaning: string }> = {
  canon: { name: "Canon", meaning: "settled" },
  heuristic: { name: "Heuristic", meaning: "inferred" },
  reflex: { name: "Reflex", meaning: "this scene" },
};

const SEAL_LOBES = 10;
const SEAL = Array.from({ length: SEAL_LOBES + 1 }, (_, lobe) => {
  const angle = (2 * Math.PI * lobe) / SEAL_LOBES;
  const point = `${(6.6 * Math.sin(angle)).toFixed(2)} ${(6.6 * Math.cos(angle)).toFixed(2)}`;
  return lobe === 0 ? `M${point}` : `A2.3 2.3 0 0 0 ${point}`;
}).join("");

/** A tier's shape: a seal, a ring that fills as `support` grows, or a dotted ring. */
export function TierMark({ tier, support = 1 }: { tier: Memory["tier"]; support?: number }) {
  // Never full, however much evidence there is: only canon is solid.
  const filled = support / (support + 3);
  return (
    <svg className={`tier tier-${tier}`} viewBox="-8 -8 16 16" aria-hidden="true">
      {tier === "canon" ? <path d={SEAL} /> : <circle r="6.75" pathLength="20" />}
      {tier === "heuristic" && (
        <circle className="tier-fill" r="2.4" pathLength="1" strokeDasharray={`${filled} 1`} />
      )}
    </svg>
  );
}
