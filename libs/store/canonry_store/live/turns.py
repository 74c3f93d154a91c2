"""A reply on its way, for any API process to serve, and the nudge that stops it."""

import asyncio
from collections.abc import Sequence
from typing import Any, NamedTuple

from redis.asyncio import Redis

from canonry_store.live.client import BLOCK_SECONDS, best_effort

KEPT_SECONDS = 3_600
KEYS_A_COMMAND = 1_000
# An entry's id is "0-" and the text's length after it, so a reader resumes by characters read.
_END_ID = "1-0"


class TokenWriter:
    """Publishes from a task of its own, so that a slow Redis never holds up the model."""

    def __init__(self, redis: Redis, turn_id: str) -> None:
        self._redis = redis
        self._keys = _keys(turn_id)
        self._texts = dict.fromkeys(self._keys, "")
        self._sent = dict.fromkeys(self._keys, 0)
        self._sending: asyncio.Task[None] | None = None

    def publish(self, reasoning: str, text: str) -> None:
        """Each is the whole so far."""
        self._texts |= zip(self._keys[1:], (reasoning, text), strict=True)
        self._start_sending()

    def stage(self, name: str) -> None:
        self._texts[self._keys[0]] += f"{name}\n"
        self._start_sending()

    def _start_sending(self) -> None:
        if self._sending is None or self._sending.done():
            self._sending = asyncio.create_task(self._send())

    async def aclose(self) -> None:
        if self._sending:
            await asyncio.wait([self._sending], timeout=BLOCK_SECONDS)
            self._sending.cancel()

    async def _send(self) -> None:
        """What is new, or all of it after a wipe. Reasoning goes ahead of what it led to."""
        with best_effort():
            while key := next((k for k in self._keys if len(self._texts[k]) > self._sent[k]), None):
                text, sent = self._texts[key], self._sent[key]
                if not (sent and await self._add(key, text, sent)):
                    await self._add(key, text, 0)
                    await self._redis.expire(key, KEPT_SECONDS)
                self._sent[key] = len(text)

    async def _add(self, key: str, text: str, start: int) -> bool:
        fields: dict[Any, Any] = {"start": start, "text": text[start:]}
        return bool(await self._redis.xadd(key, fields, f"0-{len(text)}", nomkstream=start > 0))


class Pieces(NamedTuple):
    stages: list[str]
    reasoning: list[str]
    text: list[str]
    more: bool
    """There is reason to expect more."""


async def announce_end(redis: Redis, turn_id: str) -> None:
    """Tell readers to look in Postgres for how the turn ended."""
    stages, reasoning, tokens = _keys(turn_id)
    with best_effort():
        at_once = redis.pipeline(transaction=False)
        at_once.xadd(tokens, {"start": 0, "text": ""}, _END_ID)
        at_once.expire(tokens, 60)
        at_once.expire(reasoning, 60)
        at_once.expire(stages, 60)
        await at_once.execute()


async def read_tokens(
    redis: Redis,
    turn_id: str,
    reasoning_offset: int,
    offset: int,
    *,
    wait: bool,
    stage_offset: int = 0,
) -> Pieces:
    """What comes after so many characters of each."""
    stages, reasoning, tokens = _keys(turn_id)
    with best_effort():
        answer: Any = await redis.xread(
            {
                stages: f"0-{stage_offset}",
                reasoning: f"0-{reasoning_offset}",
                tokens: f"0-{offset}",
            },
            block=BLOCK_SECONDS * 1000 if wait else None,
        )
        found = dict(answer or ())
        entries = found.get(tokens, [])
        return Pieces(
            "".join(_after(stage_offset, found.get(stages, []))).splitlines(keepends=True),
            _after(reasoning_offset, found.get(reasoning, [])),
            _after(offset, entries),
            more=bool(found) and not (entries and entries[-1][0] == _END_ID),
        )
    await asyncio.sleep(BLOCK_SECONDS if wait else 0)
    return Pieces([], [], [], more=False)


async def text_so_far(redis: Redis, turn_id: str) -> str:
    return "".join((await read_tokens(redis, turn_id, 0, 0, wait=False)).text)


async def drop_tokens(redis: Redis, turn_ids: Sequence[str]) -> None:
    """What a Redis that is down keeps of them is gone within `KEPT_SECONDS`."""
    keys = [key for turn_id in turn_ids for key in _keys(turn_id)]
    with best_effort():
        for start in range(0, len(keys), KEYS_A_COMMAND):
            await redis.delete(*keys[start : start + KEYS_A_COMMAND])


async def nudge(redis: Redis, turn_id: str) -> None:
    """Have the turn's writer look at its lease now."""
    with best_effort():
        await redis.rpush(_nudge_key(turn_id), 1)
        await redis.expire(_nudge_key(turn_id), 60)


async def nudged(redis: Redis, turn_id: str) -> None:
    """Wait for a nudge, or for a moment while Redis is down, as there might have been one."""
    with best_effort():
        while not await redis.blpop([_nudge_key(turn_id)], BLOCK_SECONDS):
            pass
        return
    await asyncio.sleep(BLOCK_SECONDS)


def _after(offset: int, entries: Sequence[tuple[str, dict[str, str]]]) -> list[str]:
    pieces = []
    for _, entry in entries:
        if piece := entry["text"][offset - int(entry["start"]) :]:
            pieces.append(piece)
            offset += len(piece)
    return pieces


def _keys(turn_id: str) -> list[str]:
    return [f"canonry:turn:{turn_id}:{each}" for each in ("stages", "reasoning", "tokens")]


def _nudge_key(turn_id: str) -> str:
    return f"canonry:turn:{turn_id}:nudge"
