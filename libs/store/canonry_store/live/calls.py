"""The line of calls for a model server, across all processes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from redis.asyncio import Redis

from canonry_store.live.client import BLOCK_SECONDS, best_effort

# The first set says when each caller expires. The second is the line, in which calls in flight
# stand at 0 and the rest by when they came, background work as if it had come much later.
_STEP_UP = """
local t = redis.call('TIME'); local now = t[1] + t[2] / 1e6
for _, dead in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], 0, now)) do
    redis.call('ZREM', KEYS[1], dead); redis.call('ZREM', KEYS[2], dead)
end
redis.call('ZADD', KEYS[1], now + ARGV[2], ARGV[1])
redis.call('ZADD', KEYS[2], 'NX', now + ARGV[3], ARGV[1])
redis.call('EXPIRE', KEYS[1], 86400); redis.call('EXPIRE', KEYS[2], 86400)
if redis.call('ZRANK', KEYS[2], ARGV[1]) >= tonumber(ARGV[4]) then return 0 end
redis.call('ZADD', KEYS[2], 0, ARGV[1])
return 1
"""
_BEHIND_PLAYERS_SECONDS = 86_400
_NO_LIMIT = 2**31


class LineTooLong(Exception):
    """No place came free in time."""


@asynccontextmanager
async def place(
    redis: Redis,
    host: str,
    caller: str,
    *,
    limit: int,
    first: bool,
    life_seconds: float,
    patience_seconds: float,
) -> AsyncIterator[None]:
    """Waits to be one of `limit` calls in flight. While Redis is down, nobody waits."""
    alive, line = f"canonry:server:{host}:callers", f"canonry:server:{host}:line"
    handicap = 0 if first else _BEHIND_PLAYERS_SECONDS

    async def step_up(limit: int) -> bool:
        with best_effort():
            return bool(
                await redis.eval(_STEP_UP, 2, alive, line, caller, life_seconds, handicap, limit)
            )
        return True

    async def wait() -> None:
        with best_effort():
            async with redis.pubsub() as news:
                await news.subscribe(line)
                while not await step_up(limit):
                    await news.get_message(timeout=min(BLOCK_SECONDS, life_seconds / 3))

    async def renew() -> None:
        while True:
            await asyncio.sleep(life_seconds / 3)
            await step_up(_NO_LIMIT)

    async def leave() -> None:
        with best_effort():
            at_once = redis.pipeline()
            at_once.zrem(alive, caller)
            at_once.zrem(line, caller)
            at_once.publish(line, "")
            await at_once.execute()

    renewing = None
    try:
        if not await step_up(limit):
            try:
                async with asyncio.timeout(patience_seconds):
                    await wait()
            except TimeoutError:
                raise LineTooLong from None
        renewing = asyncio.create_task(renew())
        yield
    finally:
        if renewing:
            renewing.cancel()
            await asyncio.wait([renewing])
        await asyncio.shield(leave())
