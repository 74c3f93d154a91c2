"""How each event changes the projections. Appends and rebuilds both run this and nothing else."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from canonry_domain.log.event import Entry, Event
from canonry_domain.log.state import State
from canonry_domain.memory import fold as memory
from canonry_domain.memory.events import EvidenceRecorded, MemoryWritten
from canonry_domain.stories.events import StoryCreated
from canonry_domain.timeline import fold as timeline
from canonry_domain.timeline.events import (
    MessageWritten,
    SessionStarted,
    TurnFailed,
    TurnFinished,
    TurnStarted,
)


def evolve(state: State, entry: Entry) -> None:
    state.story = replace(state.story, version=entry.version)
    match event := entry.event:
        case StoryCreated():
            state.story = event.story(entry.version)
        case SessionStarted():
            timeline.session_started(state, event)
        case MessageWritten():
            timeline.message_written(state, event)
        case TurnStarted():
            timeline.turn_started(state, event)
        case TurnFinished():
            timeline.turn_finished(state, event)
        case TurnFailed():
            timeline.turn_failed(state, event)
        case MemoryWritten():
            memory.memory_written(state, event)
        case EvidenceRecorded():
            memory.evidence_recorded(state, event)


class Touched(Struct):
    """The ids of the existing rows that `evolve` reads, beside the story's own."""

    turns: set[str] = set()
    memories: set[str] = set()


def touched_by(events: Iterable[Event]) -> Touched:
    touched = Touched()
    for event in events:
        match event:
            case TurnFinished() | TurnFailed():
                touched.turns.add(event.turn_id)
            case EvidenceRecorded():
                touched.memories.add(event.memory_id)
    return touched
