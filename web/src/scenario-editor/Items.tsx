import { ArrowUp, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Bound, Fields } from "./Fields";
import { Fold } from "./Fold";
import { FlawNotes, useFlaws } from "./flaws";
import type { FormSpec, ListSpec, Piece } from "./forms";

/** A list of things that share one form. */
export function Items({ spec, ...bound }: Bound<Piece[]> & { spec: ListSpec & { label: string } }) {
  // A section that is one list has its name already.
  const isSection = bound.path.lastIndexOf(".") === 1;
  return (
    <fieldset className="group">
      <legend className={isSection ? "unseen" : undefined}>{spec.label}</legend>
      <List
        {...bound}
        one={spec.one}
        formOf={() => spec.form}
        adding={(add) => (
          <button type="button" className="button plain more" onClick={() => add(spec.blank)}>
            <Plus /> Add {/^[aeiou]/.test(spec.one) ? "an" : "a"} {spec.one}
          </button>
        )}
      />
    </fieldset>
  );
}

type ListProps = Bound<Piece[]> & {
  one: string;
  formOf: (piece: Piece) => FormSpec;
  aboutOf?: (piece: Piece) => string;
  adding: (add: (piece: Piece) => void) => ReactNode;
  more?: (piece: Piece) => ReactNode;
};

export function List({ one, formOf, aboutOf, adding, more, ...bound }: ListProps) {
  const { scenario, path, value, onChange } = bound;
  // Folds are known by their place, so after each change of places they are all drawn anew.
  const [last, setLast] = useState<{ count: number; at?: number; removed?: Piece }>({ count: 0 });
  const paths = value.map((_, index) => `${path}[${index}]`);
  const inner = value.flatMap((piece, n) =>
    Object.keys(formOf(piece)).map((key) => `${paths[n]}.${key}`),
  );
  const flaws = useFlaws(path, inner);
  function arrange(pieces: Piece[], at: number, removed?: Piece) {
    setLast({ count: last.count + 1, at, removed });
    onChange(pieces);
  }
  const { at = 0, removed } = last;

  return (
    <div className="items">
      {value.map((piece, index) => (
        <Fold
          key={`${last.count} ${index}`}
          name={String(piece.name || piece.text || `A new ${one}`)}
          about={aboutOf?.(piece)}
          paths={[`${path}[${index}]`]}
          startsOpen={index === last.at && !removed}
        >
          <Fields
            form={formOf(piece)}
            scenario={scenario}
            path={`${path}[${index}]`}
            value={piece}
            onChange={(edits) => onChange(value.with(index, { ...piece, ...edits }))}
          />
          <div className="row item-tools">
            {index > 0 && (
              <button
                type="button"
                className="button plain"
                onClick={() =>
                  arrange(value.toSpliced(index, 1).toSpliced(index - 1, 0, piece), index - 1)
                }
              >
                <ArrowUp /> Move up
              </button>
            )}
            <button
              type="button"
              className="button plain"
              onClick={() => arrange(value.toSpliced(index, 1), index, piece)}
            >
              <Trash2 /> Remove this {one}
            </button>
            {more?.(piece)}
          </div>
        </Fold>
      ))}
      <FlawNotes flaws={flaws} />
      {removed && (
        <div className="offer" role="status">
          <p className="grow">The {one} is removed.</p>
          <button
            type="button"
            className="button plain"
            // biome-ignore lint/a11y/noAutofocus: the button that had the focus has just gone
            autoFocus
            onClick={() => arrange(value.toSpliced(at, 0, removed), at)}
          >
            Undo
          </button>
        </div>
      )}
      {adding((piece) => arrange([...value, piece], value.length))}
    </div>
  );
}
