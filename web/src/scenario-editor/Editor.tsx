import { useMutation } from "@tanstack/react-query";
import { useEffect, useMemo, useRef, useState } from "react";
import { Link } from "wouter";
import type { Scenario } from "../api/types";
import { redraft, refreshScenarios, saveScenario } from "../scenarios/scenarios";
import { useActs } from "../ui/acts";
import { ProblemNote } from "../ui/ProblemNote";
import { useKeptEdits } from "../ui/useKeptEdits";
import { Fields } from "./Fields";
import { Fold } from "./Fold";
import { Flaws, flawsIn } from "./flaws";
import { line, type Piece, withoutBlankLines } from "./forms";
import { Parts } from "./Parts";
import { Redraft } from "./Redraft";
import { AFTER_PARTS, BEFORE_PARTS, type Section } from "./sections";

const TITLE = { title: line("Title") };

export function Editor({ saved }: { saved: Scenario }) {
  const { report } = useActs();
  const { editing, edits, isChanged, newer, clear } = useKeptEdits(`scenario:${saved.id}`, saved);
  const { now, set } = editing;
  const [isRedrafting, setRedrafting] = useState(false);
  const save = useMutation({
    mutationFn: () => saveScenario(withoutBlankLines(now)),
    onSuccess: clear,
    onError: () => void refreshScenarios(),
  });
  const flaws = useMemo(() => flawsIn(save.error), [save.error]);
  const sheet = useRef<HTMLFieldSetElement>(null);
  useEffect(() => {
    if (flaws.length === 0) return;
    const first = sheet.current?.querySelector<HTMLElement>("[aria-invalid], .flaw");
    first?.focus();
    first?.scrollIntoView({ block: "center" });
  }, [flaws]);

  const redrafting = (section: string) => (
    <Redraft
      onRedraft={async (instruction) => {
        const old = isChanged ? await save.mutateAsync() : saved;
        clear();
        setRedrafting(true);
        report(await redraft(old, section, instruction).finally(() => setRedrafting(false)));
      }}
    />
  );
  function discard() {
    clear();
    save.reset();
    report({ said: "Your edits are discarded.", undo: async () => void set(edits) });
  }

  const bound = { scenario: now, path: "$", value: now, onChange: set };
  const section = ({ name, form, redrafts }: Section) => (
    <Fold
      key={name}
      name={name}
      about={redrafts && gistOf(now[redrafts as keyof Scenario])}
      paths={Object.keys(form).map((key) => `$.${key}`)}
      startsOpen={name === "Premise"}
    >
      <Fields form={form} {...bound} />
      {redrafts && redrafting(redrafts)}
    </Fold>
  );

  return (
    <Flaws value={flaws}>
      {/* What was typed during a save or a redraft would be lost to its answer. */}
      <fieldset
        ref={sheet}
        className="scenario-editor stack"
        tabIndex={-1}
        disabled={save.isPending || isRedrafting}
      >
        <Fields form={TITLE} {...bound} />
        <div>
          {BEFORE_PARTS.map(section)}
          <Fold name="Parts" about={gistOf(now.parts)} paths={["$.parts"]}>
            <Parts
              scenario={now}
              path="$.parts"
              value={(now.parts ?? []) as Piece[]}
              onChange={(parts) => set({ parts } as Partial<Scenario>)}
              more={({ id }) => redrafting(String(id))}
            />
          </Fold>
          {AFTER_PARTS.map(section)}
        </div>
      </fieldset>
      <div className="editor-foot stack tight">
        {newer.length > 0 && (
          <p className="note" role="alert">
            A section that you are editing was changed elsewhere. Saving replaces that, and Discard
            shows it.
          </p>
        )}
        <ProblemNote
          title="Not saved; your text is kept."
          problem={
            flaws.some(({ path }) => path !== "$")
              ? { message: "Mend what is marked." }
              : save.error
          }
        />
        <div className="row">
          <button
            type="button"
            className="button primary"
            onClick={() => save.isPending || isRedrafting || save.mutate()}
          >
            Save
          </button>
          {isChanged ? (
            <button type="button" className="button plain" onClick={discard}>
              Discard
            </button>
          ) : (
            <Link href={`/scenarios?scenario=${saved.id}`} className="button">
              Play
            </Link>
          )}
          <span className="grow one-line quiet small" role="status">
            {isRedrafting
              ? "The model is writing…"
              : isChanged
                ? "Not saved yet"
                : save.isSuccess && "Saved"}
          </span>
        </div>
      </div>
    </Flaws>
  );
}

/** What a closed section shows of itself. */
function gistOf(value: unknown): string {
  if (!Array.isArray(value)) return String(value ?? "");
  return value.flatMap(({ name }) => name || []).join(", ");
}
