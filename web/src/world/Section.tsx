import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useIsLooking } from "../story/looking";
import { useOpenStory } from "../story/stories";
import { useActs } from "../ui/acts";
import { Field } from "../ui/Field";
import { LineForm } from "../ui/LineForm";
import { Menu } from "../ui/Menu";
import { Locked } from "./Row";
import { editWorld } from "./world";

type Props = {
  part: string;
  name: string;
  about?: string;
  locked?: boolean;
  /** The label of the value that a new item needs, or else the state that it begins in. */
  adds: { asks?: string; to?: string };
  more?: ReactNode;
  children: ReactNode;
};

/** A heading over some items, to which the player can add. */
export function Section({ part, name, about, locked, adds, more, children }: Props) {
  const { id } = useOpenStory();
  const { report } = useActs();
  const canChange = !useIsLooking();
  const [isAdding, setAdding] = useState(false);
  const add = async (item: string, to?: string) =>
    report(await editWorld(id, item, { part, item, to }));
  return (
    <section className="board-section" aria-label={name} tabIndex={-1}>
      <header className="board-line">
        <h3 className="caps quiet grow" dir="auto" title={about}>
          {name}
        </h3>
        {locked && <Locked />}
        {canChange && (
          <button
            type="button"
            className="button plain board-add"
            aria-label={`Add to ${name}`}
            title="Add"
            onClick={() => setAdding(true)}
          >
            <Plus />
          </button>
        )}
        {more && <Menu label={`More for ${name}`}>{more}</Menu>}
      </header>
      {canChange && isAdding && (
        <LineForm
          name={`world:${id}:new ${part}`}
          label={adds.asks ?? "Name"}
          rows={1}
          submit="Add"
          takesFocus={!adds.asks}
          onSubmit={(text, read) => (adds.asks ? add(read("item"), text) : add(text, adds.to))}
          onClose={() => setAdding(false)}
        >
          {adds.asks && <Field label="Name" name="item" required autoFocus />}
        </LineForm>
      )}
      {children}
    </section>
  );
}
