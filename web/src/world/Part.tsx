import { History as HistoryIcon, Lock, LockOpen } from "lucide-react";
import { useState } from "react";
import type { WorldPart } from "../api/types";
import { useIsLooking } from "../story/looking";
import { useOpenStory } from "../story/stories";
import { useActs } from "../ui/acts";
import { FirstFew } from "../ui/FirstFew";
import { MenuItem } from "../ui/Menu";
import { figure } from "../ui/wording";
import { drawn, Gauge } from "./drawings";
import { History } from "./History";
import { Row } from "./Row";
import { Section } from "./Section";
import { editWorld } from "./world";

const ITEMS_SHOWN = 20;

/** Any part of any type of story. One with a single value is one row. */
export function Part({ part }: { part: WorldPart }) {
  const { id } = useOpenStory();
  const { act } = useActs();
  const canChange = !useIsLooking();
  const [showsHistory, setShowsHistory] = useState(false);
  const history = showsHistory && <History part={part} onClose={() => setShowsHistory(false)} />;
  const toHistory = (
    <MenuItem icon={<HistoryIcon />} onClick={() => setShowsHistory(true)}>
      History
    </MenuItem>
  );

  const [only] = part.entries;
  if (only && !only.item) {
    return (
      <section className="board-section" aria-label={part.name} tabIndex={-1}>
        <ul>
          <Row
            {...drawn(part, only, part.name)}
            name={part.name}
            cell={{ part: part.id }}
            entry={only}
            more={toHistory}
          />
        </ul>
        {history}
      </section>
    );
  }

  const edit = part.locked ? "unlock" : "lock";
  const states = part.states ?? [];
  const entries =
    part.kind === "board"
      ? part.entries.toSorted((a, b) => states.indexOf(a.text) - states.indexOf(b.text))
      : part.entries;
  return (
    <Section
      part={part.id}
      name={part.name}
      about={part.description}
      locked={part.locked}
      adds={states.length > 0 ? { to: states[0] } : { asks: "Amount" }}
      more={
        <>
          {canChange && (
            <MenuItem
              icon={part.locked ? <LockOpen /> : <Lock />}
              onClick={() => act(() => editWorld(id, part.name, { part: part.id, edit }))}
            >
              {part.locked ? "Unlock all" : "Lock all"}
            </MenuItem>
          )}
          {toHistory}
        </>
      }
    >
      {history}
      {entries.length === 0 && <p className="board-note">Nothing yet.</p>}
      <FirstFew items={entries} step={ITEMS_SHOWN}>
        {(shown) => (
          <ul>
            {shown.map((entry) => (
              <Row
                key={entry.item}
                {...drawn(part, entry, entry.item)}
                name={entry.item}
                cell={{ part: part.id, item: entry.item }}
                entry={entry}
                isHeld={part.locked}
              />
            ))}
          </ul>
        )}
      </FirstFew>
      {part.kind === "ledger" && part.most != null && <Capacity part={part} most={part.most} />}
    </Section>
  );
}

function Capacity({ part, most }: { part: WorldPart; most: number }) {
  const total = part.entries.reduce((sum, { amount }) => sum + (amount ?? 0), 0);
  return (
    <>
      <Gauge label={`Room used in ${part.name}`} value={total} most={most} />
      <p className="board-note">
        {figure(total)} of {figure(most)} in all
      </p>
    </>
  );
}
