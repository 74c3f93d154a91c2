import type { ReactNode } from "react";
import { Link } from "wouter";
import { Detail } from "../ui/Detail";
import { FirstFew } from "../ui/FirstFew";
import { ProblemNote } from "../ui/ProblemNote";
import { count, figure } from "../ui/wording";
import { useImports } from "./FileDrop";
import { BECOMES, pageOf } from "./kinds";

const RESULTS_SHOWN = 10;

/** The file that is on its way, or else the children. */
export function ImportProgress({ children }: { children: ReactNode }) {
  const { uploading } = useImports();
  return (
    <p className="quiet" role="status">
      {uploading === undefined ? (
        children
      ) : (
        <>
          {/\.zip$/i.test(uploading.file) ? "Reading" : "Importing"} <bdi>{uploading.file}</bdi>…
          {uploading.of > 1 && ` ${figure(uploading.number)} of ${figure(uploading.of)}.`}
          {/\.jsonl$/i.test(uploading.file) && " A very long chat can take a minute or two."}
        </>
      )}
    </p>
  );
}

/** Why each file of the latest import was refused, and the way to what each other one became. */
export function ImportResults() {
  const { outcomes, setOutcomes, uploading } = useImports();
  const refused = outcomes.filter(({ problem }) => problem);
  const added = outcomes.flatMap(({ file, imported }) => (imported ? { file, ...imported } : []));
  const refusals = (
    <FirstFew items={refused} step={RESULTS_SHOWN}>
      {(shown) =>
        shown.map(({ file, problem = null }, index) => (
          <ProblemNote key={index} title={`${file} was not added.`} problem={problem} />
        ))
      }
    </FirstFew>
  );
  if (outcomes.length < 2) return refusals;
  return (
    <section className="stack tight" aria-label="Imported files">
      <div className="offer">
        <h2 className="grow import-heading">
          {figure(added.length)} of {count(outcomes.length, "file")} imported
        </h2>
        {!uploading && (
          <button type="button" className="button plain" onClick={() => setOutcomes([])}>
            Dismiss
          </button>
        )}
      </div>
      {refusals}
      <FirstFew items={added} step={RESULTS_SHOWN}>
        {(shown) => (
          <ul className="ruled import-rows">
            {shown.map(({ file, kind, id, name, warnings }, index) => (
              <ImportedRow
                key={index}
                name={name}
                href={pageOf(kind, id)}
                about={BECOMES[kind]}
                file={file}
                warnings={warnings}
              />
            ))}
          </ul>
        )}
      </FirstFew>
    </section>
  );
}

type RowProps = { name: string; href?: string; about: string; file: string; warnings: string[] };

export function ImportedRow({ name, href, about, file, warnings }: RowProps) {
  return (
    <li>
      <p className="few-lines">
        {href ? (
          <Link href={href}>
            <bdi>{name}</bdi>
          </Link>
        ) : (
          <bdi>{name}</bdi>
        )}{" "}
        <span className="quiet small">
          {about} · <bdi>{file}</bdi>
        </span>
      </p>
      {warnings.length > 1 ? (
        <details>
          <summary>{count(warnings.length, "warning")}</summary>
          <Warnings warnings={warnings} />
        </details>
      ) : (
        warnings.length > 0 && <Warnings warnings={warnings} />
      )}
    </li>
  );
}

export function Warnings({ warnings }: { warnings: string[] }) {
  return (
    <ul className="warnings small">
      {warnings.map((warning, index) => (
        <li key={index}>
          <Detail text={warning} />
        </li>
      ))}
    </ul>
  );
}

/** What the latest import had to say about the file that became this character, book or story. */
export function ImportWarnings({ id }: { id: string }) {
  const { outcomes, setOutcomes } = useImports();
  const outcome = outcomes.find(({ imported }) => imported?.id === id);
  const warnings = outcome?.imported?.warnings ?? [];
  if (!outcome || warnings.length === 0) return null;
  const dismiss = () => setOutcomes(outcomes.filter((each) => each !== outcome));
  return (
    <div className="note import-warnings" role="status">
      <div className="offer">
        <strong className="grow">Imported, with {count(warnings.length, "warning")}</strong>
        <button type="button" className="button plain" onClick={dismiss}>
          Dismiss
        </button>
      </div>
      <Warnings warnings={warnings} />
    </div>
  );
}
