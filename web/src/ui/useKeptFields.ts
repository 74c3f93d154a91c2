import type { ChangeEvent } from "react";
import { useStored } from "./stored";

/** Form fields whose text outlives a closed panel or a reload, until it is cleared. */
export function useKeptFields(form: string) {
  const [stored, setStored] = useStored(`form:${form}`);
  const values: Record<string, string> = stored ? JSON.parse(stored) : {};
  return {
    field: (name: string) => ({
      name,
      value: values[name] ?? "",
      onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
        setStored(JSON.stringify({ ...values, [name]: target.value })),
    }),
    clear: () => setStored(""),
  };
}
