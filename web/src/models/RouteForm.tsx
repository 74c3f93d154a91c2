import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ask } from "../api/client";
import type { Provider, Route } from "../api/types";
import { Field, SelectField } from "../ui/Field";
import { Form, type Read } from "../ui/Form";
import { ProblemNote } from "../ui/ProblemNote";
import { ModelField } from "./ModelField";
import { DEFAULT_CONTEXT_TOKENS, refreshModels, useOfferedModels } from "./models";
import { readSamplers, SamplerFields } from "./Samplers";

type Props = {
  task: Route["task"];
  title: string;
  purpose: string;
  /** What does this task when it has no route. Without one, a route is required. */
  fallback?: string;
  route?: Route;
  providers: Provider[];
};

export function RouteForm({ task, title, purpose, fallback, route, providers }: Props) {
  const [chosen, setChosen] = useState<string>();
  const [edited, setEdited] = useState(false);
  const wanted = providers.find(({ id }) => id === (chosen ?? route?.provider_id));
  const provider = wanted ?? (fallback ? undefined : providers[0]);

  const save = useMutation({
    mutationFn: async (read: Read) => {
      const params = { path: { task } };
      if (provider) {
        const body = {
          provider_id: provider.id,
          model: read("model"),
          context_tokens: read("context") ? Number(read("context")) : undefined,
          reply_tokens: read("reply") ? Number(read("reply")) : undefined,
          samplers: readSamplers(read),
        };
        await ask(api.PUT("/api/v1/routes/{task}", { params, body }));
      } else if (route) {
        await ask(api.DELETE("/api/v1/routes/{task}", { params }));
      }
      await refreshModels();
    },
    onSuccess: () => setEdited(false),
  });

  return (
    <Form aria-label={title} onSubmit={save.mutate} onChange={() => setEdited(true)}>
      <div>
        <h2>{title}</h2>
        <p className="quiet">{purpose}</p>
      </div>
      <SelectField
        label="Provider"
        value={provider?.id ?? ""}
        onChange={({ target }) => setChosen(target.value)}
      >
        {fallback && <option value="">{fallback}</option>}
        {providers.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </SelectField>
      {provider && <RouteFields provider={provider} route={route} />}
      <ProblemNote problem={save.error} />
      {(provider || edited || save.isSuccess) && (
        <div className="row">
          <button
            type="submit"
            className={edited || (provider && !route) ? "button primary" : "button"}
            disabled={save.isPending}
          >
            Save
          </button>
          <span className="quiet small" role="status">
            {save.isSuccess && !edited && "Saved"}
          </span>
        </div>
      )}
    </Form>
  );
}

function RouteFields({ provider, route }: { provider: Provider; route?: Route }) {
  const offered = useOfferedModels(provider.id);
  const current = route?.provider_id === provider.id ? route.model : undefined;
  return (
    <>
      <ModelField
        key={provider.id}
        models={offered.data ?? (offered.isPending && current ? [{ id: current }] : [])}
        current={current}
      />
      <ProblemNote title="The models could not be listed." problem={offered.error} />
      <div className="fields">
        <Field
          name="context"
          label="Context size"
          hint="Tokens that the model can hold, prompt and reply together."
          type="number"
          min={256}
          placeholder={String(DEFAULT_CONTEXT_TOKENS)}
          defaultValue={route?.context_tokens ?? ""}
        />
        <Field
          name="reply"
          label="Reply size"
          hint="The most tokens in one reply. A token is about ¾ of a word."
          type="number"
          min={1}
          placeholder="Up to 512"
          defaultValue={route?.reply_tokens ?? ""}
        />
      </div>
      <SamplerFields samplers={route?.samplers} />
    </>
  );
}
