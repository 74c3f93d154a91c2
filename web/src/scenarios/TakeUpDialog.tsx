import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ask, inStory } from "../api/client";
import type { Story } from "../api/types";
import { refreshStory } from "../story/stories";
import { ViewDialog } from "../ui/Dialog";
import { ProblemNote } from "../ui/ProblemNote";
import { closeView } from "../ui/useView";
import { listed } from "../ui/wording";
import { type Chosen, Gallery } from "./Gallery";
import { takeBundled } from "./scenarios";

/** For a story that has no world yet. It cannot be undone, so a scenario is shown first. */
export default function TakeUpDialog({ story, onDone }: { story: Story; onDone: () => void }) {
  const [chosen, setChosen] = useState<Chosen>();
  const give = useMutation({
    mutationFn: async () => {
      const body = { scenario_id: chosen && (chosen.id ?? (await takeBundled(chosen.type))) };
      const params = inStory(story.id);
      await ask(api.POST("/api/v1/stories/{story_id}/scenario", { params, body }));
      await refreshStory(story.id);
    },
    onSuccess() {
      closeView("dialog");
      onDone();
    },
  });
  return (
    <ViewDialog title="Keep a world">
      {chosen ? (
        <>
          <h3 className="scenario-title" dir="auto">
            {chosen.title}
          </h3>
          <p className="memory-text" dir="auto">
            {chosen.premise}
          </p>
          {chosen.cast.length > 0 && <p className="quiet">It brings {listed(chosen.cast)}.</p>}
        </>
      ) : (
        <p>
          From here on, a board beside the story keeps its time, places, people and factions. Or
          take up a scenario, which brings rules and secrets too.
        </p>
      )}
      <p className="quiet small">A story keeps its world for good. To try one out, fork first.</p>
      <ProblemNote problem={give.error} />
      <div className="row">
        <button
          type="button"
          className="button primary"
          onClick={() => give.isPending || give.mutate()}
        >
          {chosen ? "Take it up" : "Keep a world"}
        </button>
        {chosen && (
          <button
            type="button"
            className="button plain"
            // biome-ignore lint/a11y/noAutofocus: the button that had the focus has just gone
            autoFocus
            onClick={() => setChosen(undefined)}
          >
            Choose another
          </button>
        )}
      </div>
      {!chosen && <Gallery onChoose={setChosen} />}
    </ViewDialog>
  );
}
