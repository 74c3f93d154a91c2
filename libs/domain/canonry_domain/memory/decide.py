"""Which events the player's work on memory becomes, and which transitions follow."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Literal

from canonry_domain.log.event import Event
from canonry_domain.memory.events import (
    AboutMemory,
    EvidenceRecorded,
    EvidenceText,
    MemoryTransitioned,
    MemoryWritten,
)
from canonry_domain.memory.knowledge import Known
from canonry_domain.memory.memory import Audience, Memory, Stance, Tier
from canonry_domain.recall.chunks import sentences
from canonry_domain.recall.terms import terms
from canonry_domain.stories.events import PolicySet, StoryCreated
from canonry_domain.stories.story import Story
from canonry_domain.timeline.events import MessageWritten, PathChanged
from canonry_domain.timeline.message import Message
from canonry_domain.timeline.moment import Moment

VisibleTo = Collection[str] | Literal["everyone"]

_CAUSES = (StoryCreated, AboutMemory, PathChanged, MessageWritten, Event)


def write_memory(
    now: Moment,
    text: str,
    *,
    memory_id: str,
    tier: Tier,
    evidence: Sequence[Message],
    visible_to: VisibleTo | None,
    new_id: Callable[[], str],
) -> list[Event]:
    written = MemoryWritten(
        record_id=memory_id,
        memory_id=memory_id,
        anchor=None if evidence else now.anchor(),
        tier=tier,
        visible_to=None if visible_to is None else audience(now.story, visible_to),
        text=text,
    )
    quotes = [EvidenceText(claim=None, wording="", quote=_bearing_on(text, m)) for m in evidence]
    return [
        written,
        *(
            _attached(memory_id, message, "supports", quote, new_id())
            for message, quote in zip(evidence, quotes, strict=True)
        ),
    ]


def attach_evidence(memory: Known, message: Message, stance: Stance, record_id: str) -> list[Event]:
    for piece in memory.evidence:
        if (
            piece.message
            and piece.message.id == message.id
            and piece.supports == (stance == "supports")
        ):
            return []
    wording = memory.text if memory.claim and stance == "supports" else ""
    quote = _bearing_on(memory.text, message)
    text = EvidenceText(claim=memory.claim, wording=wording, quote=quote)
    return [_attached(memory.id, message, stance, text, record_id)]


def audience(story: Story, visible_to: VisibleTo) -> Audience:
    """The player always knows."""
    if visible_to == "everyone":
        return "everyone"
    return tuple(
        sorted({story.persona.id, *(story.person(id_, "visible_to") for id_ in visible_to)})
    )


def cause_among(events: Sequence[Event]) -> str:
    """Which of one append's events moved its memories. With none, it is the policy's job."""
    causes = (event.type for kind in _CAUSES for event in events if isinstance(event, kind))
    return next(causes, PolicySet.type)


def transitions(
    memories: Iterable[Memory], known: Mapping[str, Known], cause: str, policy_version: int
) -> list[Event]:
    """`known` is what the player's lens shows of `memories` now."""
    return [
        MemoryTransitioned(
            memory_id=memory.id,
            before=memory.logged,
            after=mark,
            cause=cause,
            policy_version=policy_version,
        )
        for memory in memories
        if (mark := known[memory.id].mark if memory.id in known else None) != memory.logged
    ]


def _attached(
    memory_id: str, message: Message, stance: Stance, text: EvidenceText, record_id: str
) -> EvidenceRecorded:
    return EvidenceRecorded(
        sources=(message.source,),
        record_id=record_id,
        memory_id=memory_id,
        stance=stance,
        mode="claimed",
        extractor=None,
        text=text,
    )


def _bearing_on(memory_text: str, message: Message) -> str:
    """The sentences that have the memory's words, or the whole message if none has."""
    wanted = set(terms(memory_text))
    shared = {
        span: len(wanted.intersection(terms(message.text[slice(*span)])))
        for span in sentences(message.text)
    }
    best = max(shared.values())
    spans = [span for span, count in shared.items() if 2 * count >= best]
    return message.text[spans[0][0] : spans[-1][1]].strip()
