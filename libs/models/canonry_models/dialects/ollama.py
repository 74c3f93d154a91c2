"""Ollama's own API. Unlike its /v1, this one takes a context size and can refuse an overflow."""

from collections.abc import AsyncGenerator
from typing import Any

import httpx
import msgspec
from msgspec import Struct

from canonry_domain.context.chat import Usage
from canonry_models.calls import ChatRequest, ModelInfo
from canonry_models.dialects.dialect import Delta

CHAT_PATH = "/api/chat"
MODELS_PATH = "/api/tags"
NEGOTIABLE: dict[str, str | None] = {}


class _Message(Struct):
    content: str | None = None
    thinking: str | None = None


class _Line(Struct):
    done: bool | None = None
    message: _Message | None = None
    done_reason: str | None = None
    prompt_eval_count: int | None = None
    eval_count: int | None = None


class _Model(Struct):
    name: str


class _Listing(Struct):
    models: list[_Model] | None


def chat_body(request: ChatRequest) -> dict[str, Any]:
    options = msgspec.to_builtins(request.samplers)
    if "repetition_penalty" in options:
        options["repeat_penalty"] = options.pop("repetition_penalty")
    body = {
        "model": request.model,
        "messages": msgspec.to_builtins(request.messages),
        "stream": True,
        # Without truncate and num_ctx, Ollama cuts the prompt to a small default and says nothing.
        "truncate": False,
        "options": options
        | {"num_ctx": request.context_tokens, "num_predict": request.reply_tokens},
    }
    if request.schema:
        body["format"] = request.schema
    return body


async def events(response: httpx.Response) -> AsyncGenerator[str]:
    # aiter_lines() would also split at U+0085 and U+2028, which JSON allows inside a string.
    rest = ""
    async for text in response.aiter_text():
        *lines, rest = (rest + text).split("\n")
        for line in filter(str.strip, lines):
            yield line
    if rest.strip():
        yield rest


def read_event(event: Any) -> Delta | None:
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
        finish=(line.done_reason or "stop") if line.done else None,
        usage=usage,
    )


def read_models(listing: Any) -> list[ModelInfo]:
    return [
        ModelInfo(model.name, None) for model in msgspec.convert(listing, _Listing).models or ()
    ]
