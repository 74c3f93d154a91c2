"""What a server's error means. Servers disagree on statuses, so its words count as well."""

import json
import re
from typing import Any

from canonry_models import failures
from canonry_models.calls import ChatRequest, Server
from canonry_models.failures import ModelFailure

# Errors are recognised by their start. Some servers go on to echo the whole prompt.
SEARCHED_CHARS = 1000

BAD_KEY = re.compile(
    r"(invalid|incorrect|valid)[ _]api[ _]key|api[ _]key (is )?(not valid|invalid)"
)
MODERATED = re.compile(r"moderation|flagged")
RATE_LIMIT = re.compile(r"rate[ _-]?limit|insufficient_quota|too many requests")
OVERFLOW = re.compile(
    r"context_length_exceeded|exceed_context_size|maximum (context|model) length"
    r"|(exceed|longer than|greater than|overflow)[^.]{0,60}context[ _](length|size|window|limit)"
    r"|context[ _](length|size|window|limit)[^.]{0,30}(exceed|overflow)|context (the )?overflow"
    r"|(prompt|input) (is )?too long"
)
NO_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such|not a valid) model|no models? loaded"
    r"|model( [`'\"]?\S+)? (is |was )?(not found|does not exist)|no endpoints found for"
)
NO_ROUTE = re.compile(r"unexpected endpoint")


def error_in(document: Any) -> bool:
    """Whether a body or an event that came under status 200 is an error."""
    return isinstance(document, dict) and bool(
        document.get("error") or document.get("object") == "error"
    )


def explain(status: int, body: str, server: Server, request: ChatRequest | None) -> ModelFailure:
    """The failure that an error body stands for. `request` is None when listing the models."""
    message, code = _read(body)
    cause = message if status == 200 else f"status {status}{message and ': '}{message}"
    words = f"{code} {message[:SEARCHED_CHARS]}".lower()

    if status == 401 or BAD_KEY.search(words):
        # These messages tend to repeat a part of the key.
        return failures.wrong_key(server, "")
    if status == 403 and not MODERATED.search(words):
        return failures.wrong_key(server, cause)
    if status in (402, 429) or RATE_LIMIT.search(words):
        return failures.rate_limited(server, cause)
    if request and OVERFLOW.search(words):
        return failures.context_overflow(server, request, message)
    if request and NO_MODEL.search(words):
        return failures.no_such_model(server, request)
    if status in (404, 405, 501) or NO_ROUTE.search(words):
        return failures.wrong_address(server, cause)
    if status in (408, 504, 524):
        return failures.gateway_timeout(server, cause)
    if status in (502, 503, 529):
        return failures.unreachable(server, cause)
    if status < 500 and is_page(body):
        return failures.wrong_address(server, cause)
    return failures.model_error(server, cause)


def _read(body: str) -> tuple[str, str]:
    """The message and the codes in an error body, of any shape that servers use."""
    try:
        error = json.loads(body)
    except (ValueError, RecursionError):
        return "a web page" if is_page(body) else body, ""
    if isinstance(error, list) and error:
        error = error[0]
    codes = []
    while isinstance(error, dict):
        codes += [error.get("code"), error.get("type")]
        error = error.get("error") or error.get("message") or error.get("detail") or ""
    if isinstance(error, list):
        # Validation errors, each of which also repeats the input: that is story text.
        error = "; ".join(f"{e.get('loc')}: {e.get('msg')}" for e in error if isinstance(e, dict))
    return str(error), " ".join(code for code in codes if isinstance(code, str))


def is_page(body: str) -> bool:
    return body.lstrip().startswith("<")
