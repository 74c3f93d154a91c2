"""What a turn is asked to write, and which events its reply becomes."""

from collections.abc import Sequence
from datetime import datetime

import regex
from msgspec.structs import replace

from canonry_domain.company.responder import choose_responder
from canonry_domain.log.event import Event, Recorded
from canonry_domain.log.record import Placed
from canonry_domain.problems import Conflict, Invalid
from canonry_domain.recall.terms import UNSPACED
from canonry_domain.stories.story import NARRATOR_ID, Story
from canonry_domain.timeline.decide import Line, edit_message
from canonry_domain.timeline.events import Generated, MessageWritten
from canonry_domain.timeline.message import Message
from canonry_domain.timeline.moment import Moment
from canonry_domain.timeline.turn import Task, Turn

_JOINS_DIRECTLY = regex.compile(rf"[,.;:!?…)\]”’。、]|{UNSPACED}", regex.VERSION1)


def answer(
    now: Moment, line: Line, message_id: str, requested: str | None, last_id: str | None
) -> Task:
    """A reply to a whisper has the whisper's audience."""
    witnesses = now.stamp(now.story.persona.id, line.audience)
    return Task(
        kind="reply",
        after_id=message_id,
        message_id=message_id,
        speaker_id=choose_responder(now, requested, witnesses, line.text, last_id),
        witnesses=witnesses,
        whisper=line.audience is not None,
    )


def go_on(now: Moment, last: Message | None, requested: str | None, last_id: str | None) -> Task:
    """With no new line from the player. If their `last` is still unanswered, this answers it."""
    now.story.require_no_turn()
    waiting = last if last and last.speaker_id == now.story.persona.id else None
    whisper = bool(last and last.whisper and (waiting or _heard(now, last, requested)))
    witnesses = last.witnesses if last and whisper else now.stamp(now.story.persona.id)
    return Task(
        kind="reply",
        after_id=now.head_id,
        speaker_id=choose_responder(
            now, requested, witnesses, waiting.text if waiting else "", last_id
        ),
        witnesses=witnesses,
        whisper=whisper,
    )


def regenerate(before: Moment, reply: Message, requested: str | None) -> Task:
    """`before` is the story as of the reply's parent, with any repairs anchored there."""
    _require_reply(before.story, reply)
    speaker_id = requested or reply.speaker_id
    witnesses = reply.witnesses if reply.whisper else before.stamp(speaker_id)
    if speaker_id != reply.speaker_id:  # Its own speaker was there, even if it was their farewell.
        choose_responder(before, speaker_id, witnesses, "", None)
    return Task(
        kind="regenerate",
        after_id=reply.parent_id,
        target_id=reply.id,
        speaker_id=speaker_id,
        witnesses=witnesses,
        whisper=reply.whisper,
    )


def continue_reply(story: Story, reply: Message) -> Task:
    _require_reply(story, reply)
    if not reply.live:
        raise Conflict("not_on_timeline", "Select or restore this message before continuing it.")
    return Task(
        kind="continue",
        after_id=reply.id,
        target_id=reply.id,
        speaker_id=reply.speaker_id,
        witnesses=reply.witnesses,
        whisper=reply.whisper,
    )


def can_retry(story: Story, turn: Turn) -> bool:
    in_place = turn.task.kind != "reply" or turn.task.after_id == story.head_id
    return turn.state == "failed" and turn.id == story.last_turn_id and in_place


def retry(before: Moment, task: Task, target: Message | None) -> Task:
    """`before` is as of `task.after_id`. Who is there may have changed since the task failed."""
    if target and task.kind == "continue":
        return continue_reply(before.story, target)
    witnesses = task.witnesses if task.whisper else before.stamp(task.speaker_id)
    if not target or task.speaker_id != target.speaker_id:
        choose_responder(before, task.speaker_id, witnesses, "", None)
    return replace(task, witnesses=witnesses)


def write_reply(
    before: Moment, task: Task, text: str, generated: Generated, *, message_id: str, at: datetime
) -> Event:
    return MessageWritten(
        message_id=message_id,
        parent_id=before.head_id,
        depth=before.depth + 1,
        session=before.session.number,
        cut=before.next_cut(before.session.number),
        speaker_id=task.speaker_id,
        witnesses=task.witnesses,
        whisper=task.whisper,
        at=at,
        generated=generated,
        text=text,
    )


def extend_reply(
    reply: Message, more: str, generated: Generated, derived: Sequence[Placed[Recorded]]
) -> list[Event]:
    gap = "" if _JOINS_DIRECTLY.match(more) or reply.text[-1].isspace() else " "
    return edit_message(reply, reply.text + gap + more, derived, generated=generated)


def _heard(now: Moment, whisper: Message, requested: str | None) -> bool:
    """Whether whoever goes on heard a character's whisper. One who did not is not answering it."""
    able = {*now.company.present, *([NARRATOR_ID] if now.story.settings.narrator else [])}
    return not ({requested} if requested else able).isdisjoint(whisper.witnesses)


def _require_reply(story: Story, message: Message) -> None:
    story.require_no_turn()
    if message.speaker_id == story.persona.id:
        raise Invalid("not_a_reply", "This is the player's own message. Edit it instead.")
