import { useState } from "react";
import type { OfferedModel } from "../api/types";
import { Field, SelectField } from "../ui/Field";
import { briefly, factsOf } from "./words";

type Props = { models: OfferedModel[]; current?: string; label?: string; name?: string };

/** A choice among a server's models, or a name to type when the server lists none. */
export function ModelField({ models, current, label = "Model", name = "model" }: Props) {
  const [picked, setPicked] = useState<string>();
  const id = picked ?? current ?? firstToTry(models);
  if (models.length === 0) {
    return (
      <Field
        label={label}
        name={name}
        hint="Type its name as the server knows it."
        autoCapitalize="none"
        spellCheck={false}
        required
        defaultValue={current}
      />
    );
  }
  const chosen = models.find((model) => model.id === id);
  return (
    <SelectField
      label={label}
      name={name}
      hint={chosen && factsOf(chosen)}
      value={id}
      onChange={({ target }) => setPicked(target.value)}
    >
      <ModelOptions models={models} current={current} />
    </SelectField>
  );
}

/** The one in use is among them, even if its server does not list it. */
export function ModelOptions({ models, current }: Pick<Props, "models" | "current">) {
  return (
    <>
      {current && !models.some(({ id }) => id === current) && <option>{current}</option>}
      {models.map((model) => (
        <option key={model.id} value={model.id}>
          {briefly(model)}
        </option>
      ))}
    </>
  );
}

export function firstToTry(models: OfferedModel[]): string | undefined {
  return models.find(({ id }) => !/embed/i.test(id))?.id;
}
