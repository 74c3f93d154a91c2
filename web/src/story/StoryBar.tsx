import { useMutation } from "@tanstack/react-query";
import { PanelRight } from "lucide-react";
import { useStatus } from "../account/status";
import { api, ask, inStory } from "../api/client";
import type { Story } from "../api/types";
import type { Panel } from "../shell/SidePanel";
import { listed } from "../ui/wording";
import { refreshStory } from "./stories";

export function useNewSession(storyId: string, onStart: () => void) {
  return useMutation({
    mutationFn: () =>
      ask(api.POST("/api/v1/stories/{story_id}/sessions", { params: inStory(storyId) })),
    onMutate: onStart,
    onSuccess: () => refreshStory(storyId),
  });
}

type Props = { story: Story; margin: Panel; onNewSession: () => void };

export function StoryBar({ story, margin, onNewSession }: Props) {
  const notices = useStatus().data?.notices ?? [];
  const needsAttention = !margin.isOpen && (story.failed_jobs > 0 || notices.length > 0);
  const cast = listed(story.cast.map(({ name }) => name));
  return (
    <>
      <h1 className="grow one-line">
        <bdi>{story.title}</bdi>
        {!story.title.includes(cast) && <bdi className="story-cast quiet small">{cast}</bdi>}
      </h1>
      <button
        type="button"
        className="button plain"
        title="Begin a new sitting. Memory carries over."
        disabled={story.last_turn?.state === "running"}
        onClick={onNewSession}
      >
        New session
      </button>
      <button
        type="button"
        className="button plain"
        aria-expanded={margin.isOpen}
        onClick={margin.toggle}
      >
        <PanelRight className="when-wide" />
        Memory
        {needsAttention && <span className="attention" role="img" aria-label="needs attention" />}
      </button>
    </>
  );
}
