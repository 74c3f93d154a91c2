"""Inspecting a memory, or a thread."""

from collections.abc import Iterator, Sequence

from canonry_domain.log.event import Entry
from canonry_domain.memory import verdicts
from canonry_domain.memory.dossier import Piece
from canonry_domain.memory.events import AboutMemory, MemoryTransitioned, MemoryWritten
from canonry_domain.memory.memory import Mark
from canonry_domain.threads.events import AboutThread, ThreadEdited
from canonry_engine.inspection import impact
from canonry_engine.inspection.findings import MAX_ITEMS, Dependent, Inspection, Moment, inspection
from canonry_engine.memory.memories import known_to_anyone
from canonry_engine.paging import Range
from canonry_engine.scope import Scope
from canonry_engine.threads import thread_in
from canonry_store.log import events

_DONE: dict[type[AboutMemory], str] = {
    MemoryWritten: "The player wrote it.",
    verdicts.MemoryPinned: "The player pinned it.",
    verdicts.MemoryDemoted: "The player demoted it.",
    verdicts.MemoryForgotten: "The player forgot it.",
    verdicts.MemoryRetconned: "The player retconned it.",
    verdicts.MemoryReworded: "The player reworded it.",
    verdicts.MemoryShared: "The player said who knows it.",
    verdicts.MemoryKept: "The player settled a conflict for it.",
    verdicts.MemoryMerged: "Another memory was merged into it.",
}
_STEPS = {"open": "It was opened.", "due": "It came due.", "closed": "It was closed."}


async def inspect_memory(scope: Scope, memory_id: str) -> Inspection:
    """What depends on it is what forgetting it would withdraw or change."""
    async with scope.view() as view:
        known = await known_to_anyone(view, memory_id)
        newest = Range(limit=MAX_ITEMS + 1, descending=True)
        moves = await events.transitions_of(view.db, view.story_id, known.id, newest)
        without = await impact.of_verdict(scope, view, known.id, None)
        dependents = [
            *(Dependent(each.kind, each.id, each.text, each.mark) for each in without.withdrawn),
            *(Dependent("memory", each.id, each.text, each.before) for each in without.changed),
        ]
        return await inspection(
            view,
            "memory",
            known.id,
            known.text,
            history=[
                *(Moment.of(each.placed, _told(each)) for each in known.evidence),
                *(Moment.of(each, _DONE[type(each.event)]) for each in known.actions),
                *_transitions(moves),
            ],
            audiences=[known.visible_to],
            dependents=[each for each in dependents if each.id != known.id],
            in_prompts_as={known.id, *(each.placed.event.memory_id for each in known.evidence)},
        )


async def inspect_thread(scope: Scope, thread_id: str) -> Inspection:
    """What depends on it is the messages that took it further."""
    async with scope.view() as view:
        thread = await thread_in(view, thread_id)
        opening, *later = thread.steps
        return await inspection(
            view,
            "thread",
            thread.id,
            thread.text,
            history=[Moment.of(each, _stepped(each.event)) for each in thread.steps],
            audiences=[view.lens.hearers(opening)],
            dependents=[
                Dependent("message", e.source.id, e.event.quote) for e in later if e.source
            ],
            in_prompts_as=[thread.id],
        )


def _stepped(event: AboutThread) -> str:
    reworded = isinstance(event, ThreadEdited) and event.rewords
    return "The player reworded it." if reworded else _STEPS[event.state]


def _told(piece: Piece) -> str:
    if not piece.supports:
        return "It was contradicted."
    return "It was echoed." if piece.origin == "echo" else f"It was {piece.mode}."


def _transitions(entries: Sequence[Entry]) -> Iterator[Moment]:
    for entry in entries:
        if isinstance(entry.event, MemoryTransitioned):
            yield Moment(entry.at, _became(entry.event.after), order=(entry.version, entry.version))


def _became(mark: Mark | None) -> str:
    if mark is None:
        return "It was withdrawn."
    unusual = [word for word in (mark.standing, mark.status) if word not in ("current", "true")]
    return f"It became {mark.tier}{''.join(f', {word}' for word in unusual).replace('-', ' ')}."
