import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Route } from "../api/types";
import { SelectField } from "../ui/Field";
import { ProblemNote } from "../ui/ProblemNote";
import { count } from "../ui/wording";
import { ConnectModel } from "./ConnectModel";
import { ModelOptions } from "./ModelField";
import { refreshModels, useOfferedModels } from "./models";
import { putRoute } from "./routes";

export function FirstModel({ route }: { route?: Route }) {
  const [reopened, setReopened] = useState(false);
  const close = () => setReopened(false);
  if (route && !reopened) return <Connected route={route} onChange={() => setReopened(true)} />;
  return <ConnectModel eager onDone={close} onSkip={route && close} />;
}

function Connected({ route, onChange }: { route: Route; onChange: () => void }) {
  const offered = useOfferedModels(route.provider_id);
  const choosing = useMutation({
    mutationFn: (model: string) => putRoute("narrate", { provider_id: route.provider_id, model }),
    onSettled: refreshModels,
  });
  return (
    <div className="stack tight">
      <SelectField
        label="Model"
        value={choosing.isPending ? choosing.variables : route.model}
        onChange={({ target }) => choosing.mutate(target.value)}
      >
        <ModelOptions models={offered.data ?? []} current={route.model} />
      </SelectField>
      <ProblemNote problem={choosing.error ?? offered.error} />
      <div className="offer">
        <p className="grow" role="status">
          {offered.data && `Connected. This server lists ${count(offered.data.length, "model")}.`}
        </p>
        <button type="button" className="button plain" onClick={onChange}>
          Use another server
        </button>
      </div>
    </div>
  );
}
