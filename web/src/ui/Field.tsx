import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId, useState } from "react";

type Labelled = { label: string; hint?: ReactNode; below?: ReactNode };
type Control = { id: string; className: string; "aria-describedby"?: string };

type FrameProps = Labelled & { control: (props: Control) => ReactNode };

export function Frame({ label, hint, below, control }: FrameProps) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, className: "input", "aria-describedby": hintId })}
      {below}
      {hint && (
        <p id={hintId} className="quiet small">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Field({ label, hint, below, ...rest }: Labelled & ComponentProps<"input">) {
  return (
    <Frame
      label={label}
      hint={hint}
      below={below}
      control={(props) => <input dir="auto" autoComplete="off" {...props} {...rest} />}
    />
  );
}

export function TextField({ label, hint, below, ...rest }: Labelled & ComponentProps<"textarea">) {
  return (
    <Frame
      label={label}
      hint={hint}
      below={below}
      control={(props) => <textarea dir="auto" rows={3} {...props} {...rest} />}
    />
  );
}

export function SelectField({ label, hint, ...rest }: Labelled & ComponentProps<"select">) {
  return (
    <Frame
      label={label}
      hint={hint}
      control={(props) => (
        <div className="select">
          <select {...props} {...rest} />
          <ChevronDown />
        </div>
      )}
    />
  );
}

type OneOfProps<Value extends string> = Labelled & {
  options: Record<Value, string>;
  value: Value;
  onChange: (value: Value) => void;
};

export function OneOfField<Value extends string>({
  options,
  onChange,
  ...rest
}: OneOfProps<Value>) {
  return (
    <SelectField {...rest} onChange={({ target }) => onChange(target.value as Value)}>
      {Object.entries<string>(options).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </SelectField>
  );
}

type NumberProps = Labelled &
  Omit<ComponentProps<"input">, "value" | "onChange"> & {
    value: number | null | undefined;
    onChange: (value: number | null) => void;
  };

/** Emptied, it gives null, and stays empty whatever value is then put in its place. */
export function NumberField({ value, onChange, ...rest }: NumberProps) {
  const [typed, setTyped] = useState<string>();
  return (
    <Field
      type="number"
      min={0}
      {...rest}
      value={typed ?? value ?? ""}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(target.value === "" ? null : target.valueAsNumber);
      }}
    />
  );
}

type CheckProps = Labelled & { checked: boolean; onChange: (checked: boolean) => void };

export function Check({ label, hint, checked, onChange }: CheckProps) {
  const hintId = useId();
  return (
    <div className="checked-field">
      <label className="check">
        <input
          type="checkbox"
          aria-describedby={hint ? hintId : undefined}
          checked={checked}
          onChange={({ target }) => onChange(target.checked)}
        />
        {label}
      </label>
      {hint && (
        <p id={hintId} className="quiet small">
          {hint}
        </p>
      )}
    </div>
  );
}
