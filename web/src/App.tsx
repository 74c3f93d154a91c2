import { lazy, Suspense } from "react";
import { Link, Route, Switch } from "wouter";
import { SignIn } from "./account/SignIn";
import { useStatus } from "./account/status";
import { CharacterPage } from "./characters/CharacterPage";
import { CharactersPage } from "./characters/CharactersPage";
import { Home } from "./home/Home";
import { FileDrop } from "./imports/FileDrop";
import { refreshLibrary } from "./library/library";
import { StoriesPage } from "./library/StoriesPage";
import { LorebooksPage } from "./lore/LorebooksPage";
import { PersonasPage } from "./personas/PersonasPage";
import { useReadingChoices } from "./settings/Reading";
import { SettingsPage } from "./settings/SettingsPage";
import { Cover } from "./shell/Cover";
import { Page } from "./shell/Page";
import { StoryPage } from "./story/StoryPage";
import { Acts } from "./ui/acts";
import { Loaded } from "./ui/Loaded";
import { storeFor } from "./ui/stored";

// Playing needs none of these.
const DashboardPage = lazy(() => import("./dashboard/DashboardPage"));
const EditCharacterPage = lazy(() => import("./characters/EditCharacterPage"));
const EditScenarioPage = lazy(() => import("./scenario-editor/EditScenarioPage"));
const HouseholdPage = lazy(() => import("./household/HouseholdPage"));
const LorebookPage = lazy(() => import("./lore/LorebookPage"));
const MovePage = lazy(() => import("./imports/MovePage"));
const RetunePage = lazy(() => import("./replay/RetunePage"));
const ScenariosPage = lazy(() => import("./scenarios/ScenariosPage"));

export function App() {
  const status = useStatus();
  if (status.data) storeFor(status.data.user.id);
  useReadingChoices();

  if (status.data === null) return <SignIn />;
  if (!status.data) {
    return (
      status.error && (
        <Cover>
          <Loaded query={status}>{() => null}</Loaded>
        </Cover>
      )
    );
  }
  return (
    <FileDrop>
      <Acts refresh={refreshLibrary}>
        <Suspense>
          <Switch>
            <Route path="/" component={Home} />
            <Route path="/stories" component={StoriesPage} />
            <Route path="/stories/:id">{({ id }) => <StoryPage key={id} id={id} />}</Route>
            <Route path="/stories/:id/canon">
              {({ id }) => <RetunePage key={id} storyId={id} />}
            </Route>
            <Route path="/canon">{() => <RetunePage />}</Route>
            <Route path="/characters" component={CharactersPage} />
            <Route path="/characters/:id">{({ id }) => <CharacterPage key={id} id={id} />}</Route>
            <Route path="/characters/:id/edit">{({ id }) => <EditCharacterPage id={id} />}</Route>
            <Route path="/personas" component={PersonasPage} />
            <Route path="/lorebooks" component={LorebooksPage} />
            <Route path="/lorebooks/:id">{({ id }) => <LorebookPage key={id} id={id} />}</Route>
            <Route path="/scenarios" component={ScenariosPage} />
            <Route path="/scenarios/:id/edit">
              {({ id }) => <EditScenarioPage key={id} id={id} />}
            </Route>
            <Route path="/move" component={MovePage} />
            <Route path="/settings" component={SettingsPage} />
            <Route path="/dashboard" component={DashboardPage} />
            <Route path="/household" component={HouseholdPage} />
            <Route>
              <Page title="Not found">
                <div className="stack">
                  <h1>There is no page here</h1>
                  <Link href="/">Back to your stories</Link>
                </div>
              </Page>
            </Route>
          </Switch>
        </Suspense>
      </Acts>
    </FileDrop>
  );
}
