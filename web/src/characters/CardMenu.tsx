import { Download, FileUp } from "lucide-react";
import { useRights } from "../account/rights";
import { api, ask, uploading } from "../api/client";
import { save } from "../api/save";
import type { Character } from "../api/types";
import { useImports } from "../imports/FileDrop";
import { changesTo } from "../library/people";
import { BOOK, ofBook, readLorebooks } from "../lore/lorebooks";
import { type Done, useActs } from "../ui/acts";
import { Menu, MenuItem } from "../ui/Menu";
import { useFilePicker } from "../ui/useFilePicker";

const CHARACTER = "/api/v1/characters/{character_id}";
const FORMATS = ["png", "json", "charx"] as const;

/** A character as a file: out, and in again. */
export function CardMenu({ character }: { character: Character }) {
  const { act } = useActs();
  const { isAdult } = useRights();
  const { setOutcomes } = useImports();
  const path = { character_id: character.id };
  const exported = (format: (typeof FORMATS)[number]) =>
    api.GET(`${CHARACTER}/export`, { params: { path, query: { format } }, parseAs: "blob" });

  /** `made` has the book that this put on the shelf, if it did. */
  async function put(file: File) {
    const shelved = await readLorebooks();
    const imported = await ask(
      api.PUT(`${CHARACTER}/card`, { params: { path }, ...uploading(file) }),
    );
    const { lorebook_id } = await ask(api.GET(CHARACTER, { params: { path } }));
    const isNew = lorebook_id && !shelved.some(({ id }) => id === lorebook_id);
    return { imported, made: isNew ? [lorebook_id] : [] };
  }

  async function replace(file: File): Promise<Done> {
    const old = new File([await ask(exported("charx"))], `${character.name}.charx`);
    const { imported, made } = await put(file);
    setOutcomes([{ file: file.name, imported }]);
    async function undo(): Promise<Done> {
      const { edit, setPortrait } = changesTo("characters", character);
      const books = {
        lorebook_id: character.lorebook_id ?? "",
        lorebook_ids: character.lorebook_ids,
      };
      // First, so that the old card's book is written to the one that it came from.
      await edit(books);
      const back = await put(old);
      await edit(books);
      for (const id of [...made, ...back.made]) await ask(api.DELETE(BOOK, { params: ofBook(id) }));
      // A card that lacks a portrait leaves the last one's in place.
      if (!character.has_portrait) await setPortrait();
      setOutcomes([]);
      return { said: "The card is as it was." };
    }
    return { said: "The card is replaced. Their stories keep their memory.", undo };
  }
  const picker = useFilePicker((file) => act(() => replace(file)));

  return (
    <>
      <Menu
        face={
          <>
            <Download /> Card
          </>
        }
      >
        {FORMATS.map((format) => (
          <MenuItem
            key={format}
            icon={<Download />}
            onClick={() => act(() => save(exported(format)))}
          >
            Export as {format.toUpperCase()}
          </MenuItem>
        ))}
        {isAdult && (
          <MenuItem icon={<FileUp />} onClick={picker.open}>
            Replace with a newer card
          </MenuItem>
        )}
      </Menu>
      {picker.input}
    </>
  );
}
