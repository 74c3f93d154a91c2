import type { Scenario } from "../api/types";
import { Check, Field, OneOfField, TextField } from "../ui/Field";
import { FlawNotes, useFlaws } from "./flaws";
import type { FormSpec, Piece, Spec } from "./forms";
import { Items } from "./Items";
import { Amount, Amounts, Named, Typed } from "./inputs";
import { Rules } from "./Rules";

export type Bound<Value> = {
  scenario: Scenario;
  path: string;
  value: Value;
  onChange: (value: Value) => void;
};

const SHORT: Spec["kind"][] = ["number", "oneOf", "named"];

/** Draws a form from its description. `onChange` is given only the field that changed. */
export function Fields({
  form,
  scenario,
  path,
  value,
  onChange,
}: Bound<Piece> & { form: FormSpec }) {
  return (
    <div className="fields piece">
      {Object.entries(form).map(([key, spec]) => (
        <div key={key} className={SHORT.includes(spec.kind) ? undefined : "whole-row"}>
          <Input
            spec={spec}
            scenario={scenario}
            path={`${path}.${key}`}
            value={value[key]}
            onChange={(next) => onChange({ [key]: next })}
          />
        </div>
      ))}
    </div>
  );
}

function Input({ spec, ...bound }: Bound<unknown> & { spec: Spec }) {
  const { scenario, path, value, onChange } = bound;
  const flaws = useFlaws(path);
  const isFlawed = flaws.length > 0;
  const about = { label: spec.label, hint: isFlawed ? <FlawNotes flaws={flaws} /> : spec.hint };
  const field = { ...about, "aria-invalid": isFlawed || undefined };
  const text = String(value ?? "");
  const pieces = { ...bound, value: (value ?? []) as Piece[] };

  switch (spec.kind) {
    case "line":
      return <Field {...field} value={text} onChange={({ target }) => onChange(target.value)} />;
    case "prose":
      return (
        <TextField
          {...field}
          className="input fitted"
          rows={2}
          value={text}
          onChange={({ target }) => onChange(target.value)}
        />
      );
    case "lines":
      return (
        <TextField
          {...field}
          className="input fitted"
          rows={1}
          placeholder="One to a line"
          value={((value ?? []) as string[]).join("\n")}
          onChange={({ target }) => onChange(target.value.split("\n"))}
        />
      );
    case "number":
      return <Amount {...field} value={value} onChange={onChange} />;
    case "flag":
      return <Check {...about} checked={value === true} onChange={onChange} />;
    case "oneOf":
      return <OneOfField {...field} options={spec.options} value={text} onChange={onChange} />;
    case "named":
      return <Named {...field} among={spec.among(scenario)} value={text} onChange={onChange} />;
    case "value":
      return <Typed {...about} value={value} onChange={onChange} />;
    case "amounts":
      return <Amounts {...about} value={(value ?? {}) as Piece} onChange={onChange} />;
    case "conditions":
    case "changes":
      return <Rules {...pieces} {...spec} />;
    case "list":
      return <Items {...pieces} spec={spec} />;
  }
}
