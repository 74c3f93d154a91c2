import { useMutation } from "@tanstack/react-query";
import { api, ask } from "../api/client";
import type { RoutedModel } from "../api/types";
import { ProblemNote } from "../ui/ProblemNote";
import { figure } from "../ui/wording";
import { refreshModels } from "./models";

/** What calls have shown that a model's server does not take. */
export function Refusals({ of: { provider_id, model, known } }: { of: RoutedModel }) {
  const forget = useMutation({
    mutationFn: () => {
      const params = { path: { provider_id }, query: { model } };
      return ask(api.DELETE("/api/v1/providers/{provider_id}/refusals", { params }));
    },
    onSuccess: refreshModels,
  });
  const refused = Object.entries(known.refused_fields);
  if (refused.length === 0 && !known.overflows_at) return null;
  return (
    <div className="note">
      <p>
        From earlier calls, Canonry adjusts these for <bdi>{model}</bdi>:
      </p>
      <ul className="small">
        {refused.map(([field, instead]) => (
          <li key={field}>
            <code>{field}</code> {instead ? `becomes ${instead}.` : "is left out."}
          </li>
        ))}
        {known.overflows_at && <li>The context is kept to {figure(known.overflows_at)} tokens.</li>}
      </ul>
      <button type="button" className="button" onClick={() => forget.mutate()}>
        Try without adjusting
      </button>
      <ProblemNote problem={forget.error} />
    </div>
  );
}
