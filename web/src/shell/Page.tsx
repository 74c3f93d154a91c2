import type { ReactNode } from "react";
import { Shell } from "./Shell";

/** Any page but a story: one scrolling column. */
export function Page({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Shell title={title}>
      <div className="scroll">
        <div className="page stack loose">{children}</div>
      </div>
    </Shell>
  );
}
