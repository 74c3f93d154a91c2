import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { useRights } from "../account/rights";
import { Page } from "../shell/Page";
import { useSearchText } from "../ui/useSearchText";
import { changeView, useView } from "../ui/useView";
import "./library.css";

const SHELVES = {
  "/stories": "Stories",
  "/characters": "Characters",
  "/scenarios": "Scenarios",
  "/personas": "Personas",
  "/lorebooks": "Lorebooks",
};

export function LibraryPage({ children }: { children: ReactNode }) {
  const [location] = useLocation();
  const title = SHELVES[location as keyof typeof SHELVES] ?? "Library";
  return (
    <Page title={title}>
      <div className="stack">
        <h1>Library</h1>
        <nav className="tabs shelves" aria-label="Library">
          {Object.entries(SHELVES).map(([href, name]) => (
            <Link key={href} href={href} aria-current={href === location ? "page" : undefined}>
              {name}
            </Link>
          ))}
        </nav>
        {children}
      </div>
    </Page>
  );
}

/** What was deleted is one tick away. */
export function ShowDeleted() {
  const { deleted } = useView();
  if (!useRights().isAdult) return null;
  return (
    <label className="check quiet">
      <input
        type="checkbox"
        checked={deleted !== undefined}
        onChange={() => changeView({ deleted: deleted ? undefined : "shown" }, { replace: true })}
      />
      Deleted
    </label>
  );
}

export function Search({ label }: { label: string }) {
  return (
    <input
      type="search"
      className="input grow"
      dir="auto"
      aria-label={label}
      placeholder={label}
      {...useSearchText()}
    />
  );
}
