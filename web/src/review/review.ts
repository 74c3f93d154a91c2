import { useQuery } from "@tanstack/react-query";
import { api, ask, ofMessage } from "../api/client";
import { partKey } from "../story/stories";
import { regenerate } from "../story/turns";

function readReview(storyId: string, messageId: string) {
  const params = ofMessage(storyId, messageId);
  return ask(api.GET("/api/v1/stories/{story_id}/messages/{message_id}/review", { params }));
}

export function useReplyReview(storyId: string, messageId: string) {
  return useQuery({
    queryKey: partKey(storyId, "review", messageId),
    queryFn: () => readReview(storyId, messageId),
  });
}

/** The feedback is the server's, since a finding's own words may hold a secret. */
export async function redo(storyId: string, messageId: string) {
  const { feedback } = await readReview(storyId, messageId);
  return regenerate(storyId, messageId, feedback);
}
