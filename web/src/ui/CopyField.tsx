import { Check, Copy } from "lucide-react";
import { useRef, useState } from "react";
import { Frame } from "./Field";

type Props = { label: string; hint?: string; value: string; autoFocus?: boolean };

/** Something to take to another program. */
export function CopyField({ label, hint, ...rest }: Props) {
  const field = useRef<HTMLInputElement>(null);
  const [isCopied, setCopied] = useState(false);
  function copy(button: HTMLElement) {
    field.current?.focus();
    field.current?.select();
    // Unlike `navigator.clipboard`, this is there over plain HTTP too.
    setCopied(document.execCommand("copy"));
    button.focus();
  }
  return (
    <Frame
      label={label}
      hint={hint}
      control={(props) => (
        <div className="row">
          <input
            {...props}
            ref={field}
            className="input grow"
            {...rest}
            readOnly
            onFocus={({ target }) => {
              target.select();
              setCopied(false);
            }}
          />
          <button
            type="button"
            className="button"
            aria-live="polite"
            onClick={({ currentTarget }) => copy(currentTarget)}
            onBlur={() => setCopied(false)}
          >
            {isCopied ? <Check /> : <Copy />} {isCopied ? "Copied" : "Copy"}
            <span className="unseen"> {label}</span>
          </button>
        </div>
      )}
    />
  );
}
