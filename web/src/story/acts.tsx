/** Do it, say so, and offer Undo. Each part of the page reports its own acts where they happen. */

import { useMutation } from "@tanstack/react-query";
import { X } from "lucide-react";
import { createContext, type ReactNode, use, useMemo } from "react";
import { api, ask } from "../api/client";
import { ProblemNote } from "../ui/ProblemNote";
import { refreshStory, useOpenStory } from "./stories";

export type Act = () => Promise<Done | undefined>;
export type Done = { said: string; undo?: Act; next?: { label: string; act: Act } };

type Acts = { act: (act: Act) => void; clear: () => void; isActing: boolean };

const ActsHere = createContext<Acts>({ act() {}, clear() {}, isActing: false });
const LastAct = createContext<{ done?: Done; error: Error | null }>({ error: null });

export function Acting({ children }: { children: ReactNode }) {
  const { id } = useOpenStory();
  const { mutate, reset, isPending, data, error } = useMutation({
    mutationFn: (act: Act) => act(),
    onSettled: () => refreshStory(id),
  });
  const acts = useMemo(
    () => ({ act: (act: Act) => mutate(act), clear: reset, isActing: isPending }),
    [mutate, reset, isPending],
  );
  return (
    <ActsHere value={acts}>
      <LastAct value={{ done: data, error }}>{children}</LastAct>
    </ActsHere>
  );
}

export function useActs(): Acts {
  return use(ActsHere);
}

export function undoing(storyId: string, actionId: string | undefined): Act | undefined {
  if (!actionId) return undefined;
  const params = { path: { story_id: storyId, action_id: actionId } };
  return async () => {
    await ask(api.POST("/api/v1/stories/{story_id}/actions/{action_id}/undo", { params }));
    return { said: "Undone." };
  };
}

/** What came of the last act. It stays until the next, so Undo is never a race. */
export function Outcome() {
  const { act, clear } = useActs();
  const { done, error } = use(LastAct);
  if (error) {
    return (
      <ProblemNote title="That was not done." problem={error}>
        <button type="button" className="button plain" onClick={clear}>
          Dismiss
        </button>
      </ProblemNote>
    );
  }
  if (!done) return null;
  const offers = [done.next, done.undo && { label: "Undo", act: done.undo }];
  return (
    <div className="offer" role="status">
      <p className="grow">{done.said}</p>
      {offers.map(
        (offer) =>
          offer && (
            <button
              key={offer.label}
              type="button"
              className="button plain"
              onClick={() => act(offer.act)}
            >
              {offer.label}
            </button>
          ),
      )}
      <button type="button" className="button plain" aria-label="Dismiss" onClick={clear}>
        <X />
      </button>
    </div>
  );
}
