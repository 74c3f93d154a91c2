"""Every way in which a model call fails, each with what to do about it."""

from math import ceil
from typing import Literal, Self

from canonry_domain.limits import Limits
from canonry_domain.problems import Problem
from canonry_domain.text import clean, one_line
from canonry_models.calls import ChatRequest, Server
from canonry_models.errors import ServerError

Code = Literal[
    "model_unreachable",
    "wrong_address",
    "wrong_key",
    "no_such_model",
    "no_credit",
    "rate_limited",
    "moderated",
    "model_timeout",
    "model_silent",
    "context_overflow",
    "reply_cut",
    "thought_too_long",
    "empty_reply",
    "bad_answer",
    "error_in_reply",
    "model_error",
    "not_a_picture",
    "picture_too_large",
    "over_rating",
    "rating_unchecked",
]
TIME_OUTS: set[Code] = {"model_timeout", "model_silent"}
OUTAGES: set[Code] = TIME_OUTS | {
    "model_unreachable",
    "wrong_address",
    "wrong_key",
    "no_such_model",
    "no_credit",
    "rate_limited",
}
QUOTE_CHARS = 300
ADDRESS_ADVICE = {
    "openai": "An OpenAI-compatible address usually ends in /v1, as in http://localhost:8080/v1.",
    "ollama": "Ollama's address has no /v1 or /api at its end, as in http://localhost:11434.",
    "anthropic": "Anthropic's address is https://api.anthropic.com, with or without /v1.",
    "gemini": "Gemini's address is https://generativelanguage.googleapis.com, with or without "
    "/v1beta.",
}


class ModelFailure(Problem):
    """In an `outage`, the same call may work later or once a setting is corrected."""

    def __init__(
        self,
        code: Code,
        detail: str,
        *,
        retry_after: float | None = None,
        prompt_tokens: int | None = None,
        context_tokens: int | None = None,
    ) -> None:
        super().__init__(code, detail)
        self.retry_after = retry_after  # In seconds, where the server asked for a wait.
        # The two sides of an overflow, where the server names them.
        self.prompt_tokens, self.context_tokens = prompt_tokens, context_tokens
        self.outage = code in OUTAGES
        self.timed_out = code in TIME_OUTS
        self.error: ServerError | None = None

    def told_by(self, error: ServerError) -> Self:
        self.error, self.retry_after = error, error.retry_after
        if error.retry_after:
            self.detail += f" The server asks for a wait of {_span(error.retry_after)}."
            self.args = (self.detail,)
        return self


def _span(seconds: float) -> str:
    if seconds < 120:
        return f"{ceil(seconds)} s"
    return f"{ceil(seconds / 60)} minutes" if seconds < 7200 else f"{ceil(seconds / 3600)} hours"


def quote(text: str, server: Server) -> str:
    """A server's words, fit for a message: one short, printable line without the key."""
    text = "".join(filter(str.isprintable, one_line(clean(text))))
    if key := one_line(server.api_key or ""):
        text = text.replace(key, "[key]")
    return text if len(text) <= QUOTE_CHARS else f"{text[:QUOTE_CHARS]}…"


def _cause(text: str, server: Server) -> str:
    return f" ({said})" if (said := quote(text, server)) else ""


def unreachable(server: Server, cause: str) -> ModelFailure:
    return ModelFailure(
        "model_unreachable",
        f"The model server at {server.base_url} cannot be reached{_cause(cause, server)}. "
        "Check that it is running and that the address is right. Inside a container, localhost "
        "is the container itself: use host.docker.internal or the machine's own address.",
    )


def overloaded(server: Server, cause: str) -> ModelFailure:
    return ModelFailure(
        "model_unreachable",
        f"The model server at {server.base_url} is overloaded or not ready{_cause(cause, server)}. "
        "Try again in a moment, or choose another model.",
    )


def wrong_address(server: Server, cause: str) -> ModelFailure:
    return ModelFailure(
        "wrong_address",
        f"{server.base_url} does not answer as a server of kind {server.kind} does"
        f"{_cause(cause, server)}. Check the provider's kind and address. "
        f"{ADDRESS_ADVICE[server.kind]}",
    )


def wrong_key(server: Server, cause: str) -> ModelFailure:
    fault = "refused the API key" if server.api_key else "wants an API key, and none is set"
    return ModelFailure(
        "wrong_key",
        f"The model server at {server.base_url} {fault}{_cause(cause, server)}. "
        "Give the provider a key that may use this model.",
    )


