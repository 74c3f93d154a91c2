"""A reply on its way, for any API process to serve, and the nudge that stops it."""

import asyncio
from typing import Any

from redis.asyncio import Redis

from canonry_store.live.client import BLOCK_SECONDS, best_effort

KEPT_SECONDS = 3_600
# An entry's id is "0-" and the reply's length after it, so a reader resumes by characters read.
_END_ID = "1-0"


class TokenWriter:
    def __init__(self, redis: Redis, turn_id: str) -> None:
        self._redis = redis
        self._key = _tokens_key(turn_id)
        self._sent = 0

    async def send(self, text: str) -> None:
        """Publish what is new in `text`, the whole reply so far; or all of it after a wipe."""
        if len(text) == self._sent:
            return
        with best_effort():
            if not (self._sent and await self._add(text, self._sent)):
                await self._add(text, 0)
                await self._redis.expire(self._key, KEPT_SECONDS)
            self._sent = len(text)

    async def _add(self, text: str, start: int) -> bool:
        fields: dict[Any, Any] = {"start": start, "text": text[start:]}
        return bool(
            await self._redis.xadd(self._key, fields, f"0-{len(text)}", nomkstream=start > 0)
        )


async def announce_end(redis: Redis, turn_id: str) -> None:
    """Tell readers to look in Postgres for how the turn ended."""
    with best_effort():
        await redis.xadd(_tokens_key(turn_id), {"start": 0, "text": ""}, _END_ID)
        await redis.expire(_tokens_key(turn_id), 60)


async def read_tokens(
    redis: Redis, turn_id: str, offset: int, *, wait: bool
) -> tuple[list[str], bool]:
    """The pieces after `offset` characters, and whether there is reason to expect more."""
    with best_effort():
        found: Any = await redis.xread(
            {_tokens_key(turn_id): f"0-{offset}"}, block=BLOCK_SECONDS * 1000 if wait else None
        )
        entries = found[0][1] if found else []
        pieces = []
        for _, entry in entries:
            if piece := entry["text"][offset - int(entry["start"]) :]:
                pieces.append(piece)
                offset += len(piece)
        return pieces, bool(entries) and entries[-1][0] != _END_ID
    await asyncio.sleep(BLOCK_SECONDS if wait else 0)
    return [], False


async def text_so_far(redis: Redis, turn_id: str) -> str:
    pieces, _ = await read_tokens(redis, turn_id, 0, wait=False)
    return "".join(pieces)


async def nudge(redis: Redis, turn_id: str) -> None:
    """Have the turn's writer look at its lease now."""
    with best_effort():
        await redis.rpush(_nudge_key(turn_id), 1)
        await redis.expire(_nudge_key(turn_id), 60)


async def nudged(redis: Redis, turn_id: str) -> bool:
    """Wait a moment for a nudge. While Redis is down there might have been one."""
    with best_effort():
        return bool(await redis.blpop([_nudge_key(turn_id)], BLOCK_SECONDS))
    await asyncio.sleep(BLOCK_SECONDS)
    return True


def _tokens_key(turn_id: str) -> str:
    return f"canonry:turn:{turn_id}:tokens"


def _nudge_key(turn_id: str) -> str:
    return f"canonry:turn:{turn_id}:nudge"
