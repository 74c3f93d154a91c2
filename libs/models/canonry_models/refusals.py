"""What a server's error means. Servers disagree on statuses, so its words count as well."""

import re
from collections.abc import Mapping

from canonry_models import failures
from canonry_models.calls import ChatRequest, Server
from canonry_models.errors import ServerError, is_page, read_error
from canonry_models.failures import ModelFailure

BAD_KEY = re.compile(
    r"(invalid|incorrect|valid)[ _](x-)?api[ _-]key|api[ _]key (is )?(not valid|invalid|expired)"
    r"|authentication_error"
)
# Not "quota" or "billing" alone: Gemini says both of a limit that lifts within the minute.
NO_CREDIT = re.compile(
    r"insufficient[ _](\w+ ){0,3}(quota|credit|balance|funds)|billing_(error|hard_limit)"
    r"|payment_required|credit balance is too low|credits are depleted|(any|out of) credits"
)
MODERATED = re.compile(
    r"moderation|flagged|content[ _](policy|filter|management)|prohibited_content"
)
RATE_LIMIT = re.compile(r"rate[ _-]?limit|too many requests|resource_exhausted")
OVERFLOW = re.compile(
    r"context_length_exceeded|exceed_context_size|maximum (context|model) length"
    r"|(exceed|longer than|greater than|overflow)[^.]{0,60}context[ _](length|size|window|limit)"
    r"|context[ _](length|size|window|limit)[^.]{0,30}(exceed|overflow)|context (the )?overflow"
    r"|(prompt|input) (is )?too long|input token count[^.]{0,20}exceeds|request_too_large"
)
NO_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such|not a valid) model|no models? loaded"
    r"|model( [`'\"]?\S+)? (is |was )?(not found|does not exist)|no endpoints found for"
    r"|not_found_error model:|models/\S+ is (not found|no longer available)"
)
NO_ROUTE = re.compile(r"unexpected endpoint")

_COUNT = r"(\d[\d,]{0,11})"
PROMPT_SIZE = re.compile(
    rf"{_COUNT} (?:in the messages|of text input|input tokens)|(?:resulted in|too long:|request \("
    rf"|token count \(|keep the first|context limit:|n_keep:|n_prompt_tokens:|prompt \(length)"
    rf" ?{_COUNT}"
)
CONTEXT_SIZE = re.compile(
    r"(?:(?:context|model) (?:length|size|window)(?: is| of)?(?: only)?|tokens allowed|>|n_ctx:)"
    rf" \(?{_COUNT}"
)


def explain(
    status: int, body: str, headers: Mapping[str, str], server: Server, request: ChatRequest | None
) -> ModelFailure:
    """The failure that an error body stands for. `request` is None outside a chat call."""
    error = read_error(status, body, headers)
    said = error.message
    cause = said if status == 200 else f"status {status}{said and ': '}{said}"
    failure = _known(error, cause, server, request)
    if not failure and status == 200:
        failure = failures.error_in_reply(server, cause)
    elif not failure and status == 502:
        failure = failures.unreachable(server, cause)
    elif not failure and status < 500 and is_page(body):
        failure = failures.wrong_address(server, cause)
    return (failure or failures.model_error(server, cause)).told_by(error)


def _known(
    error: ServerError, cause: str, server: Server, request: ChatRequest | None
) -> ModelFailure | None:
    status, words = error.status, f"{error.codes} {error.message}".lower()
    if status == 402 or NO_CREDIT.search(words):
        return failures.no_credit(server, cause)
    if status == 401 or BAD_KEY.search(words):
        # These messages tend to repeat a part of the key.
        return failures.wrong_key(server, "")
    if status == 429 or RATE_LIMIT.search(words):
        return failures.rate_limited(server, cause)
    if status < 500 and MODERATED.search(words):
        return failures.moderated(server, cause)
    if status == 403:
        return failures.wrong_key(server, cause)
    if request and OVERFLOW.search(words):
        sizes = _size(PROMPT_SIZE, words), _size(CONTEXT_SIZE, words)
        return failures.context_overflow(server, request, error.message, *sizes)
    if request and NO_MODEL.search(words):
        return failures.no_such_model(server, request)
    if "no endpoints" in words:  # OpenRouter's 404 for an account's settings, which it explains.
        return None
    if status in (404, 405, 501) or NO_ROUTE.search(words):
        return failures.wrong_address(server, cause)
    if status in (408, 504, 524):
        return failures.gateway_timeout(server, cause)
    if status in (503, 529):
        return failures.overloaded(server, cause)
    return None


def _size(pattern: re.Pattern[str], words: str) -> int | None:
    found = pattern.search(words)
    return int(found[found.lastindex or 0].replace(",", "")) or None if found else None
