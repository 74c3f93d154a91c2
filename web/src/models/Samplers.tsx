import type { Samplers } from "../api/types";
import { Field, TextField } from "../ui/Field";
import type { Read } from "../ui/Form";

type Numeric = Exclude<keyof Samplers, "stop">;

const NUMBERS: [Numeric, string, string][] = [
  ["temperature", "Temperature", "Higher is more surprising. 0 to 5."],
  ["top_p", "Top P", "Keeps the likeliest words, up to this share. At most 1."],
  ["top_k", "Top K", "Keeps this many of the likeliest words."],
  ["min_p", "Min P", "Drops the unlikeliest words. 0 to 1."],
  ["repetition_penalty", "Repetition penalty", "Above 1 discourages repeats."],
  ["frequency_penalty", "Frequency penalty", "Discourages much-used words. -2 to 2."],
  ["presence_penalty", "Presence penalty", "Discourages any used word. -2 to 2."],
  ["seed", "Seed", "The same seed and prompt give the same reply."],
];

export function SamplerFields({ samplers = {} }: { samplers?: Samplers }) {
  return (
    <details>
      <summary>Samplers</summary>
      <div className="stack">
        <div className="fields">
          {NUMBERS.map(([name, label, hint]) => (
            <Field
              key={name}
              name={name}
              label={label}
              hint={hint}
              type="number"
              step="any"
              placeholder="Server’s default"
              defaultValue={samplers[name] ?? ""}
            />
          ))}
        </div>
        <TextField
          name="stop"
          label="Stop at"
          hint="One phrase a line. Write \n for a line break."
          placeholder="None"
          rows={2}
          defaultValue={samplers.stop?.map((phrase) => phrase.replaceAll("\n", "\\n")).join("\n")}
        />
      </div>
    </details>
  );
}

export function readSamplers(read: Read): Samplers {
  const numbers = NUMBERS.filter(([name]) => read(name)).map(([name]) => [name, +read(name)]);
  const stop = read("stop").split(/\r?\n/).filter(Boolean);
  return {
    ...Object.fromEntries(numbers),
    stop: stop.length ? stop.map((phrase) => phrase.replaceAll("\\n", "\n")) : undefined,
  };
}
