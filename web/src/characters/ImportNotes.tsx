import { ProblemNote } from "../ui/ProblemNote";
import { useImports } from "./CardDrop";

/** Why each file of the latest import was refused. */
export function ImportProblems() {
  return useImports().outcomes.map(({ file, problem }) => (
    <ProblemNote key={file} title={`${file} was not added.`} problem={problem ?? null} />
  ));
}

/** What the latest import had to say about this character's card. */
export function ImportWarnings({ characterId }: { characterId: string }) {
  const outcome = useImports().outcomes.find(({ imported }) => imported?.id === characterId);
  const warnings = outcome?.imported?.warnings ?? [];
  if (warnings.length === 0) return null;
  return (
    <div className="note" role="status">
      {warnings.map((warning) => (
        <p key={warning} className="small">
          {warning}
        </p>
      ))}
    </div>
  );
}
