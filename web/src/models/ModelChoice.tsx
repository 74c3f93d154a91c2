import type { ModelChoice as Choice, RoutedModel } from "../api/types";
import { Field } from "../ui/Field";
import type { Read } from "../ui/Form";
import { ProblemNote } from "../ui/ProblemNote";
import { ModelField } from "./ModelField";
import { useOfferedModels } from "./models";

/** A route's own model, or its fallback. It tells their fields apart in one form. */
export type Role = "first" | "fallback";

type Props = { as: Role; saved?: RoutedModel | null };

export function ProvidersModel({ as, saved, providerId }: Props & { providerId: string }) {
  const offered = useOfferedModels(providerId);
  const current = saved?.provider_id === providerId ? saved.model : undefined;
  const meanwhile = offered.isPending && current ? [unlisted(current)] : [];
  return (
    <>
      <ModelField
        key={`${providerId} ${current}`}
        label={as === "first" ? "Model" : "Fallback model"}
        name={`${as}-model`}
        models={offered.data ?? meanwhile}
        current={current}
      />
      <ProblemNote title="The models could not be listed." problem={offered.error} />
    </>
  );
}

export function ContextSize({ as, saved }: Props) {
  return (
    <Field
      key={saved?.context_tokens}
      name={`${as}-context`}
      label={as === "first" ? "Context size" : "Fallback’s context"}
      hint="Tokens to use, for prompt and reply together."
      type="number"
      min={256}
      placeholder="Automatic"
      defaultValue={saved?.context_tokens ?? ""}
    />
  );
}

export function readChoice(read: Read, as: Role, provider_id: string): Choice {
  const context_tokens = Number(read(`${as}-context`)) || undefined;
  return { provider_id, model: read(`${as}-model`), context_tokens };
}

function unlisted(id: string) {
  return { id, context_tokens: null, prices: null, billions: null };
}
