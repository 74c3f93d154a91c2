import { Page } from "../shell/Page";
import { CharacterPicker } from "./CharacterPicker";
import { ImportProblems } from "./ImportNotes";

export function CharactersPage() {
  return (
    <Page title="New story">
      <div className="stack">
        <h1>Who is this story with?</h1>
        <ImportProblems />
        <CharacterPicker />
      </div>
    </Page>
  );
}
