"""The background work that events make a story owed."""

from collections.abc import Iterable, Iterator
from typing import Literal

from canonry_domain.log.event import Event
from canonry_domain.memory.events import EvidenceRecorded, MemoryWritten
from canonry_domain.timeline.events import MessageWritten

JobKind = Literal["embed", "extract"]


def owed_for(events: Iterable[Event]) -> Iterator[tuple[JobKind, str]]:
    """Each job as (kind, the id of its source)."""
    for event in events:
        match event:
            case MessageWritten():
                yield "embed", event.message_id
                # A greeting is card text, and reading it would hold up the first reply on a
                # server that takes one call at a time.
                if not event.greeting:
                    yield "extract", event.message_id
            case MemoryWritten():
                yield "embed", event.memory_id
            case EvidenceRecorded() if event.extractor is not None:
                yield "embed", event.evidence_id
