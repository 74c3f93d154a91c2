"""A streamed chat completion, with each server's own place for reasoning and counts."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

import httpx
import msgspec
from msgspec import Struct

from canonry_domain.context.chat import Usage
from canonry_models.dialects.dialect import (
    Delta,
    Ending,
    EndingKind,
    Reader,
    ending,
    server_sent_events,
)

ENDINGS: dict[str, EndingKind] = {
    "length": "length",
    "model_length": "length",
    "content_filter": "moderated",
    "error": "error",
    "abort": "error",
}
MAX_COST_DOLLARS = 1_000_000


class _Message(Struct):
    content: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None
    refusal: str | None = None


class _Choice(Struct):
    delta: _Message | None = None
    message: _Message | None = None  # From a server that answers whole, though asked to stream.
    finish_reason: str | None = None


class _Details(Struct):
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None


class _Timings(Struct):
    cache_n: int | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_tokens_details: _Details | None = None
    prompt_cache_hit_tokens: int | None = None  # DeepSeek
    cost: Any = None  # OpenRouter's is in dollars. Others have an object here.


class _Chunk(Struct):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    timings: _Timings | None = None  # llama.cpp


async def events(response: httpx.Response) -> AsyncGenerator[str]:
    async with aclosing(server_sent_events(response)) as sent:
        async for event in sent:
            if event.strip() == "[DONE]":
                # Some servers give no finish reason, and this is their only sign of the end.
                yield '{"choices": [{"finish_reason": "stop"}]}'
                return
            yield event


def reader() -> Reader:
    return _read


def _read(event: Any) -> Delta | None:
    chunk = msgspec.convert(event, _Chunk)
    if chunk.choices is None and chunk.usage is None:
        return None
    choice = chunk.choices[0] if chunk.choices else _Choice()
    message = choice.delta or choice.message or _Message()
    reason = choice.finish_reason or ("stop" if choice.message and not choice.delta else None)
    return Delta(
        text=message.content or "",
        thought=message.reasoning_content or message.reasoning or "",
        ending=Ending("moderated", "refusal") if message.refusal else ending(reason, ENDINGS),
        usage=_usage(chunk),
    )


def _usage(chunk: _Chunk) -> Usage | None:
    counts = chunk.usage or _Usage()
    if counts.prompt_tokens is None or counts.completion_tokens is None:
        return None
    details = counts.prompt_tokens_details or _Details()
    cached = (
        details.cached_tokens,
        counts.prompt_cache_hit_tokens,
        (chunk.timings or _Timings()).cache_n,
    )
    in_dollars = isinstance(counts.cost, int | float) and 0 <= counts.cost < MAX_COST_DOLLARS
    return Usage(
        counts.prompt_tokens,
        # Some servers count reasoning in the total alone.
        max(counts.completion_tokens, (counts.total_tokens or 0) - counts.prompt_tokens),
        next((each for each in cached if each is not None), None),
        details.cache_write_tokens,
        float(counts.cost) if in_dollars else None,
    )
