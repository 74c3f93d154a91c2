"""Which events a change to the timeline becomes."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta

from msgspec import UNSET, Struct
from msgspec.structs import replace

from canonry_domain.limits import Limits
from canonry_domain.log.event import Anchor, Event, Recorded
from canonry_domain.log.record import Placed
from canonry_domain.memory.typos import attached_again
from canonry_domain.problems import Conflict, Invalid, TooLarge
from canonry_domain.recall.chunks import sentences_around
from canonry_domain.recall.terms import terms
from canonry_domain.revisions import require_current
from canonry_domain.stories.story import NARRATOR_ID, StorySettings
from canonry_domain.timeline.dice import Roll
from canonry_domain.timeline.events import (
    Generated,
    MessageDeleted,
    MessageEdited,
    MessageRestored,
    MessageWritten,
    SessionStarted,
)
from canonry_domain.timeline.message import Message
from canonry_domain.timeline.moment import Moment

IDLE_GAP = timedelta(hours=6)
YEARS = range(2, 9999)


class Line(Struct, frozen=True, kw_only=True):
    """A message as someone asks to add it. No `speaker_id` means the player."""

    text: str
    speaker_id: str | None = None
    audience: Sequence[str] | None = None
    aside: bool = False
    via: str | None = None
    roll: Roll | None = None

    @property
    def written(self) -> str:
        return _marked(self.text) if self.aside else self.text

    def as_played(self, settings: StorySettings) -> "Line":
        """A storyteller stands outside the story, so all that they say is an aside."""
        return replace(self, aside=True) if settings.play == "storyteller" else self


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
    now: Moment, line: Line, *, message_id: str, at: datetime, new_id: Callable[[], str]
) -> list[Event]:
    now.story.require_no_turn()
    if at.year not in YEARS:
        raise Invalid("invalid_time", f"`at` must be in the years {YEARS[0]} to {YEARS[-1]}.")
    at = at.astimezone(UTC)
    speaker_id = line.speaker_id or now.story.persona.id
    if speaker_id not in (now.story.persona.id, NARRATOR_ID):
        now.company.member(speaker_id, "speaker_id")
    if speaker_id == now.story.persona.id and not line.roll:
        line = line.as_played(now.story.settings)
    sessions = session_if_idle(now, at, new_id)
    session = now.session.number + len(sessions)
    written = MessageWritten(
        message_id=message_id,
        parent_id=now.head_id,
        depth=now.depth + 1,
        session=session,
        cut=now.next_cut(session),
        speaker_id=speaker_id,
        witnesses=now.stamp(speaker_id, line.audience),
        whisper=line.audience is not None,
        at=at,
        aside=line.aside or line.roll is not None,
        via=line.via or UNSET,
        roll=line.roll,
        text=line.written,
    )
    return [*sessions, written]


def add_alternative(
    before: Moment, other: Message, text: str, *, message_id: str, at: datetime
) -> Event:
    """`before` is the story as of `other`'s parent. It is heard as a regeneration would be."""
    before.story.require_no_turn()
    _require_no_roll(other)
    return MessageWritten(
        message_id=message_id,
        parent_id=before.head_id,
        depth=before.depth + 1,
        session=before.session.number,
        cut=before.next_cut(before.session.number),
        speaker_id=other.speaker_id,
        witnesses=other.witnesses if other.whisper else before.stamp(other.speaker_id),
        whisper=other.whisper,
        at=at,
        greeting=other.greeting,
        aside=other.aside,
        via=other.via or UNSET,
        text=_marked(text) if other.aside else text,
    )


def edit_message(
    message: Message,
    text: str,
    derived: Sequence[Placed[Recorded]],
    *,
    expected_revision: int | None = None,
    generated: Generated | None = None,
) -> list[Event]:
    """What came from sentences that are still there carries over, so a typo costs nothing."""
    message.require_unerased()
    require_current("message", message.revision, expected_revision)
    if text == message.text:
        return []
    _require_no_roll(message)
    text = _marked(text) if message.aside else text
    spared = set(sentences_around(text, text))
    removed = set(terms(message.text)).difference(terms(text))

    def still_holds(event: Recorded) -> bool:
        quoted = sentences_around(event.quote, message.text)
        return spared.issuperset(quoted) and removed.isdisjoint(terms(event.gist))

    carried = tuple(
        each.record.id
        for each in derived
        # Continuing only adds, even where it finishes a sentence that was cut short.
        if each.record.revision == message.revision and (generated or still_holds(each.event))
    )
    dropped = (
        each.event
        for each in derived
        if each.record.revision == message.revision
        and not (each.record.undone or each.record.id in carried)
    )
    edited = MessageEdited(message_id=message.id, carried=carried, generated=generated, text=text)
    return [edited, *attached_again(dropped, message, text)]


def set_deleted(message: Message, *, deleted: bool) -> list[Event]:
    if message.deleted == deleted:
        return []
    message.require_unerased()
    return [(MessageDeleted if deleted else MessageRestored)(message_id=message.id)]


def start_session(now: Moment, session_id: str, at: datetime) -> list[Event]:
    now.story.require_no_turn()
    return [] if session_is_unused(now) else [_next_session(now, session_id, at, fresh=True)]


def session_is_unused(now: Moment) -> bool:
    """Asking twice with nothing said in between leaves one session, not an empty one."""
    return now.session.fresh and now.session.position == now.depth


def session_if_idle(now: Moment, at: datetime, new_id: Callable[[], str]) -> list[SessionStarted]:
    idle = now.head and now.depth > now.session.position and at - now.head.at >= IDLE_GAP
    return [_next_session(now, new_id(), at, fresh=False)] if idle else []


def _marked(aside: str) -> str:
    """With the mark that models know an aside by."""
    return aside if aside.startswith("(OOC:") and aside.endswith(")") else f"(OOC: {aside})"


def _require_no_roll(message: Message) -> None:
    if message.roll:
        raise Conflict("roll_is_final", "A roll cannot be rewritten. Delete it, or roll again.")


def _next_session(now: Moment, session_id: str, at: datetime, *, fresh: bool) -> SessionStarted:
    anchor = Anchor(now.head_id, now.depth, now.stamp(now.story.persona.id))
    number = now.session.number + 1
    return SessionStarted(record_id=session_id, anchor=anchor, number=number, at=at, fresh=fresh)
