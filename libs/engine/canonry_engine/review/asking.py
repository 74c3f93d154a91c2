"""One question to a model about a writer's sources."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from canonry_domain.context.budget import estimate_tokens
from canonry_domain.context.chat import ChatMessage
from canonry_domain.context.sources import Given, fitting
from canonry_domain.problems import Problem, TooLarge
from canonry_engine.calls import Model
from canonry_engine.prompts import Prompt
from canonry_engine.routes import Purpose
from canonry_engine.scope import Scope

T = TypeVar("T")

PROMPT = Prompt("review/prompt.j2")
PROMPT_VERSION = 1
ANSWER_TOKENS = 900
# Models pass over more and more as a prompt grows, and the player is waiting.
MAX_SOURCE_TOKENS = 4_000
FRAME_TOKENS = 60


def answer_tokens(context_tokens: int) -> int:
    return min(ANSWER_TOKENS, context_tokens // 3)


def no_room() -> TooLarge:
    return TooLarge("prompt_too_large", "There is no room for it. Raise `context_tokens`.")


def question(
    context_tokens: int, system: str, sources: Sequence[Given], present: Sequence[str], last: str
) -> tuple[tuple[ChatMessage, ...], list[Given]]:
    """The messages, and those of the sources that fit, as they are numbered there."""
    room = context_tokens - answer_tokens(context_tokens) - estimate_tokens(system + last)
    room = min(room - FRAME_TOKENS, MAX_SOURCE_TOKENS)
    if not (shown := fitting(sources, room) if room > 0 else []):
        raise no_room()
    listed = PROMPT.render("sources", sources=shown, present=present)
    return (
        ChatMessage("system", system),
        ChatMessage("user", f"{listed}\n\n{last}".strip()),
    ), shown


async def ask_in_time(
    scope: Scope, purpose: Purpose, ask: Callable[[Model], Awaitable[T]], failed: Callable[[str], T]
) -> T:
    """For a call that a reply waits on. `failed` is given the code of whatever went wrong."""
    try:
        async with asyncio.timeout(scope.engine.settings.limits.review_seconds):
            model = await Model.of(replace(scope, on_fallback=False), purpose)
            return await replace(model, awaited=True).or_fallback(ask)
    except Problem as problem:
        return failed(problem.code)
    except TimeoutError:
        return failed("model_timeout")
