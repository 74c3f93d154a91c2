import { Field, SelectField } from "../ui/Field";

type Props = { models: { id: string }[]; current?: string };

/** A choice among a server's models, or a name to type when the server lists none. */
export function ModelField({ models, current }: Props) {
  if (models.length === 0) {
    return (
      <Field
        label="Model"
        name="model"
        hint="Type its name as the server knows it."
        autoCapitalize="none"
        spellCheck={false}
        required
        defaultValue={current}
      />
    );
  }
  const names = new Set([...(current ? [current] : []), ...models.map(({ id }) => id)]);
  return (
    <SelectField label="Model" name="model" defaultValue={current}>
      {[...names].map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </SelectField>
  );
}
