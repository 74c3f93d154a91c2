"""The ways in which a turn ends. Releasing its lease is what makes each happen once."""

from dataclasses import dataclass
from datetime import timedelta

import structlog

from canonry_domain.context.chat import Usage
from canonry_domain.log.event import Event
from canonry_domain.problems import Problem
from canonry_domain.stories.story import Story
from canonry_domain.timeline.events import FailureText, MessageWritten, TurnFailed, TurnFinished
from canonry_domain.timeline.message import Finish
from canonry_domain.timeline.turn import Turn
from canonry_engine.context.build import PROMPT_VERSION, Context
from canonry_engine.engine import Engine
from canonry_engine.ids import new_id
from canonry_engine.scope import Scope
from canonry_store import stored_requests, timeline, turn_leases
from canonry_store.database import Db
from canonry_store.live.turns import announce_end, text_so_far
from canonry_store.log.append import Decide
from canonry_store.turn_leases import TurnLease

log = structlog.get_logger()

_INTERRUPTED = Problem(
    "interrupted", "The server stopped while this reply was being written. Retry to get one."
)


@dataclass(kw_only=True)
class Reply:
    turn: Turn
    model: str
    context: Context
    text: str = ""
    finish: Finish = "stopped"
    usage: Usage | None = None


async def finish_turn(engine: Engine, lease: TurnLease, reply: Reply) -> None:
    async def finished(db: Db, _: Story) -> list[Event]:
        answered = await timeline.message(db, lease.story_id, reply.turn.message_id)
        reply_id = new_id()
        log.info("turn.finished", turn_id=lease.turn_id, finish=reply.finish, text=reply.text)
        await stored_requests.keep(db, lease.story_id, reply_id, reply.context.messages)
        return [
            MessageWritten(
                message_id=reply_id,
                parent_id=answered.id,
                speaker_id=reply.turn.speaker_id,
                # A reply to a whisper has the whisper's audience.
                witnesses=answered.witnesses,
                at=engine.now(),
                finish=reply.finish,
                text=reply.text.rstrip(),
            ),
            TurnFinished(
                sources=(answered.source,),
                turn_id=lease.turn_id,
                reply_id=reply_id,
                model=reply.model,
                prompt_version=PROMPT_VERSION,
                manifest=reply.context.manifest,
                usage=reply.usage,
            ),
        ]

    await _end(engine, lease, finished)


async def fail_turn(engine: Engine, lease: TurnLease, problem: Problem, partial_text: str) -> None:
    async def failed(db: Db, _: Story) -> list[Event]:
        turn = await timeline.turn(db, lease.story_id, lease.turn_id)
        answered = await timeline.message(db, lease.story_id, turn.message_id)
        log.warning("turn.failed", turn_id=turn.id, code=problem.code, text=problem.detail)
        text = FailureText(problem.detail, partial_text)
        return [
            TurnFailed(sources=(answered.source,), turn_id=turn.id, code=problem.code, text=text)
        ]

    await _end(engine, lease, failed)


async def end_abandoned_turns(engine: Engine, story_id: str | None = None) -> None:
    """End the turns, of one story or of all, whose process has stopped renewing their leases."""
    grace = timedelta(seconds=3 * engine.renewal_seconds)
    async with engine.database.connection() as db:
        abandoned = await turn_leases.abandoned(db, grace, story_id)
    for lease in abandoned:
        await fail_turn(engine, lease, _INTERRUPTED, await text_so_far(engine.redis, lease.turn_id))


async def _end(engine: Engine, lease: TurnLease, ending: Decide) -> None:
    async def once(db: Db, story: Story) -> list[Event]:
        return list(await ending(db, story)) if await turn_leases.release(db, lease) else []

    await Scope.of_system(engine, lease.story_id, lease.correlation_id).append(once)
    await announce_end(engine.redis, lease.turn_id)
