import { Fragment, type ReactNode, useMemo } from "react";
import type { Memory, Story, Turn } from "../api/types";
import { Recap } from "../chapters/Recap";
import { quotesByMessage } from "../memory/memories";
import { usePicturesByMessage } from "../pictures/pictures";
import { isDirecting } from "../play/ways";
import { waitIn } from "../review/words";
import { useSessions } from "../sessions/sessions";
import type { Panel } from "../shell/SidePanel";
import { Deleted } from "../timeline/MessageFooter";
import { useEdits } from "../timeline/useEdits";
import { useView } from "../ui/useView";
import { count, day } from "../ui/wording";
import { Earlier } from "./Earlier";
import { Later } from "./Later";
import { useIsLooking } from "./looking";
import { Passage } from "./Passage";
import { bylineIn, othersNamed, personIn } from "./stories";
import { TurnFailure, useDismissedTurn } from "./TurnFailure";
import type { Line, Timeline } from "./timeline";
import { continued, useIsSlowToStart, useStreamed } from "./turns";
import { useJump } from "./useJump";

type Props = { story: Story; timeline: Timeline; memories?: Memory[]; margin: Panel };

export function Transcript({ story, timeline, memories, margin }: Props) {
  const view = useView();
  const isLooking = useIsLooking();
  const messages = timeline.messages.filter(({ deleted }) => !(deleted && isLooking));
  const newest = messages.at(-1);
  const quotes = useMemo(() => quotesByMessage(memories ?? []), [memories]);
  const sessions = useSessions(story.id, view.until, messages[0]?.session).data ?? [];
  const { text: streamed, reasoning, stage } = useStreamed(story.id, story.last_turn);
  const pictures = usePicturesByMessage(story);
  const edits = useEdits(story.id);
  useJump(timeline, memories !== undefined, margin);

  const [dismissed] = useDismissedTurn(story.id);
  const turn =
    isLooking || dismissed === story.last_turn?.id ? null : turnToDraw(story.last_turn, timeline);
  const isSlow = useIsSlowToStart(turn, streamed !== "" || reasoning !== "");
  const slowStart = isSlow ? "Waiting for the model to begin" : undefined;
  const waitingOn =
    turn?.state === "running" ? (waitIn(stage, streamed !== "") ?? slowStart) : undefined;
  const failure = turn?.failure && (
    <TurnFailure key={turn.id} storyId={story.id} turn={turn} failure={turn.failure} />
  );

  const isDirection = ({ aside, via }: Line) => aside && !via && isDirecting(story);
  const speaker = (id: string, before?: Line, via: string | null = null) => ({
    person: bylineIn(story, id, via),
    isPlayer: id === story.persona.id,
    named:
      before?.speaker_id !== id ||
      before.via !== via ||
      before.deleted ||
      before.missed === true ||
      before.whisper ||
      before.hidden ||
      before.roll !== null ||
      isDirection(before),
  });
  const heardBy = ({ whisper, witnesses, speaker_id }: Line) =>
    whisper ? othersNamed(story, witnesses, speaker_id) : undefined;

  function passage(message: Line, before?: Line) {
    const rewriting = turn?.target_id === message.id && !turn.failure ? turn : undefined;
    const replacing = rewriting?.kind === "regenerate";
    const text = replacing ? streamed : continued(message.text, rewriting ? streamed : "");
    // Keyed by parent, so that a finished reply takes over the element that it was streamed into.
    return (
      <Passage
        key={`after ${message.parent_id}`}
        {...speaker(rewriting?.speaker_id ?? message.speaker_id, before, message.via)}
        text={text}
        isDirection={isDirection(message)}
        reasoning={rewriting || message.id === story.last_turn?.reply_id ? reasoning : undefined}
        heardBy={heardBy(message)}
        message={rewriting ? undefined : message}
        writing={rewriting?.kind}
        waitingOn={rewriting && waitingOn}
        editing={!isLooking && message.id in edits}
        quotes={rewriting ? undefined : quotes.get(message.id)}
        pictures={replacing ? undefined : pictures.get(message.id)}
        lit={view.message === message.id ? (view.memory ?? "whole") : undefined}
      />
    );
  }

  function sessionBreak(number: number, at: string) {
    // A recap is told as the player knows the story, so a character is not shown it.
    const session = view.as ? undefined : sessions.find((each) => each.number === number);
    return (
      <Fragment key={number}>
        <h2 className="session-break caps quiet">
          <span className="one-line">
            <bdi>{session?.title || `Session ${number}`}</bdi> · {day(at)}
          </span>
        </h2>
        {session?.fresh && <Recap story={story} session={session} />}
      </Fragment>
    );
  }

  const found = isLooking || !newest || newest.deleted ? 0 : newest.findings.length;
  const parts: ReactNode[] = [];
  let missed = 0;
  for (const [index, message] of messages.entries()) {
    const before = messages[index - 1];
    const isTarget = turn?.target_id === message.id;
    const opensSession = before && before.session !== message.session;
    missed = message.missed ? missed + 1 : 0;
    if (message.missed) {
      if (messages[index + 1]?.missed) continue;
      parts.push(
        <p key={message.id} className="missed session-break quiet small">
          <span className="one-line">
            {count(missed, "message")} <bdi>{personIn(story, view.as ?? "").name}</bdi> did not hear
          </span>
        </p>,
      );
      continue;
    }
    if (opensSession) parts.push(sessionBreak(message.session, message.at));
    if (message.deleted && !(isTarget && !failure))
      parts.push(<Deleted key={message.id} message={message} />);
    else parts.push(passage(message, opensSession ? undefined : before));
    if (isTarget) parts.push(failure);
  }
  const latest = sessions[0];
  const isUnused = !view.until && latest && newest && latest.number > newest.session;
  if (isUnused) parts.push(sessionBreak(latest.number, latest.at));
  if (turn?.kind === "reply") {
    const whisper = newest?.whisper && newest.speaker_id === story.persona.id ? newest : undefined;
    if (!turn.failure || turn.failure.partial_text) {
      parts.push(
        <Passage
          key={`after ${newest?.id ?? null}`}
          {...speaker(turn.speaker_id, isUnused ? undefined : newest)}
          text={turn.failure?.partial_text ?? streamed}
          reasoning={reasoning}
          heardBy={whisper && heardBy({ ...whisper, speaker_id: turn.speaker_id })}
          writing={turn.failure ? undefined : "reply"}
          waitingOn={waitingOn}
        />,
      );
    }
    parts.push(failure);
  }

  return (
    <>
      <Earlier story={story} timeline={timeline} />
      {parts}
      <Later />
      <p className="unseen" role="status">
        {turn?.state === "running"
          ? (waitingOn ?? `${personIn(story, turn.speaker_id).name} is writing`)
          : found > 0 && `The last reply has ${count(found, "finding")}`}
      </p>
    </>
  );
}

/**
 * The story and its messages are fetched apart. A turn is drawn until its reply is among the
 * messages, which leaves neither a gap nor a double.
 */
function turnToDraw(turn: Turn | null, { messages, settledTurn }: Timeline): Turn | null {
  if (!turn || (turn.state === "done" && turn.id === settledTurn)) return null;
  if (turn.kind !== "reply") return turn;
  const newestId = messages.at(-1)?.id;
  const isDue = turn.message_id ? turn.message_id === newestId : turn.reply_id !== newestId;
  return isDue ? turn : null;
}
