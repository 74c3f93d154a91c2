/** A story's world, and what the player can do to it. Each act gives the way to undo it. */

import { useQuery } from "@tanstack/react-query";
import { api, ask, inStory } from "../api/client";
import type { Story, WorldEdit, WorldSecret } from "../api/types";
import { undoing } from "../story/acts";
import { useLooking } from "../story/looking";
import { partKey } from "../story/stories";
import type { Done } from "../ui/acts";

const STORY = "/api/v1/stories/{story_id}";

const EDITED = {
  set: "is changed.",
  remove: "is removed.",
  lock: "is locked. Only you can change it.",
  unlock: "is unlocked.",
};

export function useWorld(story: Story, spoilers = false) {
  const query = { ...useLooking(), spoilers };
  return useQuery({
    queryKey: partKey(story.id, "world", query),
    queryFn: () => ask(api.GET(`${STORY}/world`, { params: { ...inStory(story.id), query } })),
    enabled: Boolean(story.scenario),
  });
}

export async function editWorld(storyId: string, name: string, body: WorldEdit): Promise<Done> {
  const call = api.POST(`${STORY}/world/edits`, { params: inStory(storyId), body });
  const { action_id } = await ask(call);
  return { said: `“${name}” ${EDITED[body.edit ?? "set"]}`, undo: undoing(storyId, action_id) };
}

export async function joinCast(storyId: string, name: string): Promise<Done> {
  const call = api.POST(`${STORY}/world/cast`, { params: inStory(storyId), body: { name } });
  return { said: `${name} joined the cast.`, undo: undoing(storyId, (await ask(call)).action_id) };
}

function ofSecret(storyId: string, { id }: WorldSecret) {
  return { path: { story_id: storyId, secret_id: id } };
}

export async function accuse(storyId: string, about: WorldSecret, text: string): Promise<Done> {
  const request = { params: ofSecret(storyId, about), body: { text } };
  const { secret, action_id } = await ask(api.POST(`${STORY}/secrets/{secret_id}/accuse`, request));
  const isRight = secret.entry.text === "revealed";
  return {
    said: isRight ? `You are right: ${text}.` : `Wrong: it is not ${text}.`,
    undo: undoing(storyId, action_id),
  };
}

export async function reveal(storyId: string, secret: WorldSecret): Promise<Done> {
  const params = ofSecret(storyId, secret);
  const { action_id } = await ask(api.POST(`${STORY}/secrets/{secret_id}/reveal`, { params }));
  return {
    said: "It is out, and canon for those who are here.",
    undo: undoing(storyId, action_id),
  };
}
