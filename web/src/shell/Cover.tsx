import type { ReactNode } from "react";
import { TierMark } from "../memory/TierMark";
import "./shell.css";

export function Wordmark() {
  return (
    <span className="wordmark">
      <TierMark tier="canon" />
      Canonry
    </span>
  );
}

/** A page with no panels, for when there are no stories to list. */
export function Cover({ children }: { children: ReactNode }) {
  return (
    <main className="page stack loose">
      <Wordmark />
      {children}
    </main>
  );
}
