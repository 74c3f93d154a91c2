import { useState } from "react";
import { Link } from "wouter";
import type { Scenario } from "../api/types";
import { useScenario, useTypes } from "../scenarios/scenarios";
import { Page } from "../shell/Page";
import { Loaded } from "../ui/Loaded";
import { Editor } from "./Editor";
import "./editor.css";

export default function EditScenarioPage({ id }: { id: string }) {
  const scenario = useScenario(id);
  return (
    <Page title={`Edit ${scenario.data?.title ?? "a scenario"}`}>
      <Loaded query={scenario} wayOut={{ href: "/scenarios", label: "Back to your scenarios" }}>
        {(blanked) => <Warned blanked={blanked} />}
      </Loaded>
    </Page>
  );
}

/** The secrets are not even fetched until the player has agreed to see them. */
function Warned({ blanked: { id, type, secrets, endings } }: { blanked: Scenario }) {
  const [isShown, setShown] = useState(!secrets?.length && !endings?.length);
  const { nameOf } = useTypes();
  return (
    <div className="stack">
      <header>
        <p className="caps quiet">{nameOf(type)}</p>
        <h1>Edit the scenario</h1>
      </header>
      {isShown ? (
        <Whole id={id} />
      ) : (
        <>
          <p>
            The editor shows everything: its secrets, their clues and its endings. If you mean to
            play it, play first.
          </p>
          <div className="row">
            <button type="button" className="button primary" onClick={() => setShown(true)}>
              Show the secrets and edit
            </button>
            <Link href={`/scenarios?scenario=${id}`} className="button">
              Play it instead
            </Link>
          </div>
        </>
      )}
    </div>
  );
}

function Whole({ id }: { id: string }) {
  return (
    <>
      <p className="quiet small">Stories that have begun keep the scenario as it was.</p>
      <Loaded query={useScenario(id, true)}>{(saved) => <Editor saved={saved} />}</Loaded>
    </>
  );
}
