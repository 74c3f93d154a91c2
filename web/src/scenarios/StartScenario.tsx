import type { ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import { api, ask } from "../api/client";
import type { ScenarioTeaser } from "../api/types";
import { ImportWarnings, Warnings } from "../imports/ImportNotes";
import { openStory, refreshLibrary } from "../library/library";
import { WAYS } from "../play/ways";
import { StartForm } from "../story/StartForm";
import { useActs } from "../ui/acts";
import { ViewDialog } from "../ui/Dialog";
import { ProblemNote } from "../ui/ProblemNote";
import { listed } from "../ui/wording";
import { takeBundled, useBundled, useScenario, useTypes } from "./scenarios";

export function StartBundled({ type }: { type: string }) {
  const teaser = useBundled().data?.find((each) => each.type === type);
  if (!teaser) return null;
  return (
    <ViewDialog title={teaser.title} part="bundled">
      <Start teaser={teaser} getId={() => takeBundled(type)} />
    </ViewDialog>
  );
}

export function StartOwn({ id, warnings }: { id: string; warnings: string[] }) {
  const { data: scenario, error } = useScenario(id);
  if (!scenario) return <ProblemNote problem={error} />;
  const { role = "", play = "actions", people = [] } = scenario;
  const cast = people.filter(({ cast }) => cast !== "no").map(({ name }) => name);
  return (
    <ViewDialog title={scenario.title} part="scenario">
      <Start teaser={{ ...scenario, role, play, cast }} getId={async () => id}>
        <ImportWarnings id={id} />
        {warnings.length > 0 && <Warnings warnings={warnings} />}
      </Start>
    </ViewDialog>
  );
}

type Props = { teaser: ScenarioTeaser; getId: () => Promise<string>; children?: ReactNode };

function Start({ teaser: { type, title, premise, role, play, cast }, getId, children }: Props) {
  const { nameOf } = useTypes();
  const { act } = useActs();
  const edit = async () => void navigate(`/scenarios/${await getId()}/edit`);
  return (
    <>
      <p className="caps quiet">
        {nameOf(type)} · {WAYS[play].name}
      </p>
      {[premise, role].filter(Boolean).map((text) => (
        <p key={text} className="memory-text" dir="auto">
          {text}
        </p>
      ))}
      {cast.length > 0 && <p className="quiet small">With {listed(cast)}.</p>}
      {children}
      <StartForm
        name={`scenario ${title}`}
        title={title}
        needsCompany={cast.length === 0}
        onStart={async (character_ids, rest) => {
          const body = {
            ...rest,
            title: rest.title || title,
            character_ids,
            scenario_id: await getId(),
          };
          openStory(await ask(api.POST("/api/v1/stories", { body })));
          refreshLibrary();
        }}
      >
        <button type="button" className="button plain" onClick={() => act(edit)}>
          Edit the scenario
        </button>
      </StartForm>
    </>
  );
}
