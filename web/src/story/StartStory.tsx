import { useMutation } from "@tanstack/react-query";
import { navigate } from "wouter/use-browser-location";
import { cache } from "../api/cache";
import { api, ask } from "../api/client";
import type { Story } from "../api/types";
import type { Person } from "../characters/Avatar";
import { Field, TextField } from "../ui/Field";
import { Form, type Read } from "../ui/Form";
import { ProblemNote } from "../ui/ProblemNote";
import { STORIES_KEY, storyKey } from "./stories";

type Props = { character: Person; stories: Story[]; fresh?: boolean; autoFocus?: boolean };

export function StartStory({ character, stories, fresh, autoFocus }: Props) {
  const lastPersona = stories[0]?.persona;
  const title = unusedTitle(character.name, stories);
  const start = useMutation({
    mutationFn: (read: Read) => {
      const persona = { name: read("name"), description: read("description") };
      const body = { title: read("title") || title, character_ids: [character.id], persona };
      return ask(api.POST("/api/v1/stories", { body }));
    },
    onSuccess: (story) => {
      cache.setQueryData(storyKey(story.id), story);
      navigate(`/stories/${story.id}`);
      cache.setQueryData(STORIES_KEY, [story, ...stories]);
    },
  });

  return (
    <Form className="stack tight" onSubmit={start.mutate}>
      <Field
        label="Your name in this story"
        name="name"
        required
        autoFocus={autoFocus}
        defaultValue={lastPersona?.name}
      />
      <details>
        <summary>Describe yourself, or title the story</summary>
        <div className="stack">
          <TextField
            label="Who you are"
            hint="What anyone in the story would know or notice about you."
            name="description"
            defaultValue={lastPersona?.description}
          />
          <Field label="Title" name="title" placeholder={title} />
        </div>
      </details>
      <ProblemNote problem={start.error} />
      <div>
        <button
          type="submit"
          className={fresh ? "button" : "button primary"}
          disabled={start.isPending}
        >
          {fresh ? "Fresh story" : "Begin the story"}
        </button>
      </div>
    </Form>
  );
}

function unusedTitle(name: string, stories: Story[]): string {
  const taken = new Set(stories.map(({ title }) => title));
  let title = name;
  for (let number = 2; taken.has(title); number++) title = `${name} (${number})`;
  return title;
}
