import { Page } from "../shell/Page";
import { CharacterPicker } from "./CharacterPicker";

export function CharactersPage() {
  return (
    <Page title="New story">
      <div className="stack">
        <h1>Who is this story with?</h1>
        <CharacterPicker />
      </div>
    </Page>
  );
}
