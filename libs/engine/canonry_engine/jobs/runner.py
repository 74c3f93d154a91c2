"""The one job runner: claim, work with no transaction open, and settle what went wrong."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from datetime import timedelta
from typing import Any

import structlog

from canonry_domain.jobs import JobKind
from canonry_domain.problems import Problem, Unavailable
from canonry_engine.engine import Engine
from canonry_engine.extraction.job import extract
from canonry_engine.ids import new_id
from canonry_engine.jobs.precedence import (
    CHECK_SECONDS,
    PlayerWaiting,
    player_is_waiting,
    shares_players_model,
)
from canonry_engine.leases import despite_outage, run_while
from canonry_engine.memory.duplicates import merge_duplicates
from canonry_engine.memory.policy import promote
from canonry_engine.recall.embed import embed
from canonry_engine.routes import find_route
from canonry_engine.scope import Scope
from canonry_models.failures import ModelFailure
from canonry_store import jobs, stories
from canonry_store.jobs import JobError, Lane, Lease, LeaseLost

MAX_ATTEMPTS = 4
MAX_BACKOFF_SECONDS = 60

_WORK: dict[JobKind, Callable[[Scope, Lease], Coroutine[Any, Any, None]]] = {
    "embed": embed,
    "extract": extract,
    "merge": merge_duplicates,
    "promote": promote,
}
_KILLS_WORKERS = Problem(
    "worker_died", "The worker died each time that it took this job. See its log, then retry."
)
_BUG = Problem("internal_error", "The job failed through a fault in Canonry. See the worker's log.")

log = structlog.get_logger()


async def run_next(engine: Engine, kind: JobKind, story_id: str) -> bool:
    """Do the story's next job of this kind, and say whether there was one to do now."""
    lane = Lane(story_id, kind)
    if not await _can_run(engine, lane):
        return False
    async with engine.database.connection() as db:
        lease = await jobs.claim(db, lane, new_id(), engine.lease_duration)
    if lease is None:
        return False
    with structlog.contextvars.bound_contextvars(
        correlation_id=lease.correlation_id, story_id=story_id, kind=kind
    ):
        await _run(engine, lease)
    return True


async def runnable_kinds(engine: Engine) -> set[JobKind]:
    kinds: set[JobKind] = {"merge", "promote"}
    if await engine.embeddings.ready():
        kinds.add("embed")
    async with engine.database.connection() as db:
        return kinds | {"extract"} if await find_route(db, "extract") else kinds


async def _can_run(engine: Engine, lane: Lane) -> bool:
    if lane.kind not in await runnable_kinds(engine):
        return False
    if await shares_players_model(engine, lane.kind) and await player_is_waiting(engine):
        return False
    async with engine.database.connection() as db:
        story = await stories.head(db, lane.story_id)
    # The player's message waits for its reply, so that the exchange costs one call.
    return lane.kind != "extract" or story.open_turn_id is None


async def _run(engine: Engine, lease: Lease) -> None:
    scope = Scope.of_system(engine, lease.story_id, lease.correlation_id)
    try:
        if lease.attempts > MAX_ATTEMPTS:
            await _put_back(engine, lease, _KILLS_WORKERS)
        elif await run_while(_WORK[lease.kind](scope, lease), _hold(engine, lease)):
            log.info("job.finished", source_id=lease.source_id)
        else:
            raise LeaseLost
    except LeaseLost:
        log.info("job.overtaken", source_id=lease.source_id)
    except PlayerWaiting:
        await _give_back(engine, lease)
    except asyncio.CancelledError:
        await _give_back(engine, lease)
        raise
    except Problem as problem:
        await _put_back(engine, lease, problem)
    except Exception:
        log.exception("job.crashed", source_id=lease.source_id)
        await _put_back(engine, lease, _BUG)


async def _hold(engine: Engine, lease: Lease) -> None:
    """Renew the lease until it is lost, or a turn needs the model."""
    yields = await shares_players_model(engine, lease.kind)
    seconds = min(CHECK_SECONDS, engine.renewal_seconds) if yields else engine.renewal_seconds
    while True:
        await asyncio.sleep(seconds)
        with suppress(Unavailable):
            if yields and await player_is_waiting(engine):
                raise PlayerWaiting
            async with engine.database.connection() as db:
                if not await jobs.renew(db, lease, engine.lease_duration):
                    return


async def _give_back(engine: Engine, lease: Lease) -> None:
    """The job did nothing wrong, so it keeps its attempt."""
    with suppress(Unavailable):
        async with engine.database.connection() as db:
            await jobs.release(db, lease, None, outage=True, retry_in=timedelta())


async def _put_back(engine: Engine, lease: Lease, problem: Problem) -> None:
    outage = isinstance(problem, Unavailable) or (
        isinstance(problem, ModelFailure) and problem.outage
    )
    gives_up = not outage and lease.attempts >= MAX_ATTEMPTS
    seconds = (
        min(2 ** min(lease.outages, 10), MAX_BACKOFF_SECONDS) if outage else lease.attempts - 1
    )
    log.warning(
        "job.failed" if gives_up else "job.postponed",
        source_id=lease.source_id,
        code=problem.code,
        text=problem.detail,
    )
    error = JobError(problem.code, problem.detail)
    retry_in = None if gives_up else timedelta(seconds=seconds)

    async def release() -> None:
        async with engine.database.connection() as db:
            await jobs.release(db, lease, error, outage=outage, retry_in=retry_in)

    await despite_outage(release)
