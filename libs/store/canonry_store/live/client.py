from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import structlog
from redis import exceptions
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from canonry_domain.problems import Unavailable

TIMEOUT_SECONDS = 2
# How long one command may block, which must be less than the time-out.
BLOCK_SECONDS = 1

log = structlog.get_logger()


@asynccontextmanager
async def open_redis(url: str) -> AsyncIterator[Redis]:
    try:
        redis = Redis.from_url(
            url,
            decode_responses=True,
            protocol=2,
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
            # Once, at once: enough to replace a connection that a restart of Redis has closed.
            retry=Retry(NoBackoff(), 1, (exceptions.ConnectionError,)),
            max_connections=10_000,
        )
    except ValueError:
        raise Unavailable(
            "invalid_setting", "CANONRY_REDIS_URL is not an address like redis://host:6379/0."
        ) from None
    try:
        yield redis
    finally:
        await redis.aclose()


async def require_reachable(redis: Redis) -> None:
    try:
        await redis.ping()
    except RedisError as error:
        raise Unavailable(
            "redis_unavailable",
            f"Redis cannot be used ({error}). Check that it runs, and CANONRY_REDIS_URL.",
        ) from error


@contextmanager
def best_effort() -> Iterator[None]:
    """Postgres holds all that matters, so what Redis misses is only late."""
    try:
        yield
    except RedisError as error:
        log.debug("redis.missed", error=type(error).__name__)
