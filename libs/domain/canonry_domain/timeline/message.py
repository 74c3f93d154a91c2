from collections.abc import Mapping
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from canonry_domain.chapters.cuts import Cut
from canonry_domain.log.event import Source
from canonry_domain.problems import Conflict
from canonry_domain.timeline.dice import Roll

Finish = Literal["complete", "length", "stopped"]


class Seen(Struct, frozen=True):
    """What was in the prompt for a reply."""

    from_depth: int
    """The transcript, or the chapters before it, ran from here to the reply."""
    ids: tuple[str, ...]
    """The messages recalled, and the memories that were given as true."""
    revision: int = 1
    before: "Seen | None" = None
    """For a reply that was continued: what had been seen before that `revision`."""

    def continued(self, more: "Seen", revision: int) -> "Seen":
        ids = tuple(dict.fromkeys((*self.ids, *more.ids)))
        return Seen(min(self.from_depth, more.from_depth), ids, revision, self)

    def at(self, revision: int) -> "Seen":
        return self.before.at(revision) if self.before and revision < self.revision else self


class MessageState(Struct, frozen=True, kw_only=True):
    """All of a message that derived things depend on."""

    id: str
    born: int
    """The log version that wrote it. Along any path it only grows."""
    depth: int
    """Its place on its path, from 1."""
    on_path: bool
    deleted: bool = False
    revision: int = 1
    changes: tuple[tuple[int, int], ...] = ()
    """For each edit, deletion and restoration: its log version, and the revision shown or 0."""
    session: int
    speaker_id: str
    witnesses: tuple[str, ...]
    whisper: bool
    at: datetime
    seen: Seen | None

    @property
    def source(self) -> Source:
        return Source(self.id, self.revision)

    @property
    def live(self) -> bool:
        return self.on_path and not self.deleted

    def revision_at(self, version: int) -> int:
        """What a prompt built at that log version showed of it. 0 is nothing."""
        shown = [revision for changed, revision in self.changes if changed < version]
        return shown[-1] if shown else 1


class Message(MessageState, frozen=True, kw_only=True):
    version: int
    """The log version that last changed what recall needs of it."""
    parent_id: str | None
    left_at: int = 0
    """The log version at which it last left the path. The latest to leave was played last."""
    cut: Cut
    greeting: bool
    hidden: bool
    """It is left out of the transcript, and of nothing else."""
    imported: bool
    aside: bool
    """It is said out of character, or is a roll. Nothing is learned from it, or retold."""
    via: str | None
    """The plugin or tool server whose command wrote it."""
    roll: Roll | None
    finish: Finish | None
    """How a model's reply ended. None for a message that no model wrote."""
    generated_at: int | None
    """The log version of the event that holds its manifest."""
    extracted: int = 0
    """The newest revision that a model has read."""
    text: str
    past_texts: tuple[str, ...] = ()
    skill_ids: tuple[str, ...] = ()
    """The skills and traits that were in its prompt."""
    untouched: int = 0
    """The last revision that a model wrote before the player edited it, if they did."""
    scored: bool = False
    """Whether a model has read that one."""
    erased: bool = False
    """It is deleted for good, and has no text at any revision."""

    def require_unerased(self) -> None:
        if self.erased:
            raise Conflict("message_erased", "This message was erased, which cannot be undone.")

    def byline(self, names: Mapping[str, str]) -> str:
        """The name that a reader sees over it."""
        return self.via or names[self.speaker_id]

    def shares_byline(self, other: "Message") -> bool:
        return (self.speaker_id, self.via) == (other.speaker_id, other.via)

    @property
    def scorable_ids(self) -> tuple[str, ...]:
        """The skills that this revision can show: none, once the words are the player's."""
        return self.skill_ids if self.revision == self.untouched else ()

    def at_revision(self, revision: int) -> "Message":
        """With the text that it had then."""
        return replace(self, revision=revision, text=(*self.past_texts, self.text)[revision - 1])


class Spoken(Struct, frozen=True):
    """All that a transcript needs of a message."""

    id: str
    depth: int
    speaker_id: str
    text: str
