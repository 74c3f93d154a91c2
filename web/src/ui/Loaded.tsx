import type { ReactNode } from "react";
import { ProblemNote } from "./ProblemNote";

type Props<Data> = {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  children: (data: Data) => ReactNode;
};

/** A query's data, kept on screen even if refreshing it fails; else why there is none. */
export function Loaded<Data>({ query, children }: Props<Data>) {
  if (query.data !== undefined) return children(query.data);
  return (
    <ProblemNote problem={query.error}>
      <button type="button" className="button" onClick={() => query.refetch()}>
        Try again
      </button>
    </ProblemNote>
  );
}
