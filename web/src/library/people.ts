/** What characters and personas have in common. */

import { api, ask, uploading } from "../api/client";
import type { Character, Persona } from "../api/types";
import type { Done } from "../ui/acts";

export type Kind = "characters" | "personas";
export type Edits = Partial<Omit<Character, "id">>;

const CHARACTER = "/api/v1/characters/{character_id}";
const PERSONA = "/api/v1/personas/{persona_id}";

function routesOf(kind: Kind, id: string) {
  const ofCharacter = { params: { path: { character_id: id } } };
  const ofPersona = { params: { path: { persona_id: id } } };
  if (kind === "characters") {
    return {
      edit: (body: Edits) => ask(api.PATCH(CHARACTER, { ...ofCharacter, body })),
      remove: () => ask(api.DELETE(CHARACTER, ofCharacter)),
      restore: () => ask(api.POST(`${CHARACTER}/restore`, ofCharacter)),
      draw: (file: File) =>
        ask(api.PUT(`${CHARACTER}/portrait`, { ...ofCharacter, ...uploading(file) })),
      undraw: () => ask(api.DELETE(`${CHARACTER}/portrait`, ofCharacter)),
    };
  }
  return {
    edit: (body: Edits) => ask(api.PATCH(PERSONA, { ...ofPersona, body })),
    remove: () => ask(api.DELETE(PERSONA, ofPersona)),
    restore: () => ask(api.POST(`${PERSONA}/restore`, ofPersona)),
    draw: (file: File) => ask(api.PUT(`${PERSONA}/portrait`, { ...ofPersona, ...uploading(file) })),
    undraw: () => ask(api.DELETE(`${PERSONA}/portrait`, ofPersona)),
  };
}

export function changesTo(kind: Kind, { id, name, has_portrait }: Persona) {
  const routes = routesOf(kind, id);

  async function restore(): Promise<Done> {
    await routes.restore();
    return { said: `${name} is back.` };
  }
  async function remove(): Promise<Done> {
    await routes.remove();
    return { said: `${name} is deleted. Their stories go on.`, undo: restore };
  }
  async function redraw(
    change: () => Promise<unknown>,
    said = "The portrait is changed.",
  ): Promise<Done> {
    const address = `/api/v1/${kind}/${id}/portrait`;
    const old = has_portrait && (await (await fetch(address, { cache: "no-store" })).blob());
    await change();
    const undo = async () =>
      void (await (old ? routes.draw(new File([old], name)) : routes.undraw()));
    return { said, undo };
  }
  /** With no file, initials stand for them. */
  function setPortrait(file?: File): Promise<Done> {
    return file
      ? redraw(() => routes.draw(file))
      : redraw(routes.undraw, "The portrait is removed.");
  }
  return { edit: routes.edit, remove, restore, redraw, setPortrait };
}
