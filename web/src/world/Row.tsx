import { Lock, LockOpen, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { WorldEdit, WorldEntry } from "../api/types";
import { withoutMarkup } from "../memory/Quote";
import { useIsLooking } from "../story/looking";
import { useOpenStory } from "../story/stories";
import { jumpTo } from "../story/useJump";
import { useActs } from "../ui/acts";
import { LineForm } from "../ui/LineForm";
import { Menu, MenuItem } from "../ui/Menu";
import { editWorld } from "./world";

/** Which value an edit is about. */
export type Cell = Pick<WorldEdit, "part" | "item" | "field">;

/** One way to write a value. What is typed is set `to`, unless `change` makes more of it. */
export type Writing = {
  action?: string;
  label: string;
  hint?: string;
  initial?: string;
  rows?: number;
  change?: (text: string) => Partial<WorldEdit>;
};

type Props = {
  name: string;
  cell: Cell;
  entry: WorldEntry;
  /** What stands on its first line, and what under that. */
  face: ReactNode;
  children?: ReactNode;
  states?: readonly string[];
  writing?: Writing;
  /** Its lock is that of what it belongs to. */
  isHeld?: boolean;
  /** Further items for its menu. These are offered to one who only looks, too. */
  more?: ReactNode;
};

/** A value on the board, with all that the player can do to it. */
export function Row({ name, cell, entry, face, children, states, writing, isHeld, more }: Props) {
  const { id } = useOpenStory();
  const { act, report } = useActs();
  const canChange = !useIsLooking();
  const [isWriting, setWriting] = useState(false);
  const edit = (change: Partial<WorldEdit>) => editWorld(id, name, { ...cell, ...change });
  const does = (change: Partial<WorldEdit>) => () => act(() => edit(change));

  const changes = (
    <>
      {states?.map((state) => (
        <MenuItem key={state} chosen={state === entry.text} onClick={does({ to: state })}>
          {state}
        </MenuItem>
      ))}
      {states && <hr />}
      {writing && (
        <MenuItem icon={<Pencil />} onClick={() => setWriting(true)}>
          {writing.action ?? "Edit"}
        </MenuItem>
      )}
      <MenuItem
        icon={entry.locked ? <LockOpen /> : <Lock />}
        disabled={isHeld}
        onClick={does({ edit: entry.locked ? "unlock" : "lock" })}
      >
        {entry.locked ? "Unlock" : "Lock"}
      </MenuItem>
      {cell.field && entry.text && (
        <MenuItem icon={<Trash2 />} onClick={does({ to: "" })}>
          Clear
        </MenuItem>
      )}
      {cell.item && !cell.field && (
        <MenuItem icon={<Trash2 />} onClick={does({ edit: "remove" })}>
          Remove
        </MenuItem>
      )}
    </>
  );

  return (
    <li className="board-row" aria-label={name} tabIndex={-1}>
      <div className="board-line">
        {face}
        {entry.locked && !isHeld && <Locked />}
        {(canChange || more) && (
          <Menu label={`More for ${name}`}>
            {canChange && changes}
            {more}
          </Menu>
        )}
      </div>
      {canChange && isWriting && writing && (
        <LineForm
          name={`world:${id}:${JSON.stringify(cell)}`}
          label={writing.label}
          hint={writing.hint}
          initial={writing.initial ?? entry.text}
          rows={writing.rows ?? 1}
          submit="Save"
          onSubmit={async (to) => report(await edit(writing.change?.(to) ?? { to }))}
          onClose={() => setWriting(false)}
        />
      )}
      {children}
    </li>
  );
}

export function Locked() {
  return <Lock className="locked" role="img" aria-hidden={false} aria-label="Locked" />;
}

type SourcedProps = {
  by: Pick<WorldEntry, "message_id" | "quote" | "action_id">;
  className?: string;
  children: ReactNode;
};

/** A value, which leads to the message that made it so. */
export function Sourced({ by, className = "", children }: SourcedProps) {
  const { message_id: message, quote, action_id } = by;
  if (!message) {
    return (
      <span className={className} dir="auto" title={action_id ? "Set by you" : undefined}>
        {children}
      </span>
    );
  }
  return (
    <button
      type="button"
      className={`sourced ${className}`}
      dir="auto"
      title={`Show in the story${quote ? `: “${withoutMarkup(quote)}”` : ""}`}
      onClick={() => jumpTo({ message })}
    >
      {children}
    </button>
  );
}

/** The usual first line: a name, and its value at the far end. */
export function Named({ name, entry, value }: { name: string; entry: WorldEntry; value?: string }) {
  return (
    <>
      <bdi className="board-name">{name}</bdi>
      <Sourced by={entry} className="board-value">
        {value ?? entry.text}
      </Sourced>
    </>
  );
}
