import { Plus, X } from "lucide-react";
import { OneOfField } from "../ui/Field";
import type { Bound } from "./Fields";
import { FlawNotes, useFlaws } from "./flaws";
import type { Piece } from "./forms";
import { Amount, Named } from "./inputs";
import { targetsIn } from "./targets";

type Kind = { kind: "conditions" | "changes" };
type Props = Bound<Piece[]> & Kind & { label: string; hint?: string };

/** Conditions, all of which must hold, or changes that follow. */
export function Rules({ kind, label, hint, scenario, path, value, onChange }: Props) {
  const flaws = useFlaws(
    path,
    value.map((_, index) => `${path}[${index}]`),
  );
  const one = kind === "conditions" ? "condition" : "effect";
  return (
    <fieldset className="group stack tight">
      <legend>{label}</legend>
      {value.map((rule, index) => (
        <div key={index} className="rule">
          <Rule
            kind={kind}
            scenario={scenario}
            path={`${path}[${index}]`}
            value={rule}
            onChange={(next) => onChange(value.with(index, next))}
          />
          <button
            type="button"
            className="button plain"
            aria-label={`Remove this ${one}`}
            onClick={() => onChange(value.toSpliced(index, 1))}
          >
            <X />
          </button>
        </div>
      ))}
      <FlawNotes flaws={flaws} />
      <button
        type="button"
        className="button plain more"
        onClick={() => onChange([...value, { part: "here" }])}
      >
        <Plus /> Add {kind === "conditions" ? "a condition" : "an effect"}
      </button>
      {hint && value.length > 0 && <p className="quiet small">{hint}</p>}
    </fieldset>
  );
}

/** It asks only for what its part can take. */
function Rule({ kind, scenario, path, value, onChange }: Bound<Piece> & Kind) {
  const flaws = useFlaws(path);
  const isCondition = kind === "conditions";
  const part = String(value.part);
  const targets = targetsIn(scenario, String(value.item ?? ""));
  const { items, isOpen, states, fields } = targets[part] ?? {};
  const parts = Object.entries(targets)
    .filter(([, { isFixed }]) => isCondition || !isFixed)
    .map(([id, { name }]) => [id, name]);
  const bind = (key: string) => ({
    value: value[key],
    onChange: (to: unknown) => onChange({ ...value, [key]: to }),
  });
  const named = (key: string) => ({ ...bind(key), value: String(value[key] ?? "") });
  const state = states && { among: states, isOpen: states.length === 0 && part !== "here" };
  // With a state and no item, a condition counts the items that are in that state.
  const isBounded = !states || (items && !value.item) || (value.at_least ?? value.at_most) != null;

  return (
    <div className="rule-fields">
      <OneOfField
        label={isCondition ? "About" : "Change"}
        options={{
          ...(!targets[part] && { [part]: "A part that is gone" }),
          ...Object.fromEntries(parts),
        }}
        value={part}
        onChange={(part) => onChange({ part })}
      />
      {(items || Boolean(value.item)) && (
        <Named
          label="Which"
          none={isCondition ? "Any" : "None"}
          among={items ?? []}
          isOpen={isOpen}
          {...named("item")}
        />
      )}
      {isCondition ? (
        <>
          {state && <Named label="Is" {...state} {...named("state")} />}
          {isBounded && <Amount label="At least" {...bind("at_least")} />}
          {isBounded && <Amount label="At most" {...bind("at_most")} />}
        </>
      ) : (
        <>
          {fields && <Named label="Detail" among={fields} {...named("field")} />}
          {(!states || Boolean(value.by)) && <Amount label="By" {...bind("by")} />}
          {state && !fields && !value.field ? (
            <Named label="To" {...state} {...named("to")} />
          ) : (
            <Named label={states ? "Words" : "Or set to"} among={[]} isOpen {...named("to")} />
          )}
        </>
      )}
      <FlawNotes flaws={flaws} />
    </div>
  );
}
