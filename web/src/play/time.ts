/** A skip and a loop's reset are each a message, so deleting that takes it back. */

import { api, ask, inStory } from "../api/client";
import type { Message, Skip } from "../api/types";
import { showMessage } from "../story/timeline";
import { remove } from "../timeline/changes";
import type { Done } from "../ui/acts";

const STORY = "/api/v1/stories/{story_id}";

function narrated(storyId: string, message: Message, said: string): Done {
  showMessage(storyId, message);
  return { said, undo: () => remove(storyId, message) };
}

export async function skipTime(storyId: string, body: Skip, key?: string): Promise<Done> {
  const request = { params: inStory(storyId), body, headers: { "Idempotency-Key": key } };
  return narrated(storyId, await ask(api.POST(`${STORY}/skip`, request)), "Time has passed.");
}

export async function resetLoop(storyId: string): Promise<Done> {
  const message = await ask(api.POST(`${STORY}/loop/reset`, { params: inStory(storyId) }));
  return narrated(storyId, message, "The loop begins again.");
}
