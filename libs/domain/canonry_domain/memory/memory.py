from typing import Literal

from msgspec import Struct

Tier = Literal["reflex", "heuristic", "canon"]
Stance = Literal["supports", "contradicts"]
Mode = Literal["shown", "claimed", "believed", "promised"]
Audience = tuple[str, ...] | Literal["everyone"]


class Memory(Struct, frozen=True, kw_only=True):
    id: str
    version: int
    """The log version that first named it."""
    claim_key: str | None
    """Equal claims have equal keys. A memory given only as text has none."""
    tier: Tier
    pinned: bool
    text: str | None
    """The player's own wording. An inferred memory is worded by its evidence."""
    anchor_id: str | None
    visible_to: Audience | None
    """Who knows it, if the player said. Otherwise it is whoever witnessed its evidence."""


class Evidence(Struct, frozen=True, kw_only=True):
    id: str
    version: int
    memory_id: str
    message_id: str
    revision: int
    stance: Stance
    mode: Mode
    quote: str
    wording: str


class Witnessed(Evidence, frozen=True, kw_only=True):
    """Evidence with what it takes from its message."""

    depth: int
    speaker_id: str
    witnesses: tuple[str, ...]
