/** What the player can do to a message. */

import { navigate } from "wouter/use-browser-location";
import { cache } from "../api/cache";
import { api, ask, inStory, ofMessage } from "../api/client";
import type { Message, Story } from "../api/types";
import type { Act } from "../story/acts";
import { STORIES_KEY } from "../story/stories";
import { showMessage } from "../story/timeline";
import { regenerate } from "../story/turns";

const MESSAGE = "/api/v1/stories/{story_id}/messages/{message_id}";

/** A step through a message's alternatives. Past a reply's last one, another is written. */
export function swiping(story: Story, message: Message, step: 1 | -1): Act | undefined {
  const next = message.alternatives[message.alternatives.indexOf(message.id) + step];
  if (next) {
    return async (): Promise<undefined> => {
      await ask(api.POST(`${MESSAGE}/select`, { params: ofMessage(story.id, next) }));
    };
  }
  if (step < 0 || message.speaker_id === story.persona.id) return undefined;
  return () => regenerate(story.id, message.id);
}

export async function edit(storyId: string, id: string, body: { text: string; revision: number }) {
  showMessage(storyId, await ask(api.PATCH(MESSAGE, { params: ofMessage(storyId, id), body })));
}

export async function remove(storyId: string, message: Message): Promise<undefined> {
  await ask(api.DELETE(MESSAGE, { params: ofMessage(storyId, message.id) }));
  showMessage(storyId, { ...message, deleted: true });
}

export async function restore(storyId: string, { id }: Message): Promise<undefined> {
  const params = ofMessage(storyId, id);
  showMessage(storyId, await ask(api.POST(`${MESSAGE}/restore`, { params })));
}

export async function fork(storyId: string, { id }: Message): Promise<undefined> {
  const request = { params: inStory(storyId), body: { message_id: id } };
  const forked = await ask(api.POST("/api/v1/stories/{story_id}/fork", request));
  cache.invalidateQueries({ queryKey: STORIES_KEY });
  navigate(`/stories/${forked.id}`);
}
