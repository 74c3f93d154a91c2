import type { Provider, Route } from "../api/types";
import { Loaded } from "../ui/Loaded";
import { ConnectModel } from "./ConnectModel";
import { useProviders, useRoutes } from "./models";
import { Providers } from "./Providers";
import { RouteForm } from "./RouteForm";

export function ModelSettings() {
  const providers = useProviders();
  const routes = useRoutes();
  return (
    <Loaded query={providers}>
      {(all) => (
        <Loaded query={routes}>{(set) => <Sections providers={all} routes={set} />}</Loaded>
      )}
    </Loaded>
  );
}

function Sections({ providers, routes }: { providers: Provider[]; routes: Route[] }) {
  if (providers.length === 0) {
    return (
      <section className="stack">
        <h2>Connect a model</h2>
        <ConnectModel />
      </section>
    );
  }
  const routed = (task: Route["task"]) => ({
    task,
    providers,
    route: routes.find((route) => route.task === task),
  });
  return (
    <>
      <RouteForm
        title="Narration"
        purpose="The model that writes replies."
        {...routed("narrate")}
      />
      <RouteForm
        title="Background work"
        purpose="The model that finds memories. 7B or more is best."
        fallback="The same as narration"
        {...routed("background")}
      />
      <Providers providers={providers} />
    </>
  );
}
