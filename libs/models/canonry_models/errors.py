"""A server's error, read out of any of the shapes that servers give it."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from msgspec import Struct

# Errors are recognised by their start. Some servers go on to echo the whole prompt.
KEPT_CHARS = 1000
SIZES = ("n_prompt_tokens", "n_ctx")
NUMBER = re.compile(r"\d{1,12}(\.\d+)?")
# Inside a stream, Anthropic gives only the type.
STATUS_OF_TYPE = {"api_error": 500, "server_error": 500, "overloaded_error": 529}


class ServerError(Struct, frozen=True):
    status: int
    """An error under status 200 has the status that it gives itself, if it gives one."""
    message: str
    codes: str = ""
    retry_after: float | None = None
    final: bool = False
    """The server says that trying again is of no use."""


def error_in(document: Any) -> bool:
    """Whether a body or an event that came under status 200 is an error."""
    return isinstance(document, dict) and bool(
        document.get("error") or document.get("object") == "error"
    )


def is_page(body: str) -> bool:
    return body.lstrip().startswith("<")


def read_error(status: int, body: str, headers: Mapping[str, str]) -> ServerError:
    layers, message = _unwrap(body)
    codes = [layer.get(key) for layer in layers for key in ("code", "type", "status", "error_type")]
    if status == 200:
        told = (STATUS_OF_TYPE.get(code) if isinstance(code, str) else code for code in codes)
        status = next((code for code in told if isinstance(code, int) and 400 <= code < 600), 200)
    details = [each for layer in layers for each in _objects(layer.get("details"))]
    delays = (_number(str(each.get("retryDelay")).removesuffix("s")) for each in details)
    wait = _asked_wait(headers)
    # llama.cpp gives the sizes of an overflow beside its message.
    sizes = {key: layer[key] for layer in layers for key in SIZES if type(layer.get(key)) is int}
    message += "".join(f" {key}: {size}" for key, size in sizes.items())
    return ServerError(
        status,
        message[:KEPT_CHARS],
        " ".join(code for code in codes if isinstance(code, str))[:KEPT_CHARS],
        next(filter(None, delays), None) if wait is None else wait,
        final=headers.get("x-should-retry") == "false",
    )


def _unwrap(body: str) -> tuple[list[dict[str, Any]], str]:
    """The objects around the message, from the outside in, and the message."""
    try:
        error = json.loads(body)
    except (ValueError, RecursionError):
        return [], "a web page" if is_page(body) else body
    if isinstance(error, list) and error:
        error = error[0]
    layers = []
    while isinstance(error, dict):
        layers += [error, *_objects([error.get("metadata")])]
        # OpenRouter passes on its provider's error, as text, under a message that says nothing.
        if isinstance(raw := layers[-1].get("raw"), str) and raw:
            inner, message = _unwrap(raw)
            return layers + inner, message
        keys = ("issues", "error", "message", "detail")
        error = next(filter(None, map(error.get, keys)), "")
    if isinstance(error, list):
        # Validation errors, each of which also repeats the input: that is story text.
        error = "; ".join(
            f"invalid {each.get('loc') or each.get('path') or 'request'}: "
            f"{each.get('msg') or each.get('message')}"
            for each in _objects(error)
        )
    return layers, str(error)


def _objects(items: Any) -> list[dict[str, Any]]:
    return [each for each in items if isinstance(each, dict)] if isinstance(items, list) else []


def _asked_wait(headers: Mapping[str, str]) -> float | None:
    if (milliseconds := _number(headers.get("retry-after-ms", ""))) is not None:
        return milliseconds / 1000
    asked = headers.get("retry-after", "")
    with suppress(ValueError, OverflowError):
        until = parsedate_to_datetime(asked)
        return max(
            0, (until.replace(tzinfo=until.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
        )
    return _number(asked)


def _number(text: str) -> float | None:
    return float(text) if NUMBER.fullmatch(text) else None
