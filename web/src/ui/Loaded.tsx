import type { ReactNode } from "react";
import { Link } from "wouter";
import { ProblemNote } from "./ProblemNote";

type Props<Data> = {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  /** Where else to go, since trying again may be of no use. */
  wayOut?: { href: string; label: string };
  children: (data: Data) => ReactNode;
};

/** A query's data, kept on screen even if refreshing it fails; else why there is none. */
export function Loaded<Data>({ query, wayOut, children }: Props<Data>) {
  if (query.data !== undefined) return children(query.data);
  return (
    <ProblemNote problem={query.error}>
      <button type="button" className="button" onClick={() => query.refetch()}>
        Try again
      </button>
      {wayOut && (
        <Link href={wayOut.href} className="button plain">
          {wayOut.label}
        </Link>
      )}
    </ProblemNote>
  );
}
