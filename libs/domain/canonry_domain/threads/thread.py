"""Threads, folded from the steps that a lens shows."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from canonry_domain.log.record import Placed
from canonry_domain.memory.knowledge import Withheld
from canonry_domain.threads.events import AboutThread, ThreadEdited, ThreadStepped
from canonry_domain.threads.kinds import ThreadKind, ThreadState
from canonry_domain.timeline.lens import Lens


class Thread(Struct, frozen=True, kw_only=True):
    id: str
    kind: ThreadKind
    state: ThreadState
    text: str
    steps: tuple[Placed[AboutThread], ...]


def threads_of(
    records: Iterable[Placed[AboutThread]], lens: Lens, withheld: Withheld
) -> list[Thread]:
    """Those whose opening the viewers know: due, then open, then closed; the newest first."""
    threads: dict[str, Thread] = {}
    for placed in sorted(records, key=lambda p: (p.position, p.record.version)):
        id_ = placed.event.thread_id
        if old := threads.get(id_):
            # The player's step corrects the thread for all who know it, whoever was present.
            if (lens.sees if placed.source else lens.path.holds)(placed):
                threads[id_] = _stepped(old, placed)
        elif (opened := _opened_by(placed)) and lens.sees(placed) and not placed.rests_on(withheld):
            threads[id_] = opened
    urgency = ("due", "open", "closed")
    newest_first = list(threads.values())[::-1]
    return sorted(newest_first, key=lambda thread: urgency.index(thread.state))


def _stepped(thread: Thread, step: Placed[AboutThread]) -> Thread:
    if isinstance(event := step.event, ThreadEdited) and event.rewords:
        thread = replace(thread, text=event.text)
        step = replace(step, event=replace(event, state=thread.state))
    return replace(thread, state=step.event.state, steps=(*thread.steps, step))


def _opened_by(placed: Placed[AboutThread]) -> Thread | None:
    match event := placed.event:
        case ThreadStepped() if event.text.thread:
            kind, text = event.kind, event.text.thread
        case ThreadEdited() if event.opens:
            kind, text = event.opens, event.text
        case _:
            return None
    return Thread(id=event.thread_id, kind=kind, state=event.state, text=text, steps=(placed,))
