import { Loaded } from "../ui/Loaded";
import { ConnectModel } from "./ConnectModel";
import { useProviders } from "./models";
import { Providers } from "./Providers";
import { RouteForms } from "./RouteForms";
import { useRoutes } from "./routes";

export function ModelSettings() {
  const providers = useProviders();
  const routes = useRoutes();
  if (providers.data?.length === 0) {
    return (
      <section className="stack">
        <h2>Connect a model</h2>
        <ConnectModel />
      </section>
    );
  }
  return (
    <Loaded query={providers}>
      {(all) => (
        <>
          <Loaded query={routes}>{(set) => <RouteForms providers={all} routes={set} />}</Loaded>
          <Providers providers={all} />
        </>
      )}
    </Loaded>
  );
}
