"""Ollama's own API. Unlike its /v1, this one takes a context size and can refuse an overflow."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from typing import Any

import httpx
import msgspec
from msgspec import Struct

from canonry_domain.context.chat import Samplers, Usage
from canonry_models import listings
from canonry_models.calls import ChatRequest, ModelInfo, Server
from canonry_models.dialects.dialect import Delta, Reader, bearer, ending
from canonry_models.settings import Fields, Setting, extras, optional, samplers, schema_mode, within

SAMPLERS = {name: name for name in Samplers.__struct_fields__} | {
    "repetition_penalty": "repeat_penalty"
}

headers = bearer


class _Message(Struct):
    content: str | None = None
    thinking: str | None = None


class _Line(Struct):
    done: bool | None = None
    message: _Message | None = None
    done_reason: str | None = None
    prompt_eval_count: int | None = None
    eval_count: int | None = None


class _Details(Struct):
    parameter_size: str | None = None


class _Model(Struct):
    name: str
    details: _Details | None = None


class _Listing(Struct):
    models: list[_Model] | None


class _Shown(Struct):
    model_info: dict[str, Any]


def chat_url(base_url: str, model: str) -> str:
    return f"{base_url}/api/chat"


def chat_body(request: ChatRequest) -> Fields:
    return {
        "model": request.model,
        "messages": msgspec.to_builtins(request.messages),
        "stream": True,
        # Without truncate and num_ctx, Ollama cuts the prompt to a small default and says nothing.
        "truncate": False,
        "options": {"num_ctx": request.context_tokens, "num_predict": request.reply_tokens},
    }


def settings(server: Server, request: ChatRequest) -> Iterator[Setting]:
    for setting in (*extras(request), *samplers(request.samplers, SAMPLERS)):
        yield within("options", setting)
    if not request.thinking:
        # gpt-oss takes only levels, and passes over false in silence.
        yield optional(
            "think", {"think": "low" if "gpt-oss" in request.model else False}, "thinking"
        )
    if request.schema:
        yield schema_mode({"format": request.schema}, {"format": "json"}, "format")


async def events(response: httpx.Response) -> AsyncGenerator[str]:
    # aiter_lines() would also split at U+0085 and U+2028, which JSON allows inside a string.
    rest = ""
    async for text in response.aiter_text():
        *lines, rest = (rest + text).split("\n")
        for line in filter(str.strip, lines):
            yield line
    if rest.strip():
        yield rest


def reader() -> Reader:
    return _read


def _read(event: Any) -> Delta | None:
    line = msgspec.convert(event, _Line)
    if line.done is None and line.message is None:
        return None
    message = line.message or _Message()
    usage = None
    if line.prompt_eval_count is not None and line.eval_count is not None:
        usage = Usage(line.prompt_eval_count, line.eval_count)
    return Delta(
        text=message.content or "",
        thought=message.thinking or "",
        ending=ending(line.done_reason or "stop", {"length": "length"}) if line.done else None,
        usage=usage,
    )


async def list_models(base_url: str, fetch: listings.Fetch) -> list[ModelInfo]:
    async def describe(model: _Model) -> ModelInfo:
        shown = await listings.detail(fetch(f"{base_url}/api/show", {"model": model.name}), _Shown)
        facts = shown.model_info if shown else {}
        trained = facts.get(f"{facts.get('general.architecture')}.context_length")
        return ModelInfo(
            model.name,
            trained if isinstance(trained, int) else None,
            billions=listings.billions(model.details.parameter_size if model.details else None),
        )

    listing = msgspec.convert(await fetch(f"{base_url}/api/tags"), _Listing)
    return await asyncio.gather(*map(describe, listing.models or ()))
