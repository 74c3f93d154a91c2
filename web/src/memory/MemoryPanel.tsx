import { useEffect, useRef, useState } from "react";
import { Notices } from "../account/Notices";
import type { Memory, Story } from "../api/types";
import type { Panel } from "../shell/SidePanel";
import { Loaded } from "../ui/Loaded";
import { PanelBar } from "../ui/PanelBar";
import { useView } from "../ui/useView";
import { BackgroundWork, FailedWork } from "./BackgroundWork";
import { MemoryItem } from "./MemoryItem";
import type { Memories } from "./memories";
import { Recalled } from "./Recalled";
import { Remember } from "./Remember";
import { TIERS, TierMark } from "./TierMark";

type Props = { story: Story; memories: Memories; panel: Panel };

export function MemoryPanel({ story, memories, panel }: Props) {
  const [search, setSearch] = useState("");
  const list = useRef<HTMLDivElement>(null);
  const { memory: opened } = useView();
  const isListed = memories.data?.some(({ id }) => id === opened);

  useEffect(() => {
    if (!opened || !isListed) return;
    // A search must not hide the memory that a margin mark has just opened.
    if (!list.current?.querySelector("[aria-current]")) setSearch("");
    const frame = requestAnimationFrame(() =>
      list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }),
    );
    return () => cancelAnimationFrame(frame);
  }, [opened, isListed]);

  return (
    <>
      <PanelBar title="Memory" onClose={panel.docked ? undefined : panel.close} />
      <div className="memory-search">
        <input
          type="search"
          className="input"
          dir="auto"
          aria-label="Search memory"
          placeholder="Search all that has happened"
          value={search}
          onChange={({ target }) => {
            setSearch(target.value);
            list.current?.scrollTo({ top: 0 });
          }}
        />
      </div>
      <div ref={list} className="scroll memory-panel stack">
        <Notices />
        <FailedWork story={story} />
        {search.trim() ? (
          <Recalled story={story} search={search.trim()} memories={memories.data ?? []} />
        ) : (
          <>
            <Loaded query={memories}>{(all) => <ByTier story={story} memories={all} />}</Loaded>
            {memories.hasNextPage && (
              <button
                type="button"
                className="button plain"
                onClick={() => memories.fetchNextPage()}
              >
                Older memories
              </button>
            )}
          </>
        )}
      </div>
      <footer className="memory-footer stack tight">
        <BackgroundWork story={story} />
        <Remember storyId={story.id} />
      </footer>
    </>
  );
}

function ByTier({ story, memories }: { story: Story; memories: Memory[] }) {
  if (memories.length === 0) return <Empty />;
  return Object.entries(TIERS).map(([tier, { name, meaning }]) => {
    const inTier = memories.filter((memory) => memory.tier === tier);
    return (
      inTier.length > 0 && (
        <section key={tier} aria-label={name}>
          <h3 className="tier-heading quiet">
            <span className="caps">{name}:</span> {meaning}
          </h3>
          <ul>
            {inTier.map((memory) => (
              <MemoryItem key={memory.id} story={story} memory={memory} />
            ))}
          </ul>
        </section>
      )
    );
  });
}

function Empty() {
  return (
    <div className="stack quiet small">
      <p className="memory-text">Nothing has been learned yet.</p>
      <p className="legend">
        <TierMark tier="heuristic" />
        <span>
          <b>Heuristic: inferred.</b> Facts are noted here as you play, each with the line that it
          came from.
        </span>
      </p>
      <p className="legend">
        <TierMark tier="canon" />
        <span>
          <b>Canon: settled.</b> Write one below, and it goes into every prompt.
        </span>
      </p>
    </div>
  );
}
