"""Reading and correcting threads."""

from msgspec.structs import replace

from canonry_domain.log.event import Event
from canonry_domain.memory.knowledge import Withheld
from canonry_domain.problems import NotFound
from canonry_domain.threads.events import THREADS, AboutThread, ThreadEdited
from canonry_domain.threads.kinds import ThreadKind, ThreadState
from canonry_domain.threads.thread import Thread, threads_of
from canonry_engine.ids import new_id
from canonry_engine.scope import Looking, Scope
from canonry_store import memory, threads
from canonry_store.view import View


async def open_threads(view: View, withheld: Withheld) -> list[Thread]:
    found = threads_of(await threads.steps_unless_closed(view), view.lens, withheld)
    return [thread for thread in found if thread.state != "closed"]


async def list_threads(scope: Scope, looking: Looking, state: ThreadState | None) -> list[Thread]:
    async with scope.view(looking) as view:
        return [thread for thread in await _all_threads(view) if state in (None, thread.state)]


async def open_thread(scope: Scope, kind: ThreadKind, text: str) -> Thread:
    thread_id = new_id()

    async def opened(view: View) -> list[Event]:
        return [replace(await _step(view, thread_id, "open", text), opens=kind)]

    return await _get(scope, await scope.change(opened, creates=thread_id))


async def edit_thread(scope: Scope, thread_id: str, state: ThreadState | None, text: str) -> Thread:
    async def edited(view: View) -> list[Event]:
        thread = await thread_in(view, thread_id)
        reworded = [await _step(view, thread_id, thread.state, text)] if text else []
        moved = [await _step(view, thread_id, state, "")] if state else []
        return [*reworded, *moved]

    await scope.change(edited)
    return await _get(scope, thread_id)


async def _step(view: View, thread_id: str, state: ThreadState, text: str) -> ThreadEdited:
    now = await view.moment_to_act()
    now.story.require_no_turn()
    return ThreadEdited(
        record_id=new_id(), anchor=now.anchor(), thread_id=thread_id, state=state, text=text
    )


async def _get(scope: Scope, thread_id: str) -> Thread:
    async with scope.view() as view:
        return await thread_in(view, thread_id)


async def thread_in(view: View, thread_id: str) -> Thread:
    for thread in await _all_threads(view):
        if thread.id == thread_id:
            return thread
    raise NotFound("thread", "the story's /threads")


async def _all_threads(view: View) -> list[Thread]:
    steps = await view.holding(AboutThread, THREADS)
    return threads_of(steps, view.lens, await memory.withheld(view))
