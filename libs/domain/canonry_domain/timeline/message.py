from datetime import datetime
from typing import Literal

from msgspec import Struct

from canonry_domain.log.event import Source

Finish = Literal["complete", "length", "stopped"]


class Message(Struct, frozen=True, kw_only=True):
    id: str
    version: int
    """The log version that last changed this row."""
    parent_id: str | None
    depth: int
    """Its place on the path, from 1."""
    session: int
    speaker_id: str
    witnesses: tuple[str, ...]
    at: datetime
    revision: int
    finish: Finish | None
    """How a model's reply ended. None for a message that no turn generated."""
    text: str

    @property
    def source(self) -> Source:
        return Source(self.id, self.revision)


class Session(Struct, frozen=True, kw_only=True):
    id: str
    number: int
    anchor_id: str | None
    """The last message before it."""
    at: datetime
