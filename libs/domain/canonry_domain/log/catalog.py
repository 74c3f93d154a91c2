"""Every event that a log can hold, by stored name and schema version."""

from canonry_domain.log.event import Event
from canonry_domain.memory.events import (
    EvidenceRecorded,
    ExchangeExtracted,
    MemoryWritten,
    ProposalRefused,
)
from canonry_domain.stories.events import StoryCreated
from canonry_domain.timeline.events import (
    MessageWritten,
    SessionStarted,
    TurnFailed,
    TurnFinished,
    TurnStarted,
)

EVENT_TYPES: dict[tuple[str, int], type[Event]] = {
    (kind.type, kind.schema): kind
    for kind in (
        StoryCreated,
        SessionStarted,
        MessageWritten,
        TurnStarted,
        TurnFinished,
        TurnFailed,
        MemoryWritten,
        EvidenceRecorded,
        ProposalRefused,
        ExchangeExtracted,
    )
}
