from typing import Any

from msgspec import Struct

from canonry_domain.log.event import Event


class Extractor(Struct, frozen=True):
    model: str
    prompt_version: int


class ProposalRefused(Event, frozen=True, kw_only=True):
    type = "proposal.refused"

    reason: str
    extractor: Extractor
    text: dict[str, Any]


class ExchangeExtracted(Event, frozen=True, kw_only=True):
    """Its sources have been read by a model, even if nothing came of it."""

    type = "exchange.extracted"

    extractor: Extractor
    accepted: int
    refused: int
