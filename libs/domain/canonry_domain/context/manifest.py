from typing import Literal

from msgspec import Struct

Part = Literal[
    "instructions",
    "scenario",
    "card",
    "persona",
    "limit",
    "trait",
    "self_model",
    "examples",
    "lore",
    "note",
    "chapter",
    "transcript",
    "notice",
    "world",
    "scene",
    "thread",
    "relationship",
    "canon",
    "heuristic",
    "past",
    "recalled",
    "recalled_chapter",
    "skill",
    "preference",
    "tools",
    "plugin",
]

# Stored manifests are known by these words.
NOT_WRITTEN = "its chapter is not written yet"
FRONT_ENDS_OWN = "the front end's own prompt"


class Item(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One source of a prompt. It holds no story text, so it can stay in the log for good."""

    part: Part
    id: str | None = None
    first_id: str | None = None
    last_id: str | None = None
    """With `first_id`, the messages that a chapter, a gap or the transcript runs over."""
    lorebook_id: str | None = None
    name: str | None = None
    """A plugin's, or a lore entry's, or else its first keys."""
    revision: int | None = None
    tokens: int
    reason: str


class Manifest(Struct, frozen=True, kw_only=True):
    budget_tokens: int
    used_tokens: int
    story_tokens: int = 0
    """The size of the whole transcript that the writer knows, had it all been sent."""
    token_scale: float = 1.0
    """Every size here is an estimate from the text's length, times this."""
    taken: tuple[Item, ...]
    dropped: tuple[Item, ...]
    lorebooks: dict[str, int] = {}
    """The revision of each book that was attached, by id. A deleted one has 0."""

    @property
    def has_gaps(self) -> bool:
        return any(item.reason == NOT_WRITTEN for item in self.dropped)

    @property
    def is_a_front_ends(self) -> bool:
        return any(item.reason == FRONT_ENDS_OWN for item in self.taken)
