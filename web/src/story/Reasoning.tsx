import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useParams } from "wouter";
import { api, ask, ofMessage } from "../api/client";
import type { Message } from "../api/types";
import { ProblemNote } from "../ui/ProblemNote";
import { useLooking } from "./looking";

type Props = { message?: Message; streamed?: string; isThinking: boolean };

/** What the model thought. A stored reply's is fetched only once it is unfolded. */
export function Reasoning({ message, streamed, isThinking }: Props) {
  const { id: storyId = "" } = useParams();
  const [isOpen, setOpen] = useState(false);
  const stored = useQuery({
    enabled: isOpen && message !== undefined,
    queryKey: ["reasoning", storyId, message?.id, message?.revision],
    queryFn: () => {
      const params = ofMessage(storyId, message?.id ?? "");
      return ask(api.GET("/api/v1/stories/{story_id}/messages/{message_id}/reasoning", { params }));
    },
    gcTime: 0,
  });
  // It can give away what its writer knew and the viewer does not.
  if (useLooking().viewpoint) return null;
  return (
    <details className="reasoning" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{isThinking ? "Thinking…" : "Reasoning"}</summary>
      {isOpen && <p dir="auto">{(stored.data?.text ?? streamed)?.trim()}</p>}
      <ProblemNote problem={stored.error} />
    </details>
  );
}
