import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Provider, Route } from "../api/types";
import { Field, SelectField } from "../ui/Field";
import { Form, type Read } from "../ui/Form";
import { ProblemNote } from "../ui/ProblemNote";
import { FallbackFields, readFallback } from "./FallbackFields";
import { ContextSize, ProvidersModel, readChoice } from "./ModelChoice";
import { refreshModels } from "./models";
import { PriceFields, savePrices } from "./PriceFields";
import { Refusals } from "./Refusals";
import { putRoute, removeRoute, type Task } from "./routes";
import { readSamplers, SamplerFields } from "./Samplers";

type Props = {
  task: Task;
  storyId?: string;
  title: string;
  purpose: string;
  /** What does this task when it has no route. Without one, a route is required. */
  otherwise?: string;
  route?: Route;
  providers: Provider[];
};

export function RouteForm({ task, storyId, title, purpose, otherwise, route, providers }: Props) {
  const [chosen, setChosen] = useState<string>();
  const [edited, setEdited] = useState(false);
  const wanted = providers.find(({ id }) => id === (chosen ?? route?.provider_id));
  const provider = wanted ?? (otherwise ? undefined : providers[0]);

  const save = useMutation({
    mutationFn: async (read: Read) => {
      if (provider) {
        const body = {
          ...readChoice(read, "first", provider.id),
          ...readSamplers(read),
          reply_tokens: Number(read("reply")) || undefined,
          thinking: read("thinking") === "on",
          fallback: readFallback(read),
        };
        if (route) await savePrices(read, "first", route);
        if (route?.fallback && body.fallback) await savePrices(read, "fallback", route.fallback);
        await putRoute(task, body, storyId);
      } else if (route) {
        await removeRoute(task, storyId);
      }
      await refreshModels();
    },
    onSuccess: () => {
      setChosen(undefined);
      setEdited(false);
    },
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
        {otherwise && <option value="">{otherwise}</option>}
        {providers.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </SelectField>
      {provider && (
        <RouteFields task={task} providerId={provider.id} route={route} providers={providers} />
      )}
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

type FieldsProps = Pick<Props, "task" | "route" | "providers"> & { providerId: string };

function RouteFields({ task, providerId, route, providers }: FieldsProps) {
  const narrates = task === "narrate";
  return (
    <>
      <ProvidersModel as="first" providerId={providerId} saved={route} />
      {route && <Refusals of={route} />}
      {route?.fallback && <Refusals of={route.fallback} />}
      <div className="fields">
        <ContextSize as="first" saved={route} />
        <Field
          name="reply"
          label="Reply size"
          hint="The most tokens in one reply. A token is about ¾ of a word."
          type="number"
          min={1}
          placeholder="Up to 512"
          defaultValue={route?.reply_tokens ?? ""}
        />
        <SelectField
          name="thinking"
          label="Thinking"
          hint={`It takes time, and counts towards the reply size. Default: ${narrates ? "up to the model" : "off"}.`}
          defaultValue={(route?.thinking ?? narrates) ? "on" : "off"}
        >
          <option value="on">Up to the model</option>
          <option value="off">Off</option>
        </SelectField>
      </div>
      <div>
        <SamplerFields route={route} />
        <FallbackFields providers={providers} saved={route?.fallback} />
        {route && <PriceFields as="first" of={route} />}
      </div>
    </>
  );
}
