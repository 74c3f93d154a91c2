import { useMutation } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Link } from "wouter";
import { Notices } from "../account/Notices";
import { useRights } from "../account/rights";
import { AddCharacter } from "../characters/AddCharacter";
import { CharacterGrid } from "../characters/CharacterGrid";
import { useCharacters } from "../characters/characters";
import { OpenDemo } from "../demo/Demo";
import { ImportWarnings } from "../imports/ImportNotes";
import { FirstModel } from "../models/FirstModel";
import { useRoutes } from "../models/routes";
import { Cover } from "../shell/Cover";
import { begin } from "../story/StartStory";
import { isComposing } from "../ui/keys";
import { Loaded } from "../ui/Loaded";
import { ProblemNote } from "../ui/ProblemNote";
import { useStored } from "../ui/stored";
import { changeView, useView } from "../ui/useView";

/** All on one page, so that no step costs a click to get to. */
export function FirstRun() {
  const { isAdmin } = useRights();
  const routes = useRoutes(isAdmin);
  const characters = useCharacters();
  const { character: chosenId } = useView();
  const [name, setName] = useStored("first-name");
  const nameField = useRef<HTMLInputElement>(null);
  const beginning = useMutation({
    mutationFn: (id: string) => begin([id], { persona: { name: name.trim() } }),
    onSuccess: () => setName(""),
  });
  if (routes.isLoading || characters.isPending) return null;

  const route = routes.data?.find(({ task }) => task === "narrate");
  const chosen = characters.data?.find(({ id }) => id === chosenId);
  function choose(id: string) {
    changeView({ character: id }, { replace: true });
    if (nameField.current?.reportValidity() && !beginning.isPending) beginning.mutate(id);
  }

  return (
    <Cover>
      <div className="stack">
        <title>Welcome · Canonry</title>
        <h1>A story that remembers</h1>
        <p className="quiet">
          Play with any character, on any model. What they learn shows in the margin.
        </p>
        <OpenDemo brief />
        <Notices />
      </div>
      <ol className="steps">
        <Step number={1} title="Name yourself" isDone={name.trim() !== ""}>
          <input
            ref={nameField}
            className="input"
            dir="auto"
            aria-label="Your name in the story"
            placeholder="What characters will call you"
            required
            pattern=".*\S.*"
            // biome-ignore lint/a11y/noAutofocus: it is the first thing on the first page
            autoFocus={matchMedia("(pointer: fine)").matches}
            value={name}
            onChange={({ target }) => setName(target.value)}
            onKeyDown={({ key, nativeEvent }) =>
              key === "Enter" && !isComposing(nativeEvent) && chosen && choose(chosen.id)
            }
          />
        </Step>
        {isAdmin && (
          <Step number={2} title="Connect a model" isDone={route !== undefined}>
            <FirstModel route={route} />
          </Step>
        )}
        <Step number={isAdmin ? 3 : 2} title="Choose a character, and play">
          {chosen && !beginning.isPending && (
            <>
              <ImportWarnings id={chosen.id} />
              <button
                type="button"
                className="button primary begin"
                onClick={() => choose(chosen.id)}
              >
                <span className="one-line">
                  Begin with <bdi>{chosen.name}</bdi>
                </span>
              </button>
            </>
          )}
          <ProblemNote problem={beginning.error} />
          <Loaded query={characters}>
            {(all) => <CharacterGrid characters={all} offersDemo onChoose={choose} />}
          </Loaded>
          <p className="quiet small">
            Or <Link href="/scenarios">play a scenario</Link>: a mystery, a heist, a time loop and
            more, each with a cast and rules of its own.
          </p>
          <AddCharacter />
        </Step>
        <li>
          <p className="quiet small">
            <Link href="/stories">Library</Link> · <Link href="/settings">Settings</Link>
          </p>
        </li>
      </ol>
    </Cover>
  );
}

type StepProps = { number: number; title: string; isDone?: boolean; children: ReactNode };

function Step({ number, title, isDone, children }: StepProps) {
  return (
    <li>
      <header>
        <span className="step-number" data-done={isDone || undefined} aria-hidden>
          {isDone ? <Check /> : number}
        </span>
        <h2>{title}</h2>
      </header>
      <div className="step-body stack">{children}</div>
    </li>
  );
}
