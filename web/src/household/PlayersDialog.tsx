import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { useRights } from "../account/rights";
import { api, ask, askAll, inStory } from "../api/client";
import type { Player, Story } from "../api/types";
import { ViewDialog } from "../ui/Dialog";
import { Loaded } from "../ui/Loaded";
import { ProblemNote } from "../ui/ProblemNote";
import { changeView } from "../ui/useView";

const PLAYERS = "/api/v1/stories/{story_id}/players";
const CHECKING_POLL_MS = 1_500;

export function PlayersDialog({ story }: { story: Story }) {
  const { isAdmin } = useRights();
  const players = useQuery({
    queryKey: ["players", story.id],
    queryFn: () => askAll((query) => api.GET(PLAYERS, { params: { ...inStory(story.id), query } })),
    refetchInterval: ({ state: { data } }) =>
      data?.some(({ state }) => state === "being_checked") ? CHECKING_POLL_MS : false,
    gcTime: 0,
  });
  const toggle = useMutation({
    async mutationFn({ id, state }: Player) {
      const params = { path: { story_id: story.id, user_id: id } };
      const path = `${PLAYERS}/{user_id}` as const;
      await ask<unknown>(
        state === "unassigned" ? api.PUT(path, { params }) : api.DELETE(path, { params }),
      );
    },
    onSettled: () => players.refetch(),
  });

  return (
    <ViewDialog title="Who plays it">
      <p className="quiet small">
        Those whom you choose can read the whole story, and play as <bdi>{story.persona.name}</bdi>.
        It then keeps within the strictest rating cap among you.
      </p>
      <Loaded query={players}>
        {(all) =>
          all.length === 0 ? (
            <p className="quiet">
              Nobody else has an account yet.{" "}
              {isAdmin && <Link href="/household">Add someone to the household</Link>}
            </p>
          ) : (
            <ul className="ruled">
              {all.map((player) => (
                <li key={player.id} aria-label={player.name}>
                  <label className="check">
                    <input
                      type="checkbox"
                      checked={player.state !== "unassigned"}
                      onChange={() => toggle.isPending || toggle.mutate(player)}
                    />
                    <bdi>{player.name}</bdi>
                    {player.rating_cap !== "Unrated" && (
                      <span className="quiet">· up to {player.rating_cap}</span>
                    )}
                  </label>
                  <State player={player} />
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <ProblemNote title="That was not done." problem={toggle.error} />
    </ViewDialog>
  );
}

function State({ player: { state, trouble } }: { player: Player }) {
  if (state === "refused") {
    const erase = trouble?.message_id;
    return (
      <ProblemNote title="It stays closed to them." problem={{ message: trouble?.detail ?? "" }}>
        {erase && (
          <button
            type="button"
            className="button"
            onClick={() => changeView({ dialog: undefined, erase })}
          >
            Show the message
          </button>
        )}
      </ProblemNote>
    );
  }
  if (state !== "being_checked") return null;
  return (
    <p className="quiet small" role="status">
      It opens for them once a model has checked the story so far. {trouble?.detail}
    </p>
  );
}
