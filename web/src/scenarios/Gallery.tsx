import type { ReactNode } from "react";
import type { ScenarioSummary, ScenarioTeaser } from "../api/types";
import { Loaded } from "../ui/Loaded";
import { More } from "../ui/More";
import { hasWords } from "../ui/wording";
import { useBundled, useScenarios, useTypes } from "./scenarios";
import "./scenarios.css";

/** One of the player's own has an id. A bundled one is known by its type. */
export type Chosen = ScenarioTeaser & { id?: string };

type Props = {
  search?: string;
  deleted?: boolean;
  onChoose: (scenario: Chosen) => void;
  menu?: (scenario: ScenarioSummary) => ReactNode;
};

/** The player's scenarios, then those that come with Canonry. */
export function Gallery({ search = "", deleted = false, onChoose, menu }: Props) {
  const own = useScenarios({ search, deleted });
  const { nameOf } = useTypes();
  const bundled = useBundled();
  const offered = (bundled.data ?? []).filter(
    ({ type, title, premise }) =>
      !deleted && hasWords(`${nameOf(type)} ${title} ${premise}`, search),
  );

  const card = (scenario: Chosen, more?: ReactNode) => (
    <li key={scenario.id ?? scenario.type} className="scenario" aria-label={scenario.title}>
      <button
        type="button"
        className="scenario-face"
        disabled={deleted}
        onClick={() => onChoose(scenario)}
      >
        <span className="caps one-line">{nameOf(scenario.type)}</span>
        <span className="scenario-title few-lines" dir="auto">
          {scenario.title}
        </span>
        <span className="few-lines quiet small" dir="auto">
          {scenario.premise}
        </span>
      </button>
      {more}
    </li>
  );

  return (
    <>
      <Loaded query={own}>
        {(all) =>
          all.length > 0 && (
            <Shelf name={deleted ? "Deleted" : "Yours"}>
              {all.map((each) => card(each, menu?.(each)))}
            </Shelf>
          )
        }
      </Loaded>
      <More query={own}>More of yours</More>
      <Loaded query={bundled}>
        {() =>
          offered.length > 0 && (
            <Shelf name="Comes with Canonry">{offered.map((each) => card(each))}</Shelf>
          )
        }
      </Loaded>
      {own.data?.length === 0 && bundled.data && offered.length === 0 && (
        <p className="empty quiet">
          {search ? "No scenario has those words." : "A scenario that you delete waits here."}
        </p>
      )}
    </>
  );
}

function Shelf({ name, children }: { name: string; children: ReactNode }) {
  return (
    <section className="stack tight scenario-shelf" aria-label={name}>
      <h2>{name}</h2>
      <ul className="scenarios">{children}</ul>
    </section>
  );
}