def no_such_model(server: Server, request: ChatRequest) -> ModelFailure:
    pull = ", or fetch it with `ollama pull`" if server.kind == "ollama" else ""
    return ModelFailure(
        "no_such_model",
        f'The model server at {server.base_url} has no model "{quote(request.model, server)}". '
        f"Choose one from the provider's list of models{pull}.",
    )


def no_credit(server: Server, cause: str) -> ModelFailure:
    return ModelFailure(
        "no_credit",
        f"The account at {server.base_url} has no credit left{_cause(cause, server)}. "
        "Add credit or raise its spending limit there, or choose another provider.",
    )


def moderated(server: Server, cause: str) -> ModelFailure:
    return ModelFailure(
        "moderated",
        f"The provider's content filter stopped this{_cause(cause, server)}. "
        "Reword the last message, or choose a model or a provider that allows it.",
    )


def rate_limited(server: Server, cause: str) -> ModelFailure:
    return ModelFailure(
        "rate_limited",
        f"The model server is refusing more calls{_cause(cause, server)}. "
        "Wait a little and try again. If it goes on, lower the provider's concurrent_calls, "
        "or check the account's limits.",
    )


def too_slow(limits: Limits, *, begun: bool) -> ModelFailure:
    if begun:
        return ModelFailure(
            "model_silent",
            "The model fell silent mid-reply, past the limit in seconds of "
            f"{limits.name('silence_seconds')}. Check the model server and try again, "
            "or raise the limit.",
        )
    return ModelFailure(
        "model_timeout",
        "The model's first word did not come within the limit in seconds of "
        f"{limits.name('first_word_seconds')}. Choose a smaller model, lower the route's "
        "context_tokens, or raise the limit.",
    )


def gateway_timeout(server: Server, cause: str) -> ModelFailure:
    return ModelFailure(
        "model_timeout",
        f"The model server, or a proxy before it, gave up waiting{_cause(cause, server)}. "
        "Try again, or raise the time-out there.",
    )


def context_overflow(
    server: Server,
    request: ChatRequest,
    cause: str,
    prompt_tokens: int | None,
    context_tokens: int | None,
) -> ModelFailure:
    return ModelFailure(
        "context_overflow",
        f"The prompt does not fit the model's context{_cause(cause, server)}. Set the route's "
        f"context_tokens, now {request.context_tokens:,}, to no more than the model takes, "
        "or shorten the message or the card.",
        prompt_tokens=prompt_tokens,
        context_tokens=context_tokens,
    )


def reply_cut() -> ModelFailure:
    return ModelFailure(
        "reply_cut",
        "The model server ended the reply before it was finished. Try again. "
        "If it goes on, look in that server's log: it may be running out of memory.",
    )


def thought_too_long(request: ChatRequest) -> ModelFailure:
    other = "turn thinking off" if request.thinking else "choose a model that can stop thinking"
    return ModelFailure(
        "thought_too_long",
        f"The model spent all {request.reply_tokens:,} reply tokens on thinking, before its first "
        f"word. Raise the route's reply_tokens (from another front end, its max_tokens), "
        f"or {other}.",
    )


def empty_reply() -> ModelFailure:
    return ModelFailure(
        "empty_reply",
        "The model's reply was empty. Try again. If it goes on, check the route's stop strings, "
        "and that its context_tokens is no more than the model takes.",
    )


def answer_cut(request: ChatRequest) -> ModelFailure:
    return ModelFailure(
        "bad_answer",
        f"The model's answer was cut off at the limit of {request.reply_tokens:,} tokens. "
        "Raise the route's reply_tokens, or choose a larger model.",
    )


def bad_answer(server: Server, cause: str) -> ModelFailure:
    return ModelFailure(
        "bad_answer",
        f"The model's answer is not the JSON that was asked for{_cause(cause, server)}. "
        "Choose a model and a server that can follow a JSON schema.",
    )


def model_error(server: Server, cause: str) -> ModelFailure:
    return ModelFailure(
        "model_error",
        f"The model server reported an error{_cause(cause, server)}. "
        "Try again. If it goes on, check the route's settings and that server's log.",
    )


def error_in_reply(server: Server, cause: str) -> ModelFailure:
    return ModelFailure(
        "error_in_reply",
        f"The model server took the call, then sent an error{_cause(cause, server)}. "
        "Try again. If it goes on, choose another model, or look in that server's log.",
    )
