import { useMemo } from "react";
import type { Memory, Message, Story } from "../api/types";
import { quotesByMessage } from "../memory/memories";
import type { Panel } from "../shell/SidePanel";
import { useView } from "../ui/useView";
import { day } from "../ui/wording";
import { Earlier } from "./Earlier";
import { Passage } from "./Passage";
import { personIn } from "./stories";
import { TurnFailure } from "./TurnFailure";
import { type Timeline, useSessions } from "./timeline";
import { useReplyText } from "./turns";
import { useJump } from "./useJump";

type Props = { story: Story; timeline: Timeline; memories?: Memory[]; margin: Panel };

export function Transcript({ story, timeline, memories, margin }: Props) {
  const { messages } = timeline;
  const newest = messages.at(-1);
  const view = useView();
  const quotes = useMemo(() => quotesByMessage(memories ?? []), [memories]);
  const session = useSessions(story.id).data?.at(-1);
  const streamed = useReplyText(story.id, story.last_turn);
  useJump(timeline, memories !== undefined, margin);

  // The story and its messages are fetched apart, so either may be ahead. A turn is drawn until
  // its reply is among the messages, which leaves neither a gap nor a double.
  const turn = story.last_turn?.message_id === newest?.id ? story.last_turn : null;

  const speaker = (id: string, before?: Pick<Message, "speaker_id">) => ({
    person: personIn(story, id),
    isPlayer: id === story.persona.id,
    named: before?.speaker_id !== id,
  });

  // Keyed by parent, so that a finished reply takes over the element that it was streamed into.
  const passages = messages.flatMap((message, index) => {
    const before = messages[index - 1];
    const opensSession = before && before.session !== message.session;
    const isShown = view.message === message.id;
    return [
      opensSession && (
        <SessionBreak key={message.session} number={message.session} at={message.at} />
      ),
      <Passage
        key={`after ${message.parent_id}`}
        {...speaker(message.speaker_id, opensSession ? undefined : before)}
        text={message.text}
        message={message}
        quotes={quotes.get(message.id)}
        lit={isShown ? (view.memory ?? "whole") : undefined}
      />,
    ];
  });
  if (turn && (!turn.failure || turn.failure.partial_text)) {
    passages.push(
      <Passage
        key={`after ${turn.message_id}`}
        {...speaker(turn.speaker_id, newest)}
        text={turn.failure?.partial_text ?? streamed}
        writing={!turn.failure}
      />,
    );
  }

  return (
    <>
      <Earlier story={story} timeline={timeline} />
      {passages}
      {turn?.failure && (
        <TurnFailure key={turn.id} storyId={story.id} turn={turn} failure={turn.failure} />
      )}
      {session && newest && session.number > newest.session && <SessionBreak {...session} />}
      <p className="unseen" role="status">
        {turn?.state === "running" && `${personIn(story, turn.speaker_id).name} is writing`}
      </p>
    </>
  );
}

function SessionBreak({ number, at }: { number: number; at: string }) {
  return (
    <h2 className="session-break caps quiet">
      Session {number} · {day(at)}
    </h2>
  );
}
