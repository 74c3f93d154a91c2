import { useState } from "react";
import type { Provider, RoutedModel } from "../api/types";
import { SelectField } from "../ui/Field";
import type { Read } from "../ui/Form";
import { ContextSize, ProvidersModel, readChoice } from "./ModelChoice";
import { PriceFields } from "./PriceFields";

type Props = { providers: Provider[]; saved?: RoutedModel | null };

export function FallbackFields({ providers, saved }: Props) {
  const [chosen, setChosen] = useState<string>();
  const provider = providers.find(({ id }) => id === (chosen ?? saved?.provider_id));
  return (
    <details>
      <summary>Fallback: {saved ? <bdi>{saved.model}</bdi> : "none"}</summary>
      <div className="stack nested">
        <SelectField
          label="Fall back on"
          name="fallback-provider"
          hint="It takes over when the model fails before any text is shown, and is sent the story too."
          value={provider?.id ?? ""}
          onChange={({ target }) => setChosen(target.value)}
        >
          <option value="">Nothing</option>
          {providers.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </SelectField>
        {provider && (
          <>
            <ProvidersModel as="fallback" providerId={provider.id} saved={saved} />
            <div className="fields">
              <ContextSize as="fallback" saved={saved} />
            </div>
            {saved && <PriceFields as="fallback" of={saved} />}
          </>
        )}
      </div>
    </details>
  );
}

export function readFallback(read: Read) {
  const providerId = read("fallback-provider");
  return providerId ? readChoice(read, "fallback", providerId) : null;
}
