"""Who gets a model server: the player first, then the work that play is owed, then a backlog."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from time import monotonic

from canonry_engine.engine import Engine
from canonry_engine.ids import new_id
from canonry_engine.jobs.needs import with_providers
from canonry_engine.providers import Provider, calls_at_once
from canonry_models.addresses import host_of
from canonry_store import jobs
from canonry_store.jobs import NextUp
from canonry_store.live import slots


class PlayerWaiting(Exception):
    """A turn needs the model that this job is using."""


@dataclass(frozen=True)
class Permit:
    """Leave to run one job."""

    engine: Engine
    gives_way_on: str | None = None
    """The server that takes one call at a time, if the job's is such a one."""
    overdue_at: float = float("inf")

    async def until_the_player_comes(self) -> None:
        """Raises `PlayerWaiting` when the job has to give way, and otherwise never returns."""
        if self.gives_way_on:
            await slots.play_begins(self.engine.redis, self.gives_way_on)
            if monotonic() < self.overdue_at:
                raise PlayerWaiting
        await asyncio.Event().wait()


@asynccontextmanager
async def permit(
    engine: Engine, job: NextUp, provider: Provider | None
) -> AsyncIterator[Permit | None]:
    """None if the job has to wait. One that calls no chat model has no provider."""
    if provider is None:
        yield Permit(engine)
        return
    settings = engine.settings
    host, calls = host_of(provider.base_url), calls_at_once(provider)
    # So that memory cannot starve, live work stops giving way in the end.
    patience = float("inf") if job.backlog else settings.job_patience_seconds - job.waited_seconds
    if calls == 1 and await _others_go_first(engine, job, host, patience):
        yield None
        return
    # Where there are several calls to share out, one is kept for the player.
    async with slots.slot(
        engine.redis, host, new_id(), limit=max(calls - 1, 1), life_seconds=settings.lease_seconds
    ) as taken:
        yield (
            Permit(engine, host if calls == 1 else None, monotonic() + patience) if taken else None
        )


async def _others_go_first(engine: Engine, job: NextUp, host: str, patience: float) -> bool:
    if patience > 0 and await slots.is_played_on(engine.redis, host):
        return True
    if not job.backlog:
        return False
    async with engine.database.connection() as db:
        live = await with_providers(db, await jobs.live_lanes(db))
    return any(
        lane.kind in served and host_of(served[lane.kind].base_url) == host for lane, served in live
    )
