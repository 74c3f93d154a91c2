from collections.abc import Collection, Container
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from canonry_domain.chapters.cuts import Cut, cut_after
from canonry_domain.company.company import Company
from canonry_domain.log.event import Anchor, Recorded
from canonry_domain.log.record import Placed
from canonry_domain.stories.story import NARRATOR_ID, Story
from canonry_domain.timeline.events import SessionStarted
from canonry_domain.timeline.message import Message

E = TypeVar("E", bound=Recorded)

# An act is in every fork made from its anchor on, so a long run of replies is not stepped over.
MAX_TRAILING_REPLIES = 3
TAIL_MESSAGES = 64


class Moment(Struct, frozen=True, kw_only=True):
    """Where a story stands at the end of a path. Decisions about the timeline start from it."""

    story: Story
    head: Message | None
    session: SessionStarted
    company: Company
    cut_tokens: int
    tail: tuple[Message, ...] = ()
    """The last messages, deleted or not, newest first. They are read only for `anchor`."""

    @property
    def head_id(self) -> str | None:
        return self.head.id if self.head else None

    @property
    def depth(self) -> int:
        return self.head.depth if self.head else 0

    def next_cut(self, session: int) -> Cut:
        return cut_after(self.head, session, self.cut_tokens)

    def stamp(self, speaker_id: str, audience: Collection[str] | None = None) -> tuple[str, ...]:
        """Those present and the narrator, or a whisper's audience; and speaker and persona."""
        if audience is None:
            hearers = {*self.company.present, NARRATOR_ID}
        else:
            hearers = {self.story.person(person_id, "audience") for person_id in audience}
        return tuple(sorted({*hearers, speaker_id, self.story.persona.id}))

    def with_all_present(self) -> "Moment":
        """For a message that the whole cast witnesses."""
        cast = self.company.cast
        return replace(self, company=Company(cast, tuple(member.id for member in cast)))

    def anchor(self) -> Anchor:
        """Before the trailing replies, so that a repair outlives regenerating any of them."""
        assert self.tail or not self.head, "Only a moment that was read for an act has its tail."
        persona_id, message_id, replies = self.story.persona.id, self.head_id, 0
        trailing: list[str] = []
        for message in self.tail:
            if not message.deleted:
                if message.speaker_id == persona_id or replies == MAX_TRAILING_REPLIES:
                    break
                replies += 1
            trailing.insert(0, message.id)
            message_id = message.parent_id
        return Anchor(message_id, self.depth, self.stamp(persona_id), tuple(trailing))


def on_this_path(placed: Placed[E], on_path: Container[str]) -> Placed[E]:
    """On a path that parts from an act's trailing messages, it reaches only the first new one.

    Otherwise it would outrank, and a grant would tell, messages that were written after it.
    """
    if not (anchor := placed.event.anchor) or not anchor.trailing:
        return placed
    depth = placed.message.depth if placed.message else 0
    reach = depth + sum(id_ in on_path for id_ in anchor.trailing) + 1
    return replace(placed, record=replace(placed.record, position=min(anchor.position, reach)))
