from datetime import datetime
from typing import ClassVar

from msgspec import Struct


class Source(Struct, frozen=True):
    """The message, at one revision, that something was derived from."""

    message_id: str
    revision: int


class Event(Struct, frozen=True, kw_only=True):
    """Something that happened in a story.

    All free text goes in a field named `text`, which is stored in a column of its own, so that
    it can be blanked without touching the story's structure.
    """

    type: ClassVar[str]
    schema: ClassVar[int] = 1

    sources: tuple[Source, ...] = ()


class Entry(Struct, frozen=True, kw_only=True):
    """An event as the log holds it."""

    version: int
    at: datetime
    actor: str
    correlation_id: str
    event: Event
