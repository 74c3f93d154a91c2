import { useState } from "react";
import type { Route, Samplers } from "../api/types";
import { Field, SelectField, TextField } from "../ui/Field";
import type { Read } from "../ui/Form";
import { capitalised } from "../ui/wording";
import { useSamplerPresets } from "./models";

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

export function SamplerFields({ route }: { route?: Route }) {
  const samplers = route?.samplers ?? {};
  const presets = useSamplerPresets().data ?? [];
  const [chosen, setChosen] = useState<string>(route?.preset ?? "");
  const preset = presets.find(({ name }) => name === chosen);
  return (
    <details>
      <summary>Samplers{route?.preset && `: ${route.preset}`}</summary>
      <div className="stack">
        <input type="hidden" name="preset" value={chosen} />
        <SelectField
          label="Preset"
          hint={`${preset?.description ?? ""} Whatever you fill in below goes before it.`}
          value={chosen}
          onChange={({ target }) => setChosen(target.value)}
        >
          <option value="">None</option>
          {presets.map(({ name }) => (
            <option key={name} value={name}>
              {capitalised(name)}
            </option>
          ))}
        </SelectField>
        <div className="fields">
          {NUMBERS.map(([name, label, hint]) => (
            <Field
              key={name}
              name={name}
              label={label}
              hint={hint}
              type="number"
              step="any"
              placeholder={String(preset?.samplers[name] ?? "Server’s default")}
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

export function readSamplers(read: Read): Pick<Route, "preset" | "samplers"> {
  const numbers = NUMBERS.filter(([name]) => read(name)).map(([name]) => [name, +read(name)]);
  const stop = read("stop").split(/\r?\n/).filter(Boolean);
  const samplers = {
    ...Object.fromEntries(numbers),
    stop: stop.length ? stop.map((phrase) => phrase.replaceAll("\\n", "\n")) : undefined,
  };
  return { preset: (read("preset") || null) as Route["preset"], samplers };
}
