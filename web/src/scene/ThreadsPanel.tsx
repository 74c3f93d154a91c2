import { useQuery } from "@tanstack/react-query";
import { api, ask, askAll, inStory } from "../api/client";
import type { Story, Thread } from "../api/types";
import { Quote } from "../memory/Quote";
import { type Done, undoing, useActs } from "../story/acts";
import { useIsLooking, useLooking } from "../story/looking";
import { partKey } from "../story/stories";
import { Loaded } from "../ui/Loaded";
import { Menu, MenuItem } from "../ui/Menu";

type State = Thread["state"];

const STATES: { state: State; name: string; meaning: string }[] = [
  { state: "due", name: "Due", meaning: "its time has come" },
  { state: "open", name: "Open", meaning: "still hanging" },
  { state: "closed", name: "Closed", meaning: "out of the prompt" },
];

async function move(storyId: string, thread: Thread, state: State): Promise<Done> {
  const params = { path: { story_id: storyId, thread_id: thread.id } };
  const call = api.PATCH("/api/v1/stories/{story_id}/threads/{thread_id}", {
    params,
    body: { state },
  });
  const step = (await ask(call)).steps.findLast(({ message_id }) => !message_id);
  return { said: `The ${thread.kind} is ${state}.`, undo: undoing(storyId, step?.id) };
}

export function ThreadsPanel({ story }: { story: Story }) {
  const looking = useLooking();
  const threads = useQuery({
    queryKey: partKey(story.id, "threads", looking),
    queryFn: () =>
      askAll((page) => {
        const params = { ...inStory(story.id), query: { ...page, ...looking } };
        return api.GET("/api/v1/stories/{story_id}/threads", { params });
      }),
  });

  return (
    <div className="scroll memory-panel stack">
      {threads.data?.length === 0 && (
        <div className="stack quiet small">
          <p className="memory-text">Nothing is hanging yet.</p>
          <p>
            Promises, debts, open questions and deeds with consequences are noted here as you play,
            and kept until they close.
          </p>
        </div>
      )}
      <Loaded query={threads}>
        {(all) =>
          STATES.map(({ state, name, meaning }) => {
            const inState = all.filter((thread) => thread.state === state);
            return (
              inState.length > 0 && (
                <section key={state} aria-label={name}>
                  <h3 className="tier-heading quiet">
                    <span className="caps">{name}:</span> {meaning}
                  </h3>
                  <ul>
                    {inState.map((thread) => (
                      <ThreadItem key={thread.id} story={story} thread={thread} />
                    ))}
                  </ul>
                </section>
              )
            );
          })
        }
      </Loaded>
    </div>
  );
}

function ThreadItem({ story, thread }: { story: Story; thread: Thread }) {
  const { act } = useActs();
  const canChange = !useIsLooking();
  return (
    <li className="thread stack tight">
      <div className="memory-head">
        <p className={thread.state === "closed" ? "memory-text quiet" : "memory-text"} dir="auto">
          <span className="caps quiet">{thread.kind}</span> {thread.text}
        </p>
        {canChange && (
          <Menu label="Change this thread">
            {STATES.map(({ state, name }) => (
              <MenuItem
                key={state}
                chosen={state === thread.state}
                onClick={() => state === thread.state || act(() => move(story.id, thread, state))}
              >
                {name}
              </MenuItem>
            ))}
          </Menu>
        )}
      </div>
      {thread.steps.map(({ id, state, message_id, quote }, index) =>
        message_id && quote ? (
          <Quote
            key={id}
            text={quote}
            messageId={message_id}
            source={index > 0 ? state : undefined}
          />
        ) : (
          <p key={id} className="memory-facts quiet">
            Marked {state} by you
          </p>
        ),
      )}
    </li>
  );
}
