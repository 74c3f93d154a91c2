"""The state of the server now, which the dashboard and /metrics both show."""

import asyncio
from dataclasses import dataclass

from canonry_domain.owed import JobKind
from canonry_engine import disk
from canonry_engine.backups import retention
from canonry_engine.engine import Engine
from canonry_engine.jobs.backlog import blocked_kinds
from canonry_engine.jobs.needs import providers_by_kind
from canonry_store import backups, owed, sizes
from canonry_store.live import heartbeats


@dataclass(frozen=True)
class Readings:
    queues: list[owed.Queue]
    without_a_model: set[JobKind]
    workers: list[heartbeats.Heartbeat]
    storage: dict[str, int]
    free_bytes: int | None
    backup: backups.Status

    def workers_for(self, kind: str) -> int:
        return sum(kind in each.kinds for each in self.workers)


async def take_readings(engine: Engine) -> Readings:
    async with engine.database.connection() as db:
        queues, served = await owed.queues(db), await providers_by_kind(db, None)
        storage, backup = await sizes.by_part(db), await backups.status(db)
    files = await asyncio.to_thread(retention.listed, engine.settings)
    return Readings(
        queues=queues,
        without_a_model=await blocked_kinds(engine, served),
        workers=await heartbeats.alive(engine.redis),
        storage=storage | {"backups": sum(each.bytes for each in files)},
        free_bytes=disk.free_bytes(engine.settings.home),
        backup=backup,
    )
