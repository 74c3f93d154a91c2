from datetime import datetime
from typing import Generic, TypeVar

from msgspec import Struct

from canonry_domain.log.event import Recorded
from canonry_domain.timeline.message import MessageState

E_co = TypeVar("E_co", bound=Recorded, covariant=True)


class Record(Struct, frozen=True, kw_only=True):
    """Where a `Recorded` event stands. The event itself is read from the log by `version`."""

    id: str
    version: int
    type: str
    about: str
    message_id: str | None
    revision: int | None
    """The newest revision of its source that it holds for. None for the player's acts."""
    position: int
    undone: bool = False

    @classmethod
    def of(cls, event: Recorded, version: int) -> "Record":
        source, anchor = next(iter(event.sources), None), event.anchor
        return cls(
            id=event.record_id,
            version=version,
            type=event.type,
            about=event.about,
            message_id=source.message_id if source else anchor.message_id if anchor else None,
            revision=source.revision if source else None,
            position=anchor.position if anchor else 0,
        )


class Placed(Struct, Generic[E_co], frozen=True):
    """A record with its event, and the present state of its source or anchor."""

    record: Record
    event: E_co
    at: datetime
    message: MessageState | None

    @property
    def source(self) -> MessageState | None:
        return self.message if self.record.revision else None

    @property
    def position(self) -> tuple[int, bool]:
        """For sorting into timeline order, where the player's act follows what it repairs."""
        return (self.source.depth, False) if self.source else (self.record.position, True)
