import { useRef, useState } from "react";
import { Loaded } from "../ui/Loaded";
import { Avatar } from "./Avatar";
import { useImports } from "./CardDrop";
import { chooseCharacter, useCharacters } from "./characters";
import { ImportProblems } from "./ImportNotes";
import { WriteCharacter } from "./WriteCharacter";

/** The three ways to a character: a card, writing one, or one who is known already. */
export function CharacterPicker() {
  const characters = useCharacters();
  const { importCards, busy } = useImports();
  const [writing, setWriting] = useState(false);
  const picker = useRef<HTMLInputElement>(null);

  // A card dropped while the form is open takes over, so that its outcome can be seen.
  if (writing && busy) setWriting(false);
  if (writing) return <WriteCharacter onCancel={() => setWriting(false)} />;
  return (
    <div className="stack">
      <div className="drop-zone">
        <p className="quiet" role="status">
          {busy ? "Reading the card…" : "Drop a character card anywhere, as PNG or JSON."}
        </p>
        <div className="row">
          <button
            type="button"
            className="button primary"
            disabled={busy}
            onClick={() => picker.current?.click()}
          >
            Choose a file
          </button>
          <button type="button" className="button" onClick={() => setWriting(true)}>
            Write a character
          </button>
        </div>
        <input
          ref={picker}
          type="file"
          accept=".png,.json,image/png,application/json"
          multiple
          hidden
          onChange={({ target }) => {
            importCards([...(target.files ?? [])]);
            // Or picking the same file again, once it is mended, would not count as a change.
            target.value = "";
          }}
        />
      </div>
      <ImportProblems />
      <Loaded query={characters}>
        {(all) =>
          all.length > 0 && (
            <ul className="character-grid" aria-label="Your characters">
              {all.map((character) => (
                <li key={character.id}>
                  <button type="button" onClick={() => chooseCharacter(character.id)}>
                    <Avatar person={character} size="medium" />
                    <bdi className="grow few-lines">{character.name}</bdi>
                  </button>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </div>
  );
}
