"""Answering another front end: as a turn of the story, or off the record."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass
from time import monotonic

from msgspec.structs import replace

from canonry_domain.front_ends.history import Ask
from canonry_domain.front_ends.lines import Sent
from canonry_domain.problems import NotFound, Unavailable
from canonry_domain.timeline.turn import Turn
from canonry_engine.context.for_turn import Prepared
from canonry_engine.context.wishes import Wishes
from canonry_engine.front_ends.aligning import aligned
from canonry_engine.front_ends.applying import apply, responder_of
from canonry_engine.front_ends.prompts import Prompting
from canonry_engine.front_ends.rating import check_history
from canonry_engine.front_ends.replies import Piece, of_turn, off_the_record
from canonry_engine.routes import Route
from canonry_engine.scope import Caller, Scope
from canonry_engine.timeline import following, messages, turns
from canonry_store import front_ends, stories
from canonry_store.view import View

# A front end that hangs up to stop a reply may ask for the next before that one has ended.
STOPPING_SECONDS = 2


@dataclass(frozen=True, kw_only=True)
class Asked:
    sent: Sequence[Sent]
    wishes: Wishes
    asks: Ask | None
    choices: int


async def complete(
    caller: Caller, story_id: str, asked: Asked
) -> AsyncGenerator[tuple[int, Piece | Turn]]:
    """The pieces of each choice in order, or a turn that failed. Closing this stops the reply.

    Each further choice is what a swipe would be, and the first is left chosen.
    """
    scope = await Scope.of_caller(caller.on(caller.engine), story_id)
    first_id = None
    for number in range(asked.choices):
        prompting, turn = await _begin(caller, scope, asked)
        pieces = of_turn(scope, turn) if turn else off_the_record(scope, prompting)
        async with aclosing(pieces):
            async for piece in pieces:
                yield number, piece
        if turn and turn.task.kind == "continue":
            return
        if turn and asked.choices > 1:
            first_id = first_id or (await following.get_turn(scope, turn.id)).reply_id
    if first_id:
        await messages.select_message(scope, first_id)


async def _begin(caller: Caller, scope: Scope, asked: Asked) -> tuple[Prompting, Turn | None]:
    """The timeline's changes and the turn's lease commit together, or not at all."""
    asked_at, story_id = monotonic(), scope.story_id
    await _let_the_last_turn_end(scope)
    await check_history(scope, asked.sent, asked.asks)
    async with scope.engine.atomically() as (engine, db):
        within = Scope(engine, story_id, scope.author)
        view = View.bare(db, story_id, await stories.locked_head(db, story_id))
        found = await aligned(view, asked.sent, asked.asks)
        plan, begun, habits = found.plan, None, found.plan.habits
        if plan.kind == "unrecorded":
            shown, writer_id = plan.shown, await responder_of(view, found)
            as_of = shown[-1][1].id if shown else view.story.head_id
        else:
            view.story.require_no_turn()
            engine.embeddings.expect(plan.last.text if plan.last else "")
            applied = await apply(within, db, found, may_delete=caller.user.role != "child")
            shown, writer_id, as_of = applied.shown, applied.task.speaker_id, applied.task.after_id
            begun = await turns.reserve(within, applied.task)
            habits = replace(habits, turn_id=begun[1].id)
        await front_ends.keep_habits(db, story_id, habits)
    prompting = Prompting(
        sent=asked.sent,
        wishes=asked.wishes,
        history=found.history,
        last=plan.last,
        shown=shown,
        deleted=plan.deleted,
        continues=plan.kind == "continue" or found.history.asks == "continue",
        writer_id=writer_id,
        as_of=as_of,
    )

    async def prepare(scope: Scope, _: Turn, route: Route, scale: float | None) -> Prepared:
        return await prompting.prepare(scope, route, scale)

    if begun:
        turns.run(scope.engine, *begun, prepare, asked_at)
    return prompting, begun[1] if begun else None


async def _let_the_last_turn_end(scope: Scope) -> None:
    async with scope.engine.database.connection() as db:
        turn_id = (await stories.head(db, scope.story_id)).open_turn_id
    with suppress(TimeoutError, NotFound, Unavailable):
        async with asyncio.timeout(STOPPING_SECONDS):
            if turn_id:
                await following.finished(scope, await following.get_turn(scope, turn_id))
