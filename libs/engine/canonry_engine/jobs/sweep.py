"""Finding the work that no wake-up announced. Every worker sweeps, so there is no leader."""

import os
import socket
from collections.abc import Sequence
from typing import get_args

from canonry_domain.owed import JobKind
from canonry_engine.engine import Engine
from canonry_engine.ids import new_id
from canonry_engine.jobs.needs import kinds_without_a_model, with_providers
from canonry_engine.recall.embed import replace_stale_vectors
from canonry_engine.timeline.endings import end_abandoned_turns
from canonry_store import idempotency, jobs, lore_vectors, lulls, sign_in_tries, tallies, tokens
from canonry_store.live import heartbeats

SWEEP_SECONDS = 1
TIDY_SECONDS = 60


async def sweep(engine: Engine, taken: Sequence[str]) -> None:
    """It wakes only the kinds that this worker takes, or wake-ups could pile up unread."""
    heartbeat = heartbeats.Heartbeat(_name(), tuple(taken), engine.embeddings.trouble)
    await heartbeats.beat(engine.redis, heartbeat)
    await end_abandoned_turns(engine)
    await replace_stale_vectors(engine)
    embeds = await engine.embeddings.ready()
    async with engine.database.connection() as db:
        if "initiate" in taken:
            await lulls.owe_initiatives(db, engine.now(), new_id())
        kinds = [kind for kind in get_args(JobKind) if kind in taken]
        ready = await with_providers(db, await jobs.ready_lanes(db, kinds))
    engine.waker.wake(
        lane
        for lane, served in ready
        if lane.kind not in kinds_without_a_model(served, embeds=embeds)
    )


async def tidy(engine: Engine) -> None:
    async with engine.database.connection() as db:
        await idempotency.drop_expired(db)
        await tokens.drop_expired(db)
        await sign_in_tries.drop_expired(db, engine.now())
        await tallies.sum_up(db)
        # For a story that was restored, or that took up a book while it was being edited.
        await lore_vectors.owe(db, engine.embeddings.model, new_id())


async def leave(engine: Engine) -> None:
    await heartbeats.leave(engine.redis, _name())


def _name() -> str:
    return f"{socket.gethostname()} {os.getpid()}"
