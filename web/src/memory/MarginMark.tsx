import type { Memory } from "../api/types";
import { usePanel } from "../shell/SidePanel";
import { jumpTo } from "../story/useJump";
import { useView } from "../ui/useView";
import { support } from "./memories";
import { TIERS, TierMark } from "./TierMark";

/** Stands beside the line that a memory came from, and opens it. */
export function MarginMark({ memory, messageId }: { memory: Memory; messageId: string }) {
  const panel = usePanel("memory");
  const view = useView();
  const isLit = view.memory === memory.id && view.message === messageId;

  function toggle() {
    if (isLit && panel.isOpen) return jumpTo({});
    if (panel.docked) panel.open();
    jumpTo({ message: messageId, memory: memory.id, sheet: panel.docked ? undefined : "memory" });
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
      <TierMark tier={memory.tier} support={support(memory)} />
    </button>
  );
}
