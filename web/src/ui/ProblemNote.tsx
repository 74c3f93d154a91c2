import type { ReactNode } from "react";
import { Detail } from "./Detail";

type Props = { title?: string; problem: { message: string } | null; children?: ReactNode };

/** What went wrong, where it went wrong. The children are what can be done about it. */
export function ProblemNote({ title, problem, children }: Props) {
  if (!problem) return null;
  return (
    <div className="note problem" role="alert">
      <p>
        {title && <strong>{title} </strong>}
        <Detail text={problem.message} />
      </p>
      {children && <div className="row">{children}</div>}
    </div>
  );
}
