import { useQuery } from "@tanstack/react-query";
import { Check, X } from "lucide-react";
import { api, ask, ofMessage } from "../api/client";
import type { Story } from "../api/types";
import { Quote, withoutMarkup } from "../memory/Quote";
import { partKey } from "../story/stories";
import { Loaded } from "../ui/Loaded";
import { REFUSALS } from "./words";

const KINDS = {
  fact: "Fact",
  scene: "Scene",
  thread: "Thread",
  presence: "Presence",
  skill: "Skill",
  feeling: "Relationship",
  preference: "Preference",
  world: "World",
  lapse: "Audit",
};

/** What a model proposed from one turn, and what the gate made of each. */
export function Proposals({ story, messageId }: { story: Story; messageId: string }) {
  const params = ofMessage(story.id, messageId);
  const proposals = useQuery({
    queryKey: partKey(story.id, "proposals", messageId),
    queryFn: () =>
      ask(api.GET("/api/v1/stories/{story_id}/messages/{message_id}/proposals", { params })),
  });
  return (
    <section className="stack tight" aria-label="Proposed for memory">
      <h3 className="caps quiet">Proposed for memory</h3>
      <Loaded query={proposals}>
        {({ items, pending }) => (
          <ul>
            {items.map(({ kind, text, quote, message_id, memory_id, refusal }, index) => (
              <li key={index} className={refusal ? "proposal quiet" : "proposal"}>
                {refusal ? <X /> : <Check />}
                <div>
                  <p className="memory-text" dir="auto">
                    {text}
                  </p>
                  {message_id ? (
                    <Quote text={quote} messageId={message_id} memoryId={memory_id ?? undefined} />
                  ) : (
                    quote && (
                      <q className="quote few-lines" dir="auto">
                        {withoutMarkup(quote)}
                      </q>
                    )
                  )}
                  <p className="quiet small">
                    {KINDS[kind]} · {refusal ? `Refused: ${REFUSALS[refusal]}` : "Accepted"}
                  </p>
                </div>
              </li>
            ))}
            {pending && <li className="quiet small">A model has yet to read this turn.</li>}
            {!pending && items.length === 0 && (
              <li className="quiet small">Nothing was proposed.</li>
            )}
          </ul>
        )}
      </Loaded>
    </section>
  );
}
