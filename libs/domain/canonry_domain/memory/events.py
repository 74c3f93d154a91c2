from msgspec import Struct

from canonry_domain.log.event import Event
from canonry_domain.memory.claim import Claim
from canonry_domain.memory.memory import Audience, Mode, Stance, Tier
from canonry_domain.memory.proposal import Proposal, Refusal


class Extractor(Struct, frozen=True):
    model: str
    prompt_version: int


class MemoryWritten(Event, frozen=True, kw_only=True):
    """The player stated a memory in their own words."""

    type = "memory.written"

    memory_id: str
    tier: Tier
    anchor_id: str | None
    visible_to: Audience | None
    text: str


class EvidenceText(Struct, frozen=True, kw_only=True):
    claim: Claim | None
    wording: str
    quote: str


class EvidenceRecorded(Event, frozen=True, kw_only=True):
    """Its one source bears on a memory. It carries the whole claim, so it stands on its own."""

    type = "evidence.recorded"

    evidence_id: str
    memory_id: str
    stance: Stance
    mode: Mode
    extractor: Extractor | None
    """None when the player attached it."""
    text: EvidenceText


class ProposalRefused(Event, frozen=True, kw_only=True):
    type = "proposal.refused"

    reason: Refusal
    extractor: Extractor
    text: Proposal


class ExchangeExtracted(Event, frozen=True, kw_only=True):
    """Its sources have been read by a model, even if nothing came of it."""

    type = "exchange.extracted"

    extractor: Extractor
    accepted: int
    refused: int
