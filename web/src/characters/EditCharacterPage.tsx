import { Fragment } from "react";
import { navigate } from "wouter/use-browser-location";
import { PersonForm } from "../library/PersonForm";
import type { Edits } from "../library/people";
import { BookPicker } from "../lore/BookPicker";
import { useLorebooks } from "../lore/lorebooks";
import { ROLES } from "../lore/words";
import { Page } from "../shell/Page";
import { Field, NumberField, OneOfField, SelectField, TextField } from "../ui/Field";
import { Loaded } from "../ui/Loaded";
import type { Editing } from "../ui/useKeptEdits";
import { useCharacter } from "./characters";
import { Greetings } from "./Greetings";
import { OPENING, WHO_THEY_ARE } from "./WriteCharacter";

const USUAL_DEPTH = 4;
const ADVANCED = [
  ["examples", "Examples of their voice", "Sent while there is room. Begin each with <START>."],
  ["system_prompt", "Main instruction", "Replaces Canonry’s own. {{original}} stands for that."],
  ["depth_prompt", "Reminder", "Goes a few messages before the end of the prompt."],
  ["post_history_instructions", "Last instruction", "Goes after everything else."],
  ["creator_notes", "Creator’s notes", "For people. The model never reads them."],
] as const;

export default function EditCharacterPage({ id }: { id: string }) {
  const character = useCharacter(id);
  const close = () => navigate(`/characters/${id}`, { replace: true });
  return (
    <Page title="Edit a character">
      <Loaded query={character} wayOut={{ href: "/characters", label: "Back to your characters" }}>
        {(person) => (
          <div className="stack">
            <div className="stack tight">
              <h1 className="few-lines">
                Edit <bdi>{person.name}</bdi>
              </h1>
              <p className="quiet">
                Their stories keep their memory, and follow from the next reply.
              </p>
            </div>
            <PersonForm kind="characters" person={person} onClose={close}>
              {(editing) => <Fields {...editing} />}
            </PersonForm>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Fields(editing: Editing<Edits>) {
  const { now, set, field } = editing;
  return (
    <>
      <div className="fields">
        <Field label="Name" required {...field("name")} />
        <Field label="Nickname" placeholder="None" {...field("nickname")} />
      </div>
      <TextField {...WHO_THEY_ARE} rows={8} {...field("description")} />
      <TextField label="Personality" rows={2} {...field("personality")} />
      <TextField label="Scenario" rows={2} {...field("scenario")} />
      <TextField {...OPENING} rows={5} {...field("first_message")} />
      <Greetings
        label="Or it opens this way"
        first={2}
        more="opening"
        greetings={now.alternate_greetings ?? []}
        onChange={(alternate_greetings) => set({ alternate_greetings })}
      />
      <div>
        <details className="fold">
          <summary>Lorebooks</summary>
          <Books {...editing} />
        </details>
        <details className="fold">
          <summary>Openings for a group</summary>
          <div className="stack">
            <p className="quiet small">Offered only in a story that begins with company.</p>
            <Greetings
              label="With company it opens this way"
              first={1}
              more="group opening"
              greetings={now.group_greetings ?? []}
              onChange={(group_greetings) => set({ group_greetings })}
            />
          </div>
        </details>
        <details className="fold">
          <summary>Examples and instructions</summary>
          <Instructions {...editing} />
        </details>
      </div>
    </>
  );
}

function Books({ now, set }: Editing<Edits>) {
  const books = useLorebooks().data ?? [];
  const ownId = now.lorebook_id ?? "";
  return (
    <div className="stack">
      {(books.length > 0 || ownId) && (
        <SelectField
          label="Part of the card"
          hint="This one is exported with them."
          value={ownId}
          onChange={({ target }) => set({ lorebook_id: target.value })}
        >
          <option value="">None</option>
          {ownId && !books.some(({ id }) => id === ownId) && (
            <option value={ownId}>A deleted lorebook</option>
          )}
          {books.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </SelectField>
      )}
      <BookPicker
        label="Other lorebooks"
        hint="All are played in every story of theirs."
        except={ownId}
        ids={now.lorebook_ids}
        onChange={(lorebook_ids) => set({ lorebook_ids })}
      />
    </div>
  );
}

function Instructions({ now, set, field }: Editing<Edits>) {
  return (
    <div className="stack">
      {ADVANCED.map(([name, label, hint]) => (
        <Fragment key={name}>
          <TextField label={label} hint={hint} placeholder="None" {...field(name)} />
          {name === "depth_prompt" && now.depth_prompt && (
            <div className="fields">
              <NumberField
                label="Its depth"
                hint={`How many messages follow it. Default:\u00a0${USUAL_DEPTH}.`}
                max={9_999}
                placeholder={String(USUAL_DEPTH)}
                value={now.depth_prompt_depth}
                onChange={(depth) => set({ depth_prompt_depth: depth ?? USUAL_DEPTH })}
              />
              <OneOfField
                label="Sent as"
                options={ROLES}
                value={now.depth_prompt_role ?? "system"}
                onChange={(depth_prompt_role) => set({ depth_prompt_role })}
              />
            </div>
          )}
        </Fragment>
      ))}
    </div>
  );
}
