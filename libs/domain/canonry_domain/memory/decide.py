"""Which events a player's memory, or a model's answer, becomes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal

from canonry_domain.log.event import Event
from canonry_domain.memory.events import (
    EvidenceRecorded,
    EvidenceText,
    ExchangeExtracted,
    Extractor,
    MemoryWritten,
    ProposalRefused,
)
from canonry_domain.memory.gate import Fact
from canonry_domain.memory.memory import Audience, Tier
from canonry_domain.memory.proposal import Proposal, Refusal
from canonry_domain.recall.chunks import chunks
from canonry_domain.recall.terms import terms
from canonry_domain.stories.story import Story
from canonry_domain.timeline.message import Message
from canonry_domain.timeline.witnesses import stamp


def write_memory(
    story: Story,
    text: str,
    *,
    memory_id: str,
    tier: Tier,
    evidence: Sequence[Message],
    visible_to: Collection[str] | Literal["everyone"] | None,
    head: Message | None,
    new_id: Callable[[], str],
) -> list[Event]:
    audience: Audience | None
    if visible_to == "everyone":
        audience = "everyone"
    elif visible_to is not None:
        knowers = {story.person(person_id, "visible_to") for person_id in visible_to}
        audience = tuple(sorted({*knowers, story.persona.id}))
    else:
        audience = None if evidence else stamp(story, story.persona.id, None)
    # Anchored before a trailing reply, so that it outlives that reply being written again.
    anchor_id = head.parent_id if head and head.finish else story.head_id
    written = MemoryWritten(
        memory_id=memory_id, tier=tier, anchor_id=anchor_id, visible_to=audience, text=text
    )
    attached = [
        EvidenceRecorded(
            sources=(message.source,),
            evidence_id=new_id(),
            memory_id=memory_id,
            stance="supports",
            mode="claimed",
            extractor=None,
            text=EvidenceText(claim=None, wording=text, quote=_closest_passage(message, text)),
        )
        for message in evidence
    ]
    return [written, *attached]


def record_extraction(
    exchange: Sequence[Message],
    verdicts: Sequence[tuple[Proposal, Fact | Refusal]],
    *,
    extractor: Extractor,
    memory_ids: Mapping[str, str],
    new_id: Callable[[], str],
) -> list[Event]:
    """A claim that the story holds already (`memory_ids`, by claim key) only gains evidence."""
    sources = tuple(message.source for message in exchange)
    memory_ids = dict(memory_ids)
    accepted: dict[tuple[str, str], Event] = {}
    refused: list[Event] = []
    for proposal, fact in verdicts:
        if not isinstance(fact, Fact):
            refused.append(
                ProposalRefused(sources=sources, reason=fact, extractor=extractor, text=proposal)
            )
        elif (fact.claim.key, fact.message.id) not in accepted:
            accepted[fact.claim.key, fact.message.id] = EvidenceRecorded(
                sources=(fact.message.source,),
                evidence_id=new_id(),
                memory_id=memory_ids.setdefault(fact.claim.key, new_id()),
                stance="supports",
                mode=fact.mode,
                extractor=extractor,
                text=EvidenceText(claim=fact.claim, wording=fact.wording, quote=fact.quote),
            )
    extracted = ExchangeExtracted(
        sources=sources, extractor=extractor, accepted=len(accepted), refused=len(refused)
    )
    return [*accepted.values(), *refused, extracted]


def _closest_passage(message: Message, text: str) -> str:
    wanted = set(terms(text))
    return max(chunks(message.text), key=lambda chunk: len(wanted.intersection(terms(chunk))))
