"""Which events a request to change the timeline becomes."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from canonry_domain.limits import Limits
from canonry_domain.log.event import Event
from canonry_domain.problems import Conflict, Invalid, TooLarge
from canonry_domain.stories.story import Story
from canonry_domain.timeline.events import MessageWritten, SessionStarted, TurnStarted
from canonry_domain.timeline.turn import Turn
from canonry_domain.timeline.witnesses import choose_responder, stamp

IDLE_GAP = timedelta(hours=6)
YEARS = range(2, 9999)


class Line(Struct, frozen=True, kw_only=True):
    """A message as someone asks to add it. No `speaker_id` means the player."""

    text: str
    speaker_id: str | None = None
    audience: Sequence[str] | None = None


def check_text(text: str, limits: Limits, field: str = "text") -> None:
    if not text.strip():
        raise Invalid("empty_text", f"`{field}` is empty. Write something first.")
    if len(text) > limits.message_chars:
        raise TooLarge(
            "message_too_long",
            f"`{field}` has {len(text):,} characters, and the limit is "
            f"{limits.name('message_chars')}. Split it, or raise the limit.",
        )


def add_message(
    story: Story, line: Line, *, message_id: str, at: datetime, new_id: Callable[[], str]
) -> list[Event]:
    _require_no_turn(story)
    if at.year not in YEARS:
        raise Invalid("invalid_time", f"`at` must be in the years {YEARS[0]} to {YEARS[-1]}.")
    at = at.astimezone(UTC)
    speaker_id = story.person(line.speaker_id or story.persona.id, "speaker_id")
    written = MessageWritten(
        message_id=message_id,
        parent_id=story.head_id,
        speaker_id=speaker_id,
        witnesses=stamp(story, speaker_id, line.audience),
        at=at,
        text=line.text,
    )
    idle = story.head_at is not None and at - story.head_at >= IDLE_GAP
    if idle and story.length > story.session_start:
        return [_next_session(story, new_id(), at, fresh=False), written]
    return [written]


def start_turn(
    story: Story,
    line: Line,
    responder_id: str | None,
    *,
    turn_id: str,
    at: datetime,
    new_id: Callable[[], str],
) -> list[Event]:
    message_id = new_id()
    events = add_message(story, line, message_id=message_id, at=at, new_id=new_id)
    witnesses = stamp(story, story.persona.id, line.audience)
    speaker_id = choose_responder(story, responder_id, witnesses)
    return [*events, TurnStarted(turn_id=turn_id, message_id=message_id, speaker_id=speaker_id)]


def retry_turn(story: Story, failed: Turn, turn_id: str) -> list[Event]:
    _require_no_turn(story)
    if failed.message_id != story.head_id:
        raise Conflict(
            "nothing_to_retry", "The story has gone on since that turn. Send a new message."
        )
    return [
        TurnStarted(turn_id=turn_id, message_id=failed.message_id, speaker_id=failed.speaker_id)
    ]


def start_session(story: Story, session_id: str, at: datetime) -> list[Event]:
    """Asking twice with nothing said in between leaves one session, not an empty one."""
    _require_no_turn(story)
    if story.length == story.window_start:
        return []
    return [_next_session(story, session_id, at, fresh=True)]


def _next_session(story: Story, session_id: str, at: datetime, *, fresh: bool) -> SessionStarted:
    return SessionStarted(session_id=session_id, anchor_id=story.head_id, at=at, fresh=fresh)


def _require_no_turn(story: Story) -> None:
    if story.open_turn_id is not None:
        raise Conflict(
            "turn_in_progress",
            "A reply is being written in this story. Wait for it or stop it, then send this again.",
        )
