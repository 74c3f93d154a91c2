from canonry_domain.log.state import State
from canonry_domain.memory.events import EvidenceRecorded, MemoryWritten
from canonry_domain.memory.memory import Evidence, Memory


def memory_written(state: State, event: MemoryWritten) -> None:
    state.memories[event.memory_id] = Memory(
        id=event.memory_id,
        version=state.story.version,
        claim_key=None,
        tier=event.tier,
        pinned=event.tier == "canon",
        text=event.text,
        anchor_id=event.anchor_id,
        visible_to=event.visible_to,
    )


def evidence_recorded(state: State, event: EvidenceRecorded) -> None:
    (source,) = event.sources
    if event.memory_id not in state.memories:
        state.memories[event.memory_id] = Memory(
            id=event.memory_id,
            version=state.story.version,
            claim_key=event.text.claim.key if event.text.claim else None,
            tier="heuristic",
            pinned=False,
            text=None,
            anchor_id=None,
            visible_to=None,
        )
    state.evidence[event.evidence_id] = Evidence(
        id=event.evidence_id,
        version=state.story.version,
        memory_id=event.memory_id,
        message_id=source.message_id,
        revision=source.revision,
        stance=event.stance,
        mode=event.mode,
        quote=event.text.quote,
        wording=event.text.wording,
    )
