import type { Story } from "../api/types";

export type Way = NonNullable<Story["settings"]["play"]>;

export const WAYS: Record<Way, { name: string; means: string }> = {
  actions: { name: "Write actions", means: "You write what you say and try." },
  choices: {
    name: "Pick choices",
    means: "After each reply a model offers a few. You can still write your own.",
  },
  storyteller: {
    name: "Storyteller",
    means: "You direct from outside. Directions are followed, and never remembered as fact.",
  },
};

export function isDirecting(story: Story): boolean {
  return story.settings.play === "storyteller";
}

/** A direction is stored as an aside, whose brackets are for the model. */
export function directionIn(aside: string): string {
  return aside.replace(/^\(OOC: (.*)\)$/s, "$1");
}
