from msgspec.structs import replace

from canonry_domain.log.state import State
from canonry_domain.memory.events import AboutMemory, EvidenceRecorded, MemoryTransitioned
from canonry_domain.memory.memory import Memory
from canonry_domain.memory.verdicts import MemoryMerged


def evolve(state: State, event: AboutMemory | MemoryTransitioned) -> None:
    memory = _named(state, event.memory_id)
    match event:
        case EvidenceRecorded() if memory.claim_key is None and (claim := event.text.claim):
            memory = replace(memory, claim_key=claim.key, topic=claim.topic)
        case MemoryMerged():
            into = _named(state, event.into_id)
            state.memories[into.id] = replace(into, linked=(*into.linked, memory.id))
            memory = replace(memory, linked=(*memory.linked, into.id))
        case MemoryTransitioned():
            memory = replace(memory, logged=event.after)
    state.memories[memory.id] = memory


def _named(state: State, memory_id: str) -> Memory:
    new = Memory(id=memory_id, version=state.story.version, claim_key=None, topic=memory_id)
    return state.memories.get(memory_id, new)
