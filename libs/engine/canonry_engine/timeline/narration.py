"""Writing one reply: build the context, stream the model, commit how it ended."""

import asyncio
from contextlib import aclosing, suppress
from dataclasses import dataclass
from time import monotonic

import structlog

from canonry_domain.problems import Problem, Unavailable
from canonry_domain.timeline.turn import Turn
from canonry_engine.calls import Model
from canonry_engine.context.for_turn import Prepare, Prepared
from canonry_engine.engine import Engine
from canonry_engine.leases import despite_outage, run_while
from canonry_engine.scope import Scope
from canonry_engine.timeline.endings import Reply, fail_turn, finish_turn
from canonry_engine.timeline.fitting import fitted
from canonry_models.calls import Finish, Thought
from canonry_store import turn_leases
from canonry_store.live.turns import TokenWriter, nudged
from canonry_store.turn_leases import TurnLease

log = structlog.get_logger()

_STOPPED = Problem("stopped", "The reply was stopped before its first word. Retry to get one.")
_EMPTY = Problem("empty_reply", "The model wrote nothing but the character's name. Retry.")
_BUG = Problem(
    "internal_error", "The reply failed through a fault in Canonry. Retry; the log has the details."
)


@dataclass
class _Progress:
    """How far the reply got, which is what is left when it is stopped or fails."""

    asked_at: float
    reply: Reply | None = None
    wasted_reasoning: str = ""
    """Of a model that failed. It has been streamed, and a stream only grows."""

    def begin(self, reply: Reply) -> Reply:
        if self.reply and self.reply.reasoning:
            self.wasted_reasoning += f"{self.reply.reasoning}\n\n"
        self.reply = reply
        return reply

    def shown(self) -> bool:
        return bool(self.reply and self.reply.text)


async def narrate(
    engine: Engine, lease: TurnLease, turn: Turn, prepare: Prepare, asked_at: float
) -> None:
    progress = _Progress(asked_at)
    problem: Problem | None = None
    try:
        ran_out = await run_while(
            _generate(engine, lease, turn, prepare, progress), _hold(engine, lease)
        )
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


async def _generate(
    engine: Engine, lease: TurnLease, turn: Turn, prepare: Prepare, progress: _Progress
) -> None:
    async def prepared_for(model: Model, scale: float | None) -> Prepared:
        return await prepare(model.scope, turn, model.route, scale)

    async def write(model: Model, prepared: Prepared) -> None:
        await _write(model, turn, prepared, progress, tokens)

    model = await Model.of(Scope.of_system(engine, lease.story_id, lease.correlation_id), "reply")
    async with aclosing(TokenWriter(engine.redis, turn.id)) as tokens:
        await fitted(model, prepared_for, write, progress.shown)


async def _write(
    model: Model, turn: Turn, prepared: Prepared, progress: _Progress, tokens: TokenWriter
) -> None:
    most, sent_at = model.scope.engine.settings.limits.message_chars, monotonic()
    reply = progress.begin(Reply(task=turn.task, model=model.route.model, prepared=prepared))
    most_thought = 0 if prepared.context.keeps_secrets else most
    gate, written = prepared.gate(prepared.writer), ""
    request = prepared.wishes.on(model.request(prepared.context.messages))
    async with aclosing(model.stream(request)) as stream:
        async for item in stream:
            reply.waits = reply.waits or (sent_at - progress.asked_at, monotonic() - sent_at)
            if isinstance(item, Thought):
                reply.reasoning = (reply.reasoning + item.text)[:most_thought]
            elif isinstance(item, Finish):
                reply.finish, reply.usage = item.reason, item.usage
                if cut := item.misread_chars:  # It is too late for the stream, but not for the log.
                    gate = prepared.gate(prepared.writer)
                    reply.reasoning += written[:cut][:most_thought]
                    reply.text = gate.feed(written[cut:]) + gate.close()
                    return
                reply.text += gate.close()
            else:
                written += item
                reply.text += gate.feed(item)
            if len(reply.text) > most:
                reply.text, reply.finish = reply.text[:most], "length"
                return
            tokens.publish(progress.wasted_reasoning + reply.reasoning, reply.text)


async def _hold(engine: Engine, lease: TurnLease) -> None:
    """Renew the lease until the turn is stopped or lost."""
    while True:
        with suppress(TimeoutError):
            async with asyncio.timeout(engine.renewal_seconds):
                await nudged(engine.redis, lease.turn_id)
        with suppress(Unavailable):
            async with engine.database.connection() as db:
                if not await turn_leases.renew(db, lease, engine.lease_duration):
                    return
