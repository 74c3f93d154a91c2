"""The ways to start a turn."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from time import monotonic

from msgspec.structs import replace

from canonry_domain.log.event import Event
from canonry_domain.problems import Conflict
from canonry_domain.stories.story import Story
from canonry_domain.timeline import decide, turns
from canonry_domain.timeline.decide import Line
from canonry_domain.timeline.events import TurnStarted
from canonry_domain.timeline.turn import Task, Turn
from canonry_engine.context import for_turn
from canonry_engine.engine import Engine
from canonry_engine.ids import new_id
from canonry_engine.scope import Scope
from canonry_engine.timeline.endings import end_abandoned_turns
from canonry_engine.timeline.following import get_turn
from canonry_engine.timeline.narration import narrate
from canonry_engine.world import choices
from canonry_store import paths, timeline, turn_leases
from canonry_store.database import Db
from canonry_store.turn_leases import TurnLease
from canonry_store.view import View


@dataclass(frozen=True)
class _Opening:
    task: Task
    events: Sequence[Event] = ()
    feedback: str = ""


async def start_turn(
    scope: Scope, asked: Line, responder_id: str | None, choice_id: str | None = None
) -> Turn:
    """With a `choice_id`, the line's text is that choice's."""
    if choice_id is None:
        decide.check_text(asked.text, scope.engine.settings.limits)
        scope.engine.embeddings.expect(asked.text)

    async def opening(view: View) -> _Opening:
        now, message_id, at = await view.moment(), new_id(), scope.engine.now()
        line, picked = asked, list[Event]()
        if choice_id is not None:
            text, picked = await choices.pick(scope.engine, view, choice_id, message_id)
            line = replace(asked, text=text)
        written = decide.add_message(now, line, message_id=message_id, at=at, new_id=new_id)
        last_id = await view.last_responder_id()
        task = turns.answer(now, line, message_id, responder_id, last_id)
        return _Opening(task, [*written, *picked])

    return await _begin(scope, opening)


async def go_on(scope: Scope, responder_id: str | None) -> Turn:
    async def opening(view: View) -> _Opening:
        now, last = await view.moment(), await anext(view.newest_first(), None)
        task = turns.go_on(now, last, responder_id, await view.last_responder_id())
        return _Opening(task, decide.session_if_idle(now, scope.engine.now(), new_id))

    return await _begin(scope, opening)


async def regenerate(
    scope: Scope, message_id: str, responder_id: str | None, feedback: str
) -> Turn:
    """The timeline changes only once the new reply is written, so a failure costs nothing."""
    if feedback:
        decide.check_text(feedback, scope.engine.settings.limits, "feedback")

    async def opening(view: View) -> _Opening:
        reply = await timeline.message(view.db, view.story_id, message_id)
        before = view.looking(path=await paths.to(view.db, view.story_id, reply.parent_id))
        task = turns.regenerate(await before.moment(), reply, responder_id)
        return _Opening(task, feedback=feedback)

    return await _begin(scope, opening)


async def continue_reply(scope: Scope, message_id: str) -> Turn:
    async def opening(view: View) -> _Opening:
        reply = await timeline.message(view.db, view.story_id, message_id)
        return _Opening(turns.continue_reply(view.story, reply))

    return await _begin(scope, opening)


async def retry_turn(scope: Scope, failed_id: str) -> Turn:
    async def opening(view: View) -> _Opening:
        failed = await timeline.turn(view.db, view.story_id, failed_id)
        view.story.require_no_turn()
        if not turns.can_retry(view.story, failed):
            raise Conflict("nothing_to_retry", "The story has gone on since that turn. Ask anew.")
        db, task = view.db, failed.task
        target = (
            await timeline.message(db, view.story_id, task.target_id) if task.target_id else None
        )
        before = view.looking(path=await paths.to(db, view.story_id, task.after_id))
        return _Opening(turns.retry(await before.moment(), task, target), feedback=failed.feedback)

    return await _begin(scope, opening)


async def reserve(scope: Scope, task: Task) -> tuple[TurnLease, Turn]:
    """Within the caller's transaction. Once that commits, the caller has to `run` it."""
    lease = TurnLease(scope.story_id, new_id(), scope.author.correlation_id)

    async def leased(db: Db, story: Story) -> list[Event]:
        story.require_no_turn()
        await turn_leases.take(db, lease, scope.engine.lease_duration)
        return [TurnStarted(turn_id=lease.turn_id, task=task)]

    await scope.append(leased, wake=False)
    return lease, Turn(id=lease.turn_id, task=task, feedback="")


async def _begin(scope: Scope, opening: Callable[[View], Awaitable[_Opening]]) -> Turn:
    engine, asked_at = scope.engine, monotonic()
    lease = TurnLease(scope.story_id, new_id(), scope.author.correlation_id)

    begun: list[Turn] = []

    async def leased(db: Db, story: Story) -> list[Event]:
        view = View.bare(db, scope.story_id, story)
        opened = await opening(view)
        begun.append(Turn(id=lease.turn_id, task=opened.task, feedback=opened.feedback))
        await turn_leases.take(view.db, lease, engine.lease_duration)
        started = TurnStarted(turn_id=lease.turn_id, task=opened.task, text=opened.feedback)
        return [*opened.events, started]

    # The workers are left to their sweep, or they would take the processor from the prompt.
    begin = partial(scope.append, leased, creates=lease.turn_id, wake=False)
    try:
        turn_id = await begin()
    except Conflict:
        # With no worker sweeping, the turn in the way may be one whose process has died.
        await end_abandoned_turns(engine, scope.story_id)
        turn_id = await begin()
    if turn_id != lease.turn_id:
        return await get_turn(scope, turn_id)
    run(engine, lease, begun[-1], for_turn.prepare, asked_at)
    return begun[-1]


def run(
    engine: Engine, lease: TurnLease, turn: Turn, prepare: for_turn.Prepare, asked_at: float
) -> None:
    """The process owns the task, so the reply outlives the connection that asked for it."""
    task = asyncio.create_task(narrate(engine, lease, turn, prepare, asked_at))
    engine.running_turns[lease] = task
    task.add_done_callback(lambda _: engine.running_turns.pop(lease))
