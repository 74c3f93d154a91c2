import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";

type Labelled = { label: string; hint?: ReactNode };
type Control = { id: string; className: string; "aria-describedby"?: string };

function Frame({ label, hint, control }: Labelled & { control: (props: Control) => ReactNode }) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, className: "input", "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="quiet small">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Field({ label, hint, ...rest }: Labelled & ComponentProps<"input">) {
  return (
    <Frame
      label={label}
      hint={hint}
      control={(props) => <input dir="auto" autoComplete="off" {...props} {...rest} />}
    />
  );
}

export function TextField({ label, hint, ...rest }: Labelled & ComponentProps<"textarea">) {
  return (
    <Frame
      label={label}
      hint={hint}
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
