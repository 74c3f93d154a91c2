import type { Lorebook } from "../api/types";
import { EditForm } from "../ui/EditForm";
import { Check, Field, NumberField, TextField } from "../ui/Field";
import { closeView } from "../ui/useView";
import { editBook } from "./lorebooks";

export function BookSettings({ book }: { book: Lorebook }) {
  const { name, description, by_meaning, recursive, scan_depth, token_budget } = book;
  return (
    <EditForm
      name={`lorebook:${book.id}`}
      saved={{ name, description, by_meaning, recursive, scan_depth, token_budget }}
      onSave={(edits) => editBook(book, edits)}
      onClose={() => closeView("leaf")}
    >
      {({ now, set, field }) => (
        <>
          <Field label="Name" required {...field("name")} />
          <TextField
            label="Description"
            hint="For people. The model never reads it."
            rows={2}
            {...field("description")}
          />
          <Check
            label="Find entries by meaning too"
            hint="A line about the same thing fires an entry, though it has none of its keys. An entry with a pattern or secondary keys fires by key alone."
            checked={now.by_meaning}
            onChange={(by_meaning) => set({ by_meaning })}
          />
          <Check
            label="Entries can fire each other"
            hint="A key in the text of one that has fired counts as said."
            checked={now.recursive !== false}
            onChange={(recursive) => set({ recursive })}
          />
          <div className="fields">
            <NumberField
              label="Scan depth"
              hint="How many of the newest messages are searched for keys."
              placeholder="The story’s"
              value={now.scan_depth}
              onChange={(scan_depth) => set({ scan_depth })}
            />
            <NumberField
              label="Budget, in tokens"
              hint="The most that this book may take of a story’s room for lore."
              placeholder="The story’s"
              value={now.token_budget}
              onChange={(token_budget) => set({ token_budget })}
            />
          </div>
        </>
      )}
    </EditForm>
  );
}
