import type { Memory } from "../api/types";
import { useOpenStory } from "../story/stories";
import { shareEarned, usePolicy } from "./policy";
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

/** Only canon is solid, so a ring that is waiting for another session still has room. */
const FULLEST = 0.8;

export function MemoryMark({ memory }: { memory: Memory }) {
  const policy = usePolicy(useOpenStory().id).data;
  return <TierMark tier={memory.tier} earned={policy ? shareEarned(memory, policy) : 0} />;
}

/** A tier's shape: a seal, a ring that fills as `earned` goes from 0 to 1, or a dotted ring. */
export function TierMark({ tier, earned = 1 / 3 }: { tier: Memory["tier"]; earned?: number }) {
  const level = RING_RADIUS * (1 - 2 * Math.min(earned, FULLEST));
  const shore = Math.sqrt(RING_RADIUS ** 2 - level ** 2);
  const fill = `M${-shore} ${level}A${RING_RADIUS} ${RING_RADIUS} 0 ${level < 0 ? 1 : 0} 0 ${shore} ${level}`;
  return (
    <svg className={`tier tier-${tier}`} viewBox="-8 -8 16 16" aria-hidden="true">
      {tier === "canon" ? <path d={SEAL} /> : <circle r={RING_RADIUS} pathLength="20" />}
      {tier === "heuristic" && <path d={fill} />}
    </svg>
  );
}
