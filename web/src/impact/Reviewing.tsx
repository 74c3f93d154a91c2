/** A change is made at once, unless something settled would go with it. Then the player is asked. */

import { createContext, type ReactNode, use, useState } from "react";
import { api, ask, inStory } from "../api/client";
import type { components } from "../api/schema";
import type { Impact } from "../api/types";
import { useOpenStory } from "../story/stories";
import type { Act, Done } from "../ui/acts";
import { ImpactDialog } from "./ImpactDialog";

export type Change = components["schemas"]["PlannedChange"];

/** Makes the change in this story, or in a fork of it. */
export type Make = (storyId: string) => Promise<Done | undefined>;

/** `run` is the asker's, so that what comes of the change is told where it was asked for. */
export type Review = { change: Change; impact: Impact; make: Make; run: (act: Act) => void };

const Show = createContext<(review: Review) => void>(() => {});

export function Reviewing({ children }: { children: ReactNode }) {
  const [review, setReview] = useState<Review>();
  return (
    <Show value={setReview}>
      {children}
      {review && <ImpactDialog {...review} onClose={() => setReview(undefined)} />}
    </Show>
  );
}

export function useReview() {
  const { id } = useOpenStory();
  const show = use(Show);
  return (change: Change, make: Make, run: Review["run"]) =>
    run(async () => {
      const request = { params: inStory(id), body: change };
      const impact = await ask(api.POST("/api/v1/stories/{story_id}/impact", request));
      if (impact.risk.level !== "high") return make(id);
      show({ change, impact, make, run });
    });
}
