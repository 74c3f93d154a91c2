"""What passed the gate. Each quote is an exact span of its one message."""

from typing import Any, Generic, TypeVar

from msgspec import Struct

from canonry_domain.extraction.events import Extractor, ProposalRefused
from canonry_domain.log.event import Source
from canonry_domain.memory.claim import Claim
from canonry_domain.memory.memory import Mode
from canonry_domain.preferences.events import PreferenceKind
from canonry_domain.relationships.events import Feeling
from canonry_domain.scenarios.parts import Change
from canonry_domain.scene.item import SceneItem
from canonry_domain.skills.events import SkillKind
from canonry_domain.threads.kinds import ThreadKind, ThreadState


class Finding(Struct, frozen=True, kw_only=True):
    message_id: str
    quote: str


class Fact(Finding, frozen=True, kw_only=True):
    claim: Claim
    mode: Mode
    wording: str


class SceneChange(Finding, frozen=True, kw_only=True):
    item: SceneItem
    gone: bool = False


class ThreadStep(Finding, frozen=True, kw_only=True):
    thread_id: str | None
    """None opens a new thread."""
    kind: ThreadKind
    state: ThreadState
    text: str


class PresenceHint(Finding, frozen=True, kw_only=True):
    character_id: str
    present: bool


class Shown(Finding, frozen=True, kw_only=True):
    skill_id: str


class FeelingStep(Finding, frozen=True, kw_only=True):
    from_id: str
    to_id: str
    feeling: Feeling
    rises: bool


class Taste(Finding, frozen=True, kw_only=True):
    kind: PreferenceKind
    text: str
    aside: bool


class WorldStep(Finding, frozen=True, kw_only=True):
    change: Change


class Reset(Finding, frozen=True, kw_only=True):
    pass


class Lapse(Finding, frozen=True, kw_only=True):
    against: str
    reason: str


class Pattern(Struct, frozen=True):
    kind: SkillKind
    text: str
    quotes: tuple[Finding, ...]


Extracted = (
    Fact | SceneChange | ThreadStep | PresenceHint | Shown | FeelingStep | Taste | WorldStep | Reset
)
F = TypeVar("F")


class Refused(Struct, frozen=True):
    reason: str
    proposal: dict[str, Any]


class Findings(Struct, Generic[F], frozen=True):
    accepted: tuple[F, ...] = ()
    refused: tuple[Refused, ...] = ()

    def __add__(self, more: "Findings[F]") -> "Findings[F]":
        return Findings(self.accepted + more.accepted, self.refused + more.refused)

    def refusals(self, sources: tuple[Source, ...], extractor: Extractor) -> list[ProposalRefused]:
        return [
            ProposalRefused(sources=sources, reason=r.reason, extractor=extractor, text=r.proposal)
            for r in self.refused
        ]
