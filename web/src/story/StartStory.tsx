import { api, ask, askAll } from "../api/client";
import type { NewStory } from "../api/types";
import type { Person } from "../characters/Avatar";
import { getCharacter } from "../characters/characters";
import { openStory, refreshLibrary } from "../library/library";
import { StartForm } from "./StartForm";

/** With no title, it is named after its first character. */
export async function begin(character_ids: [string, ...string[]], rest: Partial<NewStory>) {
  const title = rest.title || (await unusedTitle(character_ids[0]));
  openStory(await ask(api.POST("/api/v1/stories", { body: { ...rest, title, character_ids } })));
  refreshLibrary();
}

async function unusedTitle(character_id: string): Promise<string> {
  const [{ name }, theirs] = await Promise.all([
    getCharacter(character_id),
    askAll((page) => api.GET("/api/v1/stories", { params: { query: { ...page, character_id } } })),
  ]);
  const taken = new Set(theirs.map(({ title }) => title));
  let title = name;
  for (let number = 2; taken.has(title); number++) title = `${name} (${number})`;
  return title;
}

export function StartStory({ character, fresh }: { character: Person; fresh?: boolean }) {
  return (
    <StartForm
      name={character.id}
      title={character.name}
      fresh={fresh}
      onStart={(company, rest) => begin([character.id, ...company], rest)}
    />
  );
}
