import { Link } from "wouter";
import type { Story } from "../api/types";
import { ViewDialog } from "../ui/Dialog";
import { Loaded } from "../ui/Loaded";
import { useProviders } from "./models";
import { RouteForms } from "./RouteForms";
import { useRoutes } from "./routes";

export default function StoryModelsDialog({ story }: { story: Story }) {
  const providers = useProviders();
  const own = useRoutes(true, story.id);
  const servers = useRoutes().data ?? [];
  return (
    <ViewDialog title="Models for this story">
      <p className="quiet small">
        These go before the server’s in this story, and a fork keeps them. Providers are added in{" "}
        <Link href="/settings">Settings</Link>.
      </p>
      <Loaded query={providers}>
        {(all) => (
          <Loaded query={own}>
            {(routes) => (
              <div className="stack loose">
                <RouteForms providers={all} routes={routes} story={{ id: story.id, servers }} />
              </div>
            )}
          </Loaded>
        )}
      </Loaded>
    </ViewDialog>
  );
}
