import { Link } from "wouter";
import type { Lorebook } from "../api/types";
import { ImportWarnings } from "../imports/ImportNotes";
import { Page } from "../shell/Page";
import { Loaded } from "../ui/Loaded";
import { changeView, useView } from "../ui/useView";
import { count } from "../ui/wording";
import { BookMenu } from "./BookMenu";
import { BookSettings } from "./BookSettings";
import { EntryDialog } from "./EntryDialog";
import { EntryList } from "./EntryList";
import { useLorebook } from "./lorebooks";
import { TestBox } from "./TestBox";
import "./lore.css";

const LEAVES = [
  [undefined, "Entries"],
  ["test", "Test a line"],
  ["settings", "Settings"],
] as const;

export default function LorebookPage({ id }: { id: string }) {
  const book = useLorebook(id);
  return (
    <Page title={book.data?.name ?? "Lorebook"}>
      <Loaded query={book} wayOut={{ href: "/lorebooks", label: "Back to your lorebooks" }}>
        {(found) => <Editor book={found} />}
      </Loaded>
    </Page>
  );
}

function Editor({ book }: { book: Lorebook }) {
  const { leaf, entry } = useView();
  return (
    <div className="stack">
      <header className="stack tight">
        <div className="shelf-row book-heading">
          <h1 className="grow few-lines" title={book.name}>
            <bdi>{book.name}</bdi>
          </h1>
          <BookMenu book={book} />
        </div>
        <p className="quiet small few-lines">
          <Link href="/lorebooks">Lorebooks</Link> ·{" "}
          {count(book.entries.length, "entry", "entries")}
          {book.deleted && " · Deleted, so no story plays it"}
          {book.description && " · "}
          <bdi>{book.description}</bdi>
        </p>
      </header>
      <ImportWarnings id={book.id} />
      <div className="tabs shelves">
        {LEAVES.map(([each, label]) => (
          <button
            key={label}
            type="button"
            aria-pressed={each === leaf}
            onClick={() => changeView({ leaf: each }, { replace: true })}
          >
            {label}
          </button>
        ))}
      </div>
      {leaf === "test" ? (
        <TestBox book={book} />
      ) : leaf === "settings" ? (
        <BookSettings book={book} />
      ) : (
        <EntryList book={book} />
      )}
      {entry && <EntryDialog key={entry} book={book} id={entry} />}
    </div>
  );
}
