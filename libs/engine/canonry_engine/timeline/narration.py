"""Writing one reply: build the context, stream the model, commit how it ended."""

import asyncio
from contextlib import aclosing, suppress
from dataclasses import dataclass

import structlog

from canonry_domain.problems import Problem, Unavailable
from canonry_domain.timeline.reply import ReplyGate
from canonry_engine import routes
from canonry_engine.context.build import build_context
from canonry_engine.context.cue import Direction
from canonry_engine.engine import Engine
from canonry_engine.leases import despite_outage, run_while
from canonry_engine.timeline.endings import Reply, fail_turn, finish_turn
from canonry_models.calls import Finish
from canonry_store import paths, stories, timeline, turn_leases
from canonry_store.live.turns import TokenWriter, nudged
from canonry_store.turn_leases import TurnLease
from canonry_store.view import View

log = structlog.get_logger()

_STOPPED = Problem("stopped", "The reply was stopped before its first word. Retry to get one.")
_EMPTY = Problem("empty_reply", "The model wrote nothing but the character's name. Retry.")
_BUG = Problem(
    "internal_error", "The reply failed through a fault in Canonry. Retry; the log has the details."
)


@dataclass
class _Progress:
    """How far the reply got, which is what is left when it is stopped or fails."""

    reply: Reply | None = None


async def narrate(engine: Engine, lease: TurnLease) -> None:
    progress = _Progress()
    problem: Problem | None = None
    try:
        ran_out = await run_while(_generate(engine, lease, progress), _hold(engine, lease))
        if not (progress.reply and progress.reply.text):
            problem = _EMPTY if ran_out else _STOPPED
    except Problem as failure:
        problem = failure
    except Exception:
        log.exception("turn.crashed", turn_id=lease.turn_id)
        problem = _BUG

    async def settle() -> None:
        if problem:
            await fail_turn(engine, lease, problem, progress.reply.text if progress.reply else "")
        elif progress.reply:
            await finish_turn(engine, lease, progress.reply)

    try:
        await despite_outage(settle)
    except Exception:
        log.exception("turn.not_recorded", turn_id=lease.turn_id)


async def _generate(engine: Engine, lease: TurnLease, progress: _Progress) -> None:
    route, server = await routes.resolve(engine, "narrate")
    async with engine.database.snapshot() as db:
        turn = await timeline.turn(db, lease.story_id, lease.turn_id)
        story, task = await stories.head(db, lease.story_id), turn.task
        path = await paths.to(db, lease.story_id, task.after_id)
        view = await View.open(db, lease.story_id, story, path, [task.speaker_id])
        direction = Direction(note=turn.feedback, continues=task.kind == "continue")
        context = await build_context(engine, view, route.prompt_tokens, direction)
    reply = progress.reply = Reply(task=task, model=route.model, context=context)
    gate = ReplyGate(story.names[task.speaker_id])
    async with (
        aclosing(TokenWriter(engine.redis, turn.id)) as tokens,
        aclosing(engine.models.stream(server, context.request(route))) as stream,
    ):
        async for item in stream:
            if isinstance(item, Finish):
                reply.finish, reply.usage = item.reason, item.usage
                reply.text += gate.close()
            else:
                reply.text += gate.feed(item)
            if len(reply.text) > engine.settings.limits.message_chars:
                reply.text = reply.text[: engine.settings.limits.message_chars]
                reply.finish = "length"
                return
            tokens.publish(reply.text)


async def _hold(engine: Engine, lease: TurnLease) -> None:
    """Renew the lease until the turn is stopped or lost."""
    while True:
        with suppress(TimeoutError):
            await asyncio.wait_for(nudged(engine.redis, lease.turn_id), engine.renewal_seconds)
        with suppress(Unavailable):
            async with engine.database.connection() as db:
                if not await turn_leases.renew(db, lease, engine.lease_duration):
                    return
