from typing import Literal

from msgspec import Struct

Part = Literal[
    "instructions",
    "card",
    "persona",
    "transcript",
    "scene",
    "thread",
    "canon",
    "heuristic",
    "past",
    "recalled",
]


class Item(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One source of a prompt. It holds no story text, so it can stay in the log for good."""

    part: Part
    id: str | None = None
    last_id: str | None = None
    """For the transcript, which is listed as a range from `id`."""
    revision: int | None = None
    tokens: int
    reason: str


class Manifest(Struct, frozen=True, kw_only=True):
    budget_tokens: int
    used_tokens: int
    taken: tuple[Item, ...]
    dropped: tuple[Item, ...]
