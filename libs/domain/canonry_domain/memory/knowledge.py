"""A memory as one person knows it."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from canonry_domain.memory.memory import Audience, Memory, Tier, Witnessed


class Known(Struct, frozen=True, kw_only=True):
    id: str
    version: int
    text: str
    tier: Tier
    status: Literal["true"] = "true"
    pinned: bool
    visible_to: Audience
    evidence: tuple[Witnessed, ...]
    """Only the pieces that this person witnessed, in timeline order."""


def includes(audience: Audience, person_id: str) -> bool:
    return audience == "everyone" or person_id in audience


def known_to(viewpoint: str, memory: Memory, evidence: Sequence[Witnessed]) -> Known | None:
    """None unless they witnessed evidence for it or the player said that they know it."""
    audience = memory.visible_to or tuple(
        sorted({person for piece in evidence for person in piece.witnesses})
    )
    if not includes(audience, viewpoint):
        return None
    witnessed = sorted(
        (piece for piece in evidence if viewpoint in piece.witnesses),
        key=lambda piece: (piece.depth, piece.version),
    )
    return Known(
        id=memory.id,
        version=memory.version,
        text=memory.text or witnessed[0].wording,
        tier=memory.tier,
        pinned=memory.pinned,
        visible_to=audience,
        evidence=tuple(witnessed),
    )
