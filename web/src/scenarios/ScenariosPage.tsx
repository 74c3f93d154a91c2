import { Download, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { useRights } from "../account/rights";
import type { DraftedScenario, ScenarioSummary } from "../api/types";
import { useImports } from "../imports/FileDrop";
import { ImportProgress, ImportResults } from "../imports/ImportNotes";
import { LibraryPage, Search, ShowDeleted } from "../library/LibraryPage";
import { useActs } from "../ui/acts";
import { Menu, MenuItem } from "../ui/Menu";
import { useFilePicker } from "../ui/useFilePicker";
import { changeView, useView } from "../ui/useView";
import { Gallery } from "./Gallery";
import { DraftDialog, NewDialog } from "./NewScenario";
import { StartBundled, StartOwn } from "./StartScenario";
import { exportScenario, removeScenario, restoreScenario } from "./scenarios";

export default function ScenariosPage() {
  const { search, deleted, dialog, scenario, bundled } = useView();
  const [drafted, setDrafted] = useState<DraftedScenario>();
  function showDraft(draft: DraftedScenario) {
    setDrafted(draft);
    changeView({ dialog: undefined, scenario: draft.id }, { replace: true });
  }
  return (
    <LibraryPage>
      <div className="row library-tools">
        <Search label="Search scenarios" />
        <ShowDeleted />
      </div>
      {!deleted && !search && <Adding />}
      <Gallery
        search={search}
        deleted={deleted !== undefined}
        onChoose={({ id, type }) => changeView(id ? { scenario: id } : { bundled: type })}
        menu={(each) => <ScenarioMenu scenario={each} isDeleted={deleted !== undefined} />}
      />
      {dialog === "draft" && <DraftDialog onDrafted={showDraft} />}
      {dialog === "new" && <NewDialog />}
      {bundled && <StartBundled type={bundled} />}
      {scenario && (
        <StartOwn id={scenario} warnings={drafted?.id === scenario ? drafted.warnings : []} />
      )}
    </LibraryPage>
  );
}

function Adding() {
  const { isAdult } = useRights();
  const { importFiles, uploading } = useImports();
  const picker = useFilePicker(importFiles, { multiple: true });
  return (
    <>
      <div className="row">
        {isAdult && (
          <button type="button" className="button" onClick={() => changeView({ dialog: "draft" })}>
            Draft from one sentence
          </button>
        )}
        <button
          type="button"
          className="button plain"
          onClick={() => changeView({ dialog: "new" })}
        >
          New
        </button>
        {isAdult && (
          <button
            type="button"
            className="button plain"
            title="Or drop a scenario’s file anywhere"
            disabled={uploading !== undefined}
            onClick={picker.open}
          >
            Import
          </button>
        )}
        {picker.input}
        <ImportProgress>{null}</ImportProgress>
      </div>
      <ImportResults />
    </>
  );
}

function ScenarioMenu({ scenario, isDeleted }: { scenario: ScenarioSummary; isDeleted: boolean }) {
  const { id, title } = scenario;
  const { act } = useActs();
  const { isAdult } = useRights();
  if (isDeleted) {
    return (
      <button type="button" className="button" onClick={() => act(() => restoreScenario(id))}>
        Restore
      </button>
    );
  }
  return (
    <Menu label="More for this scenario">
      <MenuItem icon={<Pencil />} onClick={() => navigate(`/scenarios/${id}/edit`)}>
        Edit
      </MenuItem>
      <MenuItem icon={<Download />} onClick={() => act(() => exportScenario(id))}>
        Export, with its secrets
      </MenuItem>
      {isAdult && (
        <MenuItem icon={<Trash2 />} onClick={() => act(() => removeScenario(id, title))}>
          Delete
        </MenuItem>
      )}
    </Menu>
  );
}
