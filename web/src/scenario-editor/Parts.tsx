import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Scenario } from "../api/types";
import { Choices } from "../ui/Choices";
import { LineForm } from "../ui/LineForm";
import type { Bound } from "./Fields";
import type { Piece } from "./forms";
import { List } from "./Items";
import { KINDS } from "./kinds";
import { targetsIn } from "./targets";

type Kind = keyof typeof KINDS;

const ID_LETTERS = 30;
const OPTIONS = Object.entries(KINDS).map(([kind, { name }]) => ({
  value: kind as Kind,
  label: name,
}));

const kindOf = (part: Piece) => KINDS[part.kind as Kind];

export function Parts({ more, ...bound }: Bound<Piece[]> & { more: (part: Piece) => ReactNode }) {
  return (
    <List
      {...bound}
      one="part"
      formOf={(part) => kindOf(part).form}
      aboutOf={(part) => kindOf(part).name}
      more={more}
      adding={(add) => <AddPart scenario={bound.scenario} onAdd={add} />}
    />
  );
}

function AddPart({ scenario, onAdd }: { scenario: Scenario; onAdd: (part: Piece) => void }) {
  const [kind, setKind] = useState<Kind>();
  if (!kind) {
    return (
      <button type="button" className="button plain more" onClick={() => setKind("meter")}>
        <Plus /> Add a part
      </button>
    );
  }
  return (
    <LineForm
      name={`new part:${scenario.id}`}
      label="The part’s name"
      rows={1}
      submit="Add it"
      onSubmit={async (name) =>
        onAdd({ kind, id: idFor(scenario, name, kind), name, ...KINDS[kind].blank })
      }
      onClose={() => setKind(undefined)}
    >
      <Choices label="Kind of part" options={OPTIONS} value={kind} onChange={setKind} />
      <p className="quiet small">{KINDS[kind].is}</p>
    </LineForm>
  );
}

/** Models name a part by its id, so it should mean something. It never changes afterwards. */
function idFor(scenario: Scenario, name: string, kind: Kind): string {
  const words = name.toLowerCase().match(/[a-z][a-z0-9]*/g) ?? [kind];
  const stem = words.join("_").slice(0, ID_LETTERS);
  const taken = { ...scenario, ...targetsIn(scenario) };
  let id = stem;
  for (let number = 2; id in taken; number++) id = `${stem}_${number}`;
  return id;
}
