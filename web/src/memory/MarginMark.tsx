import type { Memory } from "../api/types";
import { usePanel } from "../shell/SidePanel";
import { jumpTo } from "../story/useJump";
import { closeView, useView } from "../ui/useView";
import { MemoryMark, TIERS } from "./TierMark";

/** Stands beside the line that a memory came from, and opens it. */
export function MarginMark({ memory, messageId }: { memory: Memory; messageId: string }) {
  const panel = usePanel("memory");
  const view = useView();
  const isLit = view.memory === memory.id && view.message === messageId;

  function toggle() {
    if (isLit && panel.isOpen && (view.tab ?? "memory") === "memory") return jumpTo({});
    if (panel.docked) panel.open();
    jumpTo({ message: messageId, memory: memory.id, sheet: panel.docked ? undefined : "memory" });
    closeView("tab");
  }

  return (
    <button
      type="button"
      className="margin-mark"
      aria-label={`${TIERS[memory.tier].name} memory: ${memory.text}`}
      aria-pressed={isLit}
      title={memory.text}
      onClick={toggle}
    >
      <MemoryMark memory={memory} />
    </button>
  );
}
