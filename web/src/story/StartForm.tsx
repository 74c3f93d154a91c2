import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { Problem } from "../api/problem";
import type { NewStory } from "../api/types";
import { useCharacters } from "../characters/characters";
import { BookPicker } from "../lore/BookPicker";
import { WHO_YOU_ARE } from "../personas/PersonasPage";
import { usePersonas } from "../personas/personas";
import { Field, SelectField, TextField } from "../ui/Field";
import { Form, type Read } from "../ui/Form";
import { ProblemNote } from "../ui/ProblemNote";
import { readStored } from "../ui/stored";
import { useKeptFields } from "../ui/useKeptFields";
import { useStories } from "./stories";

type Props = {
  /** The id of the character who is there anyway, or another name to keep what is typed under. */
  name: string;
  title: string;
  fresh?: boolean;
  /** Nobody is in the story unless the player brings them. */
  needsCompany?: boolean;
  onStart: (company: string[], rest: Partial<NewStory>) => Promise<void>;
  /** Other buttons. */
  children?: ReactNode;
};

/** Who the player is in a new story, and whom and what they bring to it. */
export function StartForm({ name, title, fresh, needsCompany, onStart, children }: Props) {
  const personas = usePersonas().data;
  const lastId = useStories().data?.find(({ demo }) => !demo)?.persona.id;
  const others = useCharacters().data?.filter(({ id }) => id !== name) ?? [];
  const [chosen, setChosen] = useState<string>();
  const [lorebook_ids, setLorebookIds] = useState<string[]>([]);
  const personaId = chosen ?? personas?.find(({ id }) => id === lastId)?.id ?? "";
  const firstName = personas?.length ? "" : readStored("first-name").trim();
  const kept = useKeptFields(`start:${name}`);
  const start = useMutation({
    onSuccess: kept.clear,
    mutationFn: async (read: Read) => {
      const persona = { name: read("name") || firstName, description: read("description") };
      const company = others.map(({ id }) => id).filter((id) => read(`with ${id}`));
      if (needsCompany && company.length === 0) {
        throw new Problem("no_cast", "This scenario brings no cast. Choose someone to play with.");
      }
      const player = personaId ? { persona_id: personaId } : { persona };
      await onStart(company, { title: read("title"), lorebook_ids, ...player });
    },
  });
  if (!personas) return null;

  const company = others.length > 0 && (
    <fieldset className="choices">
      <legend>{needsCompany ? "Play with" : "Also there from the start"}</legend>
      <div className="row">
        {others.map(({ id, name }) => (
          <label key={id} className="button">
            <input type="checkbox" name={`with ${id}`} />
            <bdi className="one-line">{name}</bdi>
          </label>
        ))}
      </div>
    </fieldset>
  );

  return (
    <Form className="stack tight" onSubmit={start.mutate}>
      {personas.length > 0 && (
        <SelectField
          label="Play as"
          value={personaId}
          onChange={({ target }) => setChosen(target.value)}
        >
          {personas.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
          <option value="">Someone new</option>
        </SelectField>
      )}
      {!personaId && (
        <Field
          label="Your name in this story"
          {...kept.field("name")}
          placeholder={firstName}
          required={!firstName}
        />
      )}
      {needsCompany &&
        (company || (
          <p className="quiet small">
            It needs someone to play with, so <Link href="/characters">add a character</Link> first.
          </p>
        ))}
      <details>
        <summary>Title, company and more</summary>
        <div className="stack">
          {!personaId && <TextField {...WHO_YOU_ARE} {...kept.field("description")} />}
          <Field label="Title" {...kept.field("title")} placeholder={title} />
          <BookPicker
            hint="For this story, beside those that its characters and your persona bring."
            ids={lorebook_ids}
            onChange={setLorebookIds}
          />
          {!needsCompany && company}
        </div>
      </details>
      <ProblemNote problem={start.error} />
      <div className="row">
        <button
          type="submit"
          className={fresh ? "button" : "button primary"}
          disabled={start.isPending}
        >
          {fresh ? "Fresh story" : "Begin the story"}
        </button>
        {children}
      </div>
    </Form>
  );
}
