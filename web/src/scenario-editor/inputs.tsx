/** The fields that only a scenario needs. None keeps a value of its own, since a redraft replaces it. */

import { Plus, X } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { Field, OneOfField } from "../ui/Field";
import { isComposing } from "../ui/keys";
import type { Piece } from "./forms";

type Props<Value> = {
  label: string;
  hint?: ReactNode;
  value: Value;
  onChange: (value: Value) => void;
};

export function Amount({ value, onChange, ...rest }: Props<unknown>) {
  return (
    <Field
      type="number"
      step="any"
      {...rest}
      value={typeof value === "number" ? value : ""}
      onChange={({ target }) => onChange(target.value === "" ? null : target.valueAsNumber)}
    />
  );
}

type NamedProps = Props<string> & { among: string[]; isOpen?: boolean; none?: string };

/** One of the scenario's own names. Where it `isOpen`, they are only suggested. */
export function Named({ among, isOpen, none = "None", ...rest }: NamedProps) {
  const id = useId();
  if (!isOpen) {
    // A name that has since been changed stays in sight, for the server to point at.
    const options = [...among, rest.value].filter(Boolean).map((name) => [name, name]);
    return <OneOfField {...rest} options={{ "": none, ...Object.fromEntries(options) }} />;
  }
  return (
    <Field
      {...rest}
      list={id}
      onChange={({ target }) => rest.onChange(target.value)}
      below={
        <datalist id={id}>
          {among.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      }
    />
  );
}

const TYPES = { string: "Words", number: "A number", boolean: "Yes or no" };
const BLANKS = { string: "", number: 0, boolean: false };

/** A world's value keeps the type that it starts with. */
export function Typed(props: Props<unknown>) {
  const { value, onChange } = props;
  const type = (value === null ? "number" : typeof value) as keyof typeof TYPES;
  return (
    <div className="fields">
      <OneOfField
        label="Holds"
        options={TYPES}
        value={type}
        onChange={(to) => onChange(BLANKS[to])}
      />
      {type === "number" && <Amount {...props} />}
      {type === "string" && (
        <Field {...props} value={String(value)} onChange={({ target }) => onChange(target.value)} />
      )}
      {type === "boolean" && (
        <OneOfField
          {...props}
          options={{ no: "No", yes: "Yes" }}
          value={value ? "yes" : "no"}
          onChange={(to) => onChange(to === "yes")}
        />
      )}
    </div>
  );
}

export function Amounts({ label, hint, value, onChange }: Props<Piece>) {
  const [name, setName] = useState("");
  const entries = Object.entries(value);
  function add() {
    if (name.trim() && !Object.hasOwn(value, name.trim())) onChange({ ...value, [name.trim()]: 0 });
    setName("");
  }
  return (
    <fieldset className="group stack tight">
      <legend>{label}</legend>
      {entries.map(([key, amount]) => (
        <div key={key} className="amount">
          <Amount label={key} value={amount} onChange={(to) => onChange({ ...value, [key]: to })} />
          <button
            type="button"
            className="button plain"
            aria-label={`Remove ${key}`}
            onClick={() => onChange(Object.fromEntries(entries.filter(([each]) => each !== key)))}
          >
            <X />
          </button>
        </div>
      ))}
      <div className="amount">
        <input
          className="input"
          dir="auto"
          aria-label={`A name to add to ${label}`}
          placeholder="A name to add"
          value={name}
          onChange={({ target }) => setName(target.value)}
          onKeyDown={({ key, nativeEvent }) =>
            key === "Enter" && !isComposing(nativeEvent) && add()
          }
        />
        <button type="button" className="button plain" aria-label={`Add to ${label}`} onClick={add}>
          <Plus />
        </button>
      </div>
      {hint && <p className="small">{hint}</p>}
    </fieldset>
  );
}
