import { useMutation } from "@tanstack/react-query";
import { Link } from "wouter";
import { useRights } from "../account/rights";
import { api, ask, uploading } from "../api/client";
import { readUntil, STREAMED } from "../api/events";
import type { FolderImport } from "../api/types";
import { refreshLibrary } from "../library/library";
import { Page } from "../shell/Page";
import { ProblemNote } from "../ui/ProblemNote";
import { useFilePicker } from "../ui/useFilePicker";
import { count } from "../ui/wording";
import { previewFolder } from "./batch";
import { type Move, useImports } from "./FileDrop";
import { FolderContents } from "./FolderContents";
import { ImportProgress, ImportResults } from "./ImportNotes";

export default function MovePage() {
  const { move } = useImports();
  const { isAdult } = useRights();
  return (
    <Page title="Move from SillyTavern">
      <div className="stack">
        <h1>Move from SillyTavern</h1>
        {!isAdult ? (
          <p className="quiet">A child’s account cannot import files. Ask an adult.</p>
        ) : move ? (
          <Moving move={move} />
        ) : (
          <ChooseFolder />
        )}
        <ImportResults />
      </div>
    </Page>
  );
}

function ChooseFolder() {
  const { setMove } = useImports();
  const reading = useMutation({ mutationFn: previewFolder, onSuccess: (found) => setMove(found) });
  const picker = useFilePicker((zip) => reading.mutate(zip), { accept: ".zip,application/zip" });
  return (
    <>
      <p>
        Bring your characters, lorebooks, personas, groups and chats, linked as they were. Zip{" "}
        <code className="unbroken">data/default-user</code> in SillyTavern’s folder, or use its{" "}
        <b>Download Backup</b>.
      </p>
      <div className="drop-zone">
        <ImportProgress>
          {reading.isPending ? "Looking through it…" : "Drop the zip anywhere."}
        </ImportProgress>
        <button
          type="button"
          className="button primary"
          disabled={reading.isPending}
          onClick={picker.open}
        >
          Choose the zip
        </button>
        {picker.input}
      </div>
      <ProblemNote title={`${reading.variables?.name} cannot be moved.`} problem={reading.error} />
      <p className="quiet small">
        You see what it holds before anything is imported. Your API keys in it are never read, and
        moving it again adds only what is new.
      </p>
    </>
  );
}

function Moving({ move }: { move: Move }) {
  const { setMove } = useImports();
  const { zip, preview, report, done, problem } = move;
  const waiting = preview.items.filter(({ state }) => state === "new" || state === "updated");

  // It tells the whole app, and not this page, so the player can look elsewhere meanwhile.
  async function begin() {
    const tell = (news: Partial<Move>) => setMove({ zip, preview, ...news });
    tell({ done: 0 });
    try {
      const call = api.POST("/api/v1/imports/folder", { ...uploading(zip), ...STREAMED });
      tell({
        report: await readUntil<FolderImport>("result", await ask(call), { progress: tell }),
      });
    } catch (error) {
      tell({ problem: error as Error });
    }
    refreshLibrary();
  }

  const another = (
    <button type="button" className="button plain" onClick={() => setMove()}>
      Choose another zip
    </button>
  );
  return (
    <>
      <p role="status">
        <bdi>{zip.name}</bdi> {standingOf(move, waiting.length)}
      </p>
      <ProblemNote
        title="The move stopped, and what was imported stays."
        problem={problem ?? null}
      />
      {done !== undefined ? (
        <progress className="moving" aria-label="Imported so far" value={done} />
      ) : (
        <div className="row">
          {report ? (
            <Link href="/stories" className="button primary">
              Open the library
            </Link>
          ) : (
            waiting.length > 0 && (
              <button type="button" className="button primary" onClick={begin}>
                {problem ? "Import the rest" : `Import ${count(waiting.length, "item")}`}
              </button>
            )
          )}
          {another}
        </div>
      )}
      <FolderContents report={report ?? preview} isPreview={!report} />
    </>
  );
}

function standingOf({ report, done, problem }: Move, waiting: number): string {
  if (report) {
    const { length: failed } = report.items.filter(({ state }) => state === "failed");
    return failed > 0 ? `is imported, but for ${count(failed, "file")}.` : "is imported.";
  }
  if (done !== undefined) return "is being imported. Keep this tab open.";
  if (waiting === 0) return "holds nothing new.";
  return problem ? "holds this." : "holds this. Nothing is imported until you say so.";
}
