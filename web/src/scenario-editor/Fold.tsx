import { ChevronRight } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { Flaws, isWithin } from "./flaws";

type Props = {
  name: string;
  about?: string;
  /** It opens by itself when a refusal is about one of these. */
  paths: string[];
  startsOpen?: boolean;
  children: ReactNode;
};

/** A scenario can have thousands of fields, so only those of open folds are drawn. */
export function Fold({ name, about, paths, startsOpen = false, children }: Props) {
  const flaws = use(Flaws);
  const isFlawed = flaws.some((flaw) => paths.some((path) => isWithin(flaw, path)));
  const [isOpen, setOpen] = useState(startsOpen || isFlawed);
  const [seen, setSeen] = useState(flaws);
  if (seen !== flaws) {
    setSeen(flaws);
    if (isFlawed) setOpen(true);
  }
  return (
    <details
      className="fold"
      open={isOpen}
      onToggle={(event) =>
        event.target === event.currentTarget && setOpen(event.currentTarget.open)
      }
    >
      <summary>
        <ChevronRight />
        <span className="fold-head">
          <bdi className="fold-name one-line">{name}</bdi>
          <bdi className="grow one-line">{!isOpen && about}</bdi>
          {isFlawed && <span className="flaw-mark">To mend</span>}
        </span>
      </summary>
      {isOpen && <div className="stack">{children}</div>}
    </details>
  );
}
