"""Waking workers, and hearing from them."""

import asyncio
from collections.abc import Iterable

import dramatiq
import redis as blocking_redis
from dramatiq.brokers.redis import RedisBroker
from msgspec import Struct
from redis.asyncio import Redis

from canonry_store.jobs import Lane
from canonry_store.live.client import TIMEOUT_SECONDS, best_effort

HEARTBEAT_LIFE_SECONDS = 15
_HEARTBEAT_KEY = "canonry:workers:heartbeat"


class Heartbeat(Struct, frozen=True):
    embedding_trouble: str
    """Why the worker has no embedding model, or nothing."""


def make_broker(url: str, middleware: Iterable[dramatiq.Middleware] = ()) -> RedisBroker:
    """With none of dramatiq's retries or time limits: the job table's leases do that work."""
    client = blocking_redis.Redis.from_url(
        url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS
    )
    return RedisBroker(client=client, middleware=list(middleware), namespace="canonry:wake")  # type: ignore[no-untyped-call]


async def wake(broker: RedisBroker, lanes: Iterable[Lane]) -> None:
    """Each kind of job has an actor and a queue of its name. A wake-up carries only an id."""
    with best_effort():
        for lane in lanes:
            message: dramatiq.Message[None] = dramatiq.Message(
                queue_name=lane.kind,
                actor_name=lane.kind,
                args=(lane.story_id,),
                kwargs={},
                options={},
            )
            await asyncio.to_thread(broker.enqueue, message)


async def beat(redis: Redis, heartbeat: Heartbeat) -> None:
    with best_effort():
        await redis.set(_HEARTBEAT_KEY, heartbeat.embedding_trouble, ex=HEARTBEAT_LIFE_SECONDS)


async def last_heartbeat(redis: Redis) -> Heartbeat | None:
    with best_effort():
        if (trouble := await redis.get(_HEARTBEAT_KEY)) is not None:
            return Heartbeat(str(trouble))
    return None
