import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ask } from "../api/client";
import { Choices } from "../ui/Choices";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { ProblemNote } from "../ui/ProblemNote";
import { count } from "../ui/wording";
import { firstToTry, ModelField } from "./ModelField";
import { refreshModels, useKinds, useProviders } from "./models";
import { PRESETS, type Preset, presetsWith } from "./presets";
import { putRoute } from "./routes";

type Props = {
  onDone?: () => void;
  onSkip?: () => void;
  /** Where no key is asked for, and so nothing is paid, a test that works also takes a model. */
  eager?: boolean;
  /** Add the provider, and leave the routes as they are. */
  providerOnly?: boolean;
};

/** Tests a server, and only then saves it and sends narration to one of its models. */
export function ConnectModel({ onDone, onSkip, eager, providerOnly }: Props) {
  const providers = useProviders();
  const [presetName, setPresetName] = useState("ollama");
  const presets = presetsWith(useKinds().data);
  const preset: Preset = presets[presetName] ?? PRESETS.other;
  const [address, setAddress] = useState(preset.address);
  const [key, setKey] = useState("");
  const server = { kind: preset.kind, base_url: address.trim(), api_key: key.trim() || undefined };

  const test = useMutation({
    mutationFn: () => ask(api.POST("/api/v1/providers/test", { body: server })),
  });
  const save = useMutation({
    mutationFn: async (model: string) => {
      const name = presetName === "other" ? hostOf(server.base_url) : preset.label;
      const known = providers.data?.find(
        ({ kind, base_url }) => kind === server.kind && base_url === server.base_url,
      );
      const { id } = await ask(
        known
          ? api.PATCH("/api/v1/providers/{provider_id}", {
              params: { path: { provider_id: known.id } },
              body: { api_key: server.api_key },
            })
          : api.POST("/api/v1/providers", { body: { name, ...server } }),
      );
      if (!providerOnly) await putRoute("narrate", { provider_id: id, model });
    },
    onError: refreshModels,
    onSuccess: () => refreshModels().then(onDone),
  });

  function connect() {
    test.mutate(undefined, {
      onSuccess({ items: offered }) {
        const model = firstToTry(offered);
        if (eager && model && !server.api_key) save.mutate(model);
      },
    });
  }

  function edit(change: () => void) {
    change();
    test.reset();
    save.reset();
  }

  const models = test.data?.items;
  const saveLabel = providerOnly ? "Add provider" : "Use this model";
  return (
    <Form onSubmit={(read) => (models ? save.mutate(read("model")) : connect())}>
      <Choices
        label="Where does the model run?"
        options={Object.entries(presets).map(([value, { label }]) => ({ value, label }))}
        value={presetName}
        onChange={(name) =>
          edit(() => {
            setPresetName(name);
            setAddress(presets[name]?.address ?? "");
            // A key meant for one company must not be sent to the next.
            setKey("");
          })
        }
      />
      <div className="fields">
        <Field
          label="Address"
          hint={presetName === "other" && "Any OpenAI-compatible server. Most end in /v1."}
          inputMode="url"
          autoCapitalize="none"
          spellCheck={false}
          required
          value={address}
          onChange={({ target }) => edit(() => setAddress(target.value))}
        />
        <Field
          label="API key"
          type="password"
          autoComplete="new-password"
          placeholder={preset.needsKey ? undefined : "If the server asks for one"}
          required={preset.needsKey}
          value={key}
          onChange={({ target }) => edit(() => setKey(target.value))}
        />
      </div>
      {models && (
        <p className="note" role="status">
          This server lists {count(models.length, "model")}. Nothing is saved yet.
        </p>
      )}
      {models && !providerOnly && <ModelField models={models} />}
      <ProblemNote problem={test.error ?? save.error} />
      <div className="row">
        <button
          type="submit"
          className="button primary"
          disabled={test.isPending || save.isPending}
        >
          {models ? saveLabel : test.isPending ? "Testing…" : "Test connection"}
        </button>
        {onSkip && (
          <button type="button" className="button plain" onClick={onSkip}>
            Cancel
          </button>
        )}
      </div>
      {providers.data?.length === 0 && !models && (
        <p className="quiet small">
          No server? Canonry can run a model on this machine: start it with{" "}
          <code className="unbroken">--local-model llama3.1:8b</code>.
        </p>
      )}
    </Form>
  );
}

function hostOf(address: string): string {
  return address.replace(/^\w+:\/\//, "").split("/")[0] || address;
}
