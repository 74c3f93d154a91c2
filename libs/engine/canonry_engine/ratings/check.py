"""Asking a model how some text is rated."""

from collections.abc import Awaitable, Callable, Iterable
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from canonry_domain.context.chat import ChatMessage
from canonry_domain.context.passages import passages
from canonry_domain.ratings import Rating, within
from canonry_engine.prompts import Prompt
from canonry_models.calls import ChatRequest
from canonry_models.failures import Code, ModelFailure

PROMPT = Prompt("ratings/prompt.j2")
# A small model overlooks one sentence among many.
MAX_PASSAGE_TOKENS = 1_500


class Answer(Struct):
    content: str
    rating: Rating


Ask = Callable[[ChatRequest, type[Answer]], Awaitable[Answer]]


async def rating_above(
    cap: Rating, texts: Iterable[str], ask: Ask, blank: ChatRequest
) -> Rating | None:
    if not (worded := [text for text in dict.fromkeys(texts) if text.strip()]):
        return None
    for passage in passages(worded, min(blank.context_tokens // 4, MAX_PASSAGE_TOKENS)):
        messages = (
            ChatMessage("system", PROMPT.render("instructions")),
            ChatMessage("user", PROMPT.render("passage", texts=passage)),
        )
        rating = (await ask(replace(blank, messages=messages), Answer)).rating
        if not within(rating, cap):
            return rating
    return None


def over_the_cap(cap: Rating) -> ModelFailure:
    return ModelFailure(
        "over_rating",
        f"What the model wrote was not fit for {cap}, so it is not shown. "
        "Try again, or take the story another way.",
    )


def without_quotes(failure: ModelFailure) -> ModelFailure:
    """A server's error, or a parser's, can quote what was generated."""
    return ModelFailure(
        cast(Code, failure.code),
        f"The model failed ({failure.code}). Try again, or tell an admin. What it said is left "
        "out, since it has not been checked against the rating.",
        retry_after=failure.retry_after,
        prompt_tokens=failure.prompt_tokens,
        context_tokens=failure.context_tokens,
    )


def unchecked(cause: ModelFailure) -> ModelFailure:
    failure = ModelFailure(
        "rating_unchecked",
        f"The rating could not be checked ({cause.code}), so nothing is shown. Try again. "
        "If it goes on, an admin should look at the model that checks ratings.",
        retry_after=cause.retry_after,
    )
    failure.outage = cause.outage
    return failure
