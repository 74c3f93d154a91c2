import { lazy, type ReactNode, Suspense, useState } from "react";
import { useRights } from "../account/rights";
import type { Persona } from "../api/types";
import { Avatar } from "../characters/Avatar";
import { useActs } from "../ui/acts";
import { EditForm } from "../ui/EditForm";
import { useFilePicker } from "../ui/useFilePicker";
import type { Editing } from "../ui/useKeptEdits";
import { refreshLibrary } from "./library";
import { changesTo, type Edits, type Kind } from "./people";

const NewPortrait = lazy(() => import("../pictures/NewPortrait"));

type Props = {
  kind: Kind;
  person: Persona & Edits;
  onClose: () => void;
  children: (editing: Editing<Edits>) => ReactNode;
};

/** Edits a character or a persona. What is typed outlives a reload, and a change elsewhere. */
export function PersonForm({ kind, person, onClose, children }: Props) {
  const { isAdult } = useRights();
  // Once a newer text has been shown, saving replaces it knowingly.
  const save = (edits: Edits) =>
    changesTo(kind, person)
      .edit({ ...edits, revision: person.revision })
      .finally(refreshLibrary);
  return (
    <EditForm<Edits> name={`person:${person.id}`} saved={person} onSave={save} onClose={onClose}>
      {(editing) => (
        <>
          {(isAdult || kind === "characters") && <Portrait kind={kind} person={person} />}
          {children(editing)}
        </>
      )}
    </EditForm>
  );
}

function Portrait({ kind, person }: { kind: Kind; person: Persona }) {
  const { act } = useActs();
  const { isAdult } = useRights();
  const [isSitting, setIsSitting] = useState(false);
  const { setPortrait } = changesTo(kind, person);
  const picker = useFilePicker((file) => act(() => setPortrait(file)), {
    accept: "image/png,image/jpeg,image/webp,image/gif",
  });
  return (
    <div className="portrait-heading">
      <Avatar person={person} kind={kind} size={kind === "characters" ? "large" : "medium"} />
      <div className="row">
        {isAdult && (
          <button type="button" className="button" onClick={picker.open}>
            Choose a portrait
          </button>
        )}
        {kind === "characters" && (
          <button type="button" className="button" onClick={() => setIsSitting(true)}>
            Generate a portrait
          </button>
        )}
        {isAdult && person.has_portrait && (
          <button type="button" className="button plain" onClick={() => act(() => setPortrait())}>
            Use initials
          </button>
        )}
      </div>
      {isAdult && picker.input}
      <Suspense>
        {isSitting && <NewPortrait character={person} onClose={() => setIsSitting(false)} />}
      </Suspense>
    </div>
  );
}
