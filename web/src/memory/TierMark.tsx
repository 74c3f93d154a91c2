import type { Memory } from "../api/types";
import "./memory.css";

export const TIERS: Record<Memory["tier"], { name: string; meaning: string }> = {
  canon: { name: "Canon", meaning: "settled" },
  heuristic: { name: "Heuristic", meaning: "inferred" },
  reflex: { name: "Reflex", meaning: "this scene" },
};

const RING_RADIUS = 6.75;
const SEAL_LOBES = 10;
const SEAL = Array.from({ length: SEAL_LOBES + 1 }, (_, lobe) => {
  const angle = (2 * Math.PI * lobe) / SEAL_LOBES;
  const point = `${(6.6 * Math.sin(angle)).toFixed(2)} ${(6.6 * Math.cos(angle)).toFixed(2)}`;
  return lobe === 0 ? `M${point}` : `A2.3 2.3 0 0 0 ${point}`;
}).join("");

/** A tier's shape: a seal, a ring that fills as `support` grows, or a dotted ring. */
export function TierMark({ tier, support = 1 }: { tier: Memory["tier"]; support?: number }) {
  // Never full, however much evidence there is: only canon is solid.
  const level = RING_RADIUS * (1 - (2 * support) / (support + 1.75));
  const shore = Math.sqrt(RING_RADIUS ** 2 - level ** 2);
  const fill = `M${-shore} ${level}A${RING_RADIUS} ${RING_RADIUS} 0 ${level < 0 ? 1 : 0} 0 ${shore} ${level}`;
  return (
    <svg className={`tier tier-${tier}`} viewBox="-8 -8 16 16" aria-hidden="true">
      {tier === "canon" ? <path d={SEAL} /> : <circle r={RING_RADIUS} pathLength="20" />}
      {tier === "heuristic" && <path d={fill} />}
    </svg>
  );
}
