from typing import Literal

from msgspec import Struct

from canonry_domain.context.manifest import Part
from canonry_domain.extraction.events import Extractor
from canonry_domain.log.event import Recorded

BriefKind = Literal[
    "aim", "intent", "boundary", "beat", "fact", "for_the_player", "relationship", "change"
]
FindingKind = Literal[
    "continuity", "passive", "leak", "unsupported", "too_fast", "for_the_player", "repetition"
]


def reviews_of(message_id: str | None) -> str:
    return f"reviews of {message_id}"


class Citation(Struct, frozen=True):
    part: Part
    id: str | None


class BriefItem(Struct, frozen=True):
    kind: BriefKind
    who: str
    text: str
    sources: tuple[Citation, ...]


class ReplyFinding(Struct, frozen=True):
    kind: FindingKind
    quote: str
    reason: str
    by: Literal["code", "model"]


class AboutReply(Recorded, frozen=True, kw_only=True):
    extractor: Extractor
    dropped: int = 0
    """How many of the model's items had no real citation or quote."""
    failure: str | None = None
    """The code of what went wrong with the model's call."""

    @property
    def about(self) -> str:
        return reviews_of(self.message_id)


class ReplyPlanned(AboutReply, frozen=True, kw_only=True):
    type = "reply.planned"

    stalled: bool = False
    text: tuple[BriefItem, ...]

    @property
    def cited(self) -> set[str]:
        return {source.id for item in self.text for source in item.sources if source.id}


class ReplyChecked(AboutReply, frozen=True, kw_only=True):
    type = "reply.checked"

    kept: int = 0
    """Which of the drafts became the reply. Of the others, only these findings are left."""
    text: tuple[tuple[ReplyFinding, ...], ...]

    @property
    def findings(self) -> tuple[ReplyFinding, ...]:
        return self.text[self.kept] if self.kept < len(self.text) else ()
