import { type ReactNode, useState } from "react";
import type { WorldSecret } from "../api/types";
import { useIsLooking } from "../story/looking";
import { useOpenStory } from "../story/stories";
import { type Act, useActs } from "../ui/acts";
import { Choices } from "../ui/Choices";
import { Form } from "../ui/Form";
import { LineForm } from "../ui/LineForm";
import { useFocusReturn } from "../ui/useFocusReturn";
import { count, listed } from "../ui/wording";
import { Sourced } from "./Row";
import { accuse, reveal } from "./world";

const STANDINGS: Record<string, string> = { revealed: "Revealed", failed: "No guesses left" };

type Props = { secret: WorldSecret; onClose: () => void };

/** The clue board of one secret. */
export function Secret({ secret }: { secret: WorldSecret }) {
  const [step, setStep] = useState<"accuse" | "reveal">();
  const { entry, text, clues, suspects, missed, can_accuse } = secret;
  const canAct = !useIsLooking() && entry.text !== "revealed";
  const name = entry.item || "A secret";
  const close = () => setStep(undefined);
  return (
    <section className="board-section secret stack tight" aria-label={name} tabIndex={-1}>
      <header>
        <p className="caps quiet">{STANDINGS[entry.text] ?? "Secret"}</p>
        <h3 dir="auto">{name}</h3>
      </header>
      {text && (
        <Sourced by={entry} className="truth">
          {text}
        </Sourced>
      )}
      {clues.length > 0 && (
        <ol className="clues" aria-label="Clues">
          {clues.map(({ entry, found, red_herring }, index) => (
            <li key={index} className={found ? undefined : "quiet"}>
              <Sourced by={entry}>{entry.text}</Sourced>
              {!found && <span className="remark"> Not found</span>}
              {red_herring && <span className="remark"> Red herring</span>}
            </li>
          ))}
        </ol>
      )}
      {clues.length === 0 && !text && <p className="board-note">No clue has been found.</p>}
      {suspects.length > 0 && !step && (
        <p className="board-note">Suspects: {listed([...suspects])}</p>
      )}
      {missed.length > 0 && <p className="board-note">Wrongly accused: {listed([...missed])}</p>}
      {canAct && step === "accuse" && <Accusing secret={secret} onClose={close} />}
      {canAct && step === "reveal" && <Revealing secret={secret} onClose={close} />}
      {canAct && !step && (
        <div className="row">
          {can_accuse && (
            <button type="button" className="button board-act" onClick={() => setStep("accuse")}>
              {suspects.length > 0 ? "Accuse" : "Guess"}
            </button>
          )}
          <button type="button" className="button plain more" onClick={() => setStep("reveal")}>
            Reveal
          </button>
        </div>
      )}
    </section>
  );
}

function Accusing({ secret, onClose }: Props) {
  const { id } = useOpenStory();
  const { report } = useActs();
  const [suspect, setSuspect] = useState("");
  const { suspects, missed, guesses_left } = secret;
  const left =
    guesses_left === null ? undefined : `${count(guesses_left, "guess", "guesses")} left.`;
  if (suspects.length === 0) {
    return (
      <LineForm
        name={`guess:${id}:${secret.id}`}
        label="Your answer"
        hint={left}
        rows={1}
        submit="Guess"
        onSubmit={async (text) => report(await accuse(id, secret, text))}
        onClose={onClose}
      />
    );
  }
  const open = suspects.filter((each) => !missed.includes(each));
  return (
    <Deciding
      verb="Accuse"
      act={suspect ? () => accuse(id, secret, suspect) : undefined}
      onClose={onClose}
    >
      <Choices
        label="Whom do you accuse?"
        options={open.map((value) => ({ value, label: value }))}
        value={suspect}
        onChange={setSuspect}
      />
      {left && <p className="board-note">{left}</p>}
    </Deciding>
  );
}

function Revealing({ secret, onClose }: Props) {
  const { id } = useOpenStory();
  return (
    <Deciding verb="Reveal it" act={() => reveal(id, secret)} onClose={onClose}>
      <p className="small">You, the narrator and all who are here will be told the truth.</p>
    </Deciding>
  );
}

type DecidingProps = { verb: string; act?: Act; onClose: () => void; children: ReactNode };

function Deciding({ verb, act: chosen, onClose, children }: DecidingProps) {
  const { act } = useActs();
  return (
    <Form
      ref={useFocusReturn()}
      className="stack tight"
      onSubmit={() => {
        if (chosen) act(chosen);
        onClose();
      }}
    >
      {children}
      <div className="row">
        <button type="submit" className="button primary" disabled={!chosen}>
          {verb}
        </button>
        {/* biome-ignore lint/a11y/noAutofocus: the button that had the focus has just gone */}
        <button type="button" className="button plain" autoFocus onClick={onClose}>
          Cancel
        </button>
      </div>
    </Form>
  );
}
