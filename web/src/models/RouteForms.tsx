import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Provider, Route } from "../api/types";
import { ProblemNote } from "../ui/ProblemNote";
import { refreshModels } from "./models";
import { RouteForm } from "./RouteForm";
import { putRoute, type Task, useSuggestions } from "./routes";
import { factsOf } from "./words";

const FINER: [Task, string, string][] = [
  ["extract", "Finding memories", "Reads each exchange for facts, the scene and threads."],
  ["summarise", "Writing chapters", "Retells older messages, and writes “Previously on…”."],
  ["skills", "Looking for skills", "Finds a character’s habits, and the replies that show them."],
  [
    "verify",
    "Verifying skills",
    "Judges skills and traits, writes self-models, and audits replies.",
  ],
  ["plan", "Planning replies", "Writes a brief before each reply, where the planner is on."],
  ["check", "Checking replies", "Looks for faults in a reply, where the verifier is on."],
  [
    "rate",
    "Checking ratings",
    "Rates all that is generated, for a child or anyone whose cap is enforced.",
  ],
];

type Props = {
  providers: Provider[];
  routes: Route[];
  /** For a story's routes: its id, and the server's routes, which they go before. */
  story?: { id: string; servers: Route[] };
};

export function RouteForms({ providers, routes, story }: Props) {
  const own = (task: Task) => routes.find((route) => route.task === task);
  const [startsSplit] = useState(FINER.some(([task]) => own(task)));
  const routed = (task: Task) => ({ task, providers, route: own(task), storyId: story?.id });

  function servers(task: Task) {
    const route = story?.servers.find((each) => each.task === task);
    return route && `The server’s: ${route.model}`;
  }

  return (
    <>
      <RouteForm
        title="Narration"
        purpose="The model that writes replies."
        otherwise={story && (servers("narrate") ?? "None")}
        {...routed("narrate")}
      />
      <div className="stack tight">
        <RouteForm
          title="Background work"
          purpose="The model that finds memories and writes chapters. 7B or more is best."
          otherwise={servers("background") ?? "The same as narration"}
          {...routed("background")}
        />
        <Suggestion storyId={story?.id} task={own("extract") ? "extract" : "background"} />
        <details open={startsSplit}>
          <summary>Use separate models for each kind of work</summary>
          <div className="stack loose nested">
            {FINER.map(([task, title, purpose]) => (
              <RouteForm
                key={task}
                title={title}
                purpose={purpose}
                otherwise={(!own("background") && servers(task)) || "The same as background work"}
                {...routed(task)}
              />
            ))}
          </div>
        </details>
      </div>
    </>
  );
}

function Suggestion({ storyId, task }: { storyId?: string; task: Task }) {
  const suggestion = useSuggestions(storyId).data?.[0];
  const take = useMutation({
    mutationFn: (body: { provider_id: string; model: string }) => putRoute(task, body, storyId),
    onSuccess: refreshModels,
  });
  if (!suggestion) return null;
  const { detail, provider_id, candidate } = suggestion;
  return (
    <div className="note">
      <p>
        {detail} {candidate && factsOf(candidate)}
      </p>
      {candidate && (
        <button
          type="button"
          className="button"
          disabled={take.isPending}
          onClick={() => take.mutate({ provider_id, model: candidate.id })}
        >
          Use it for background work
        </button>
      )}
      <ProblemNote problem={take.error} />
    </div>
  );
}
