"""Setting routes, and what goes with the models on them."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from canonry_domain.context.chat import Prices, Samplers
from canonry_domain.context.presets import PresetName
from canonry_domain.problems import Invalid, Problem
from canonry_engine.engine import Engine
from canonry_engine.providers import default_reply_tokens, list_models
from canonry_engine.routes import DEFAULT_CONTEXT_TOKENS, Route, Target, Task
from canonry_models.calls import ModelInfo
from canonry_store import jobs, known_models, providers, routes
from canonry_store.database import Db

MIN_CONTEXT_TOKENS = 256
MAX_TOKENS = 100_000_000
# A model may hold far more, but every token that is sent costs time or money.
MOST_UNASKED_TOKENS = 16_384
LISTING_SECONDS = 3


@dataclass(frozen=True)
class Choice:
    provider_id: str
    model: str
    context_tokens: int | None


async def set_route(
    engine: Engine,
    story_id: str | None,
    task: Task,
    first: Choice,
    fallback: Choice | None,
    *,
    reply_tokens: int | None,
    samplers: Samplers,
    preset: PresetName | None,
    thinking: bool | None,
) -> Route:
    if fallback and (fallback.provider_id, fallback.model) == (first.provider_id, first.model):
        raise Invalid(
            "fallback_is_the_same", "`fallback` is the route's own model. Choose another, or none."
        )
    provider_ids = list({each.provider_id for each in (first, fallback) if each})
    lists = await asyncio.gather(*(listed_models(engine, id_) for id_ in provider_ids))
    listed = dict(zip(provider_ids, lists, strict=True))
    async with engine.database.transaction() as db:
        window = (await _target(db, first, listed[first.provider_id])).context_tokens
        reply_tokens = reply_tokens or default_reply_tokens(window)
        if reply_tokens >= window:
            raise Invalid(
                "no_room_for_prompt",
                f"`reply_tokens` ({reply_tokens:,}) must be less than `context_tokens` "
                f"({window:,}), which holds the prompt too.",
            )
        route = Route(
            task,
            first.provider_id,
            first.model,
            window,
            reply_tokens,
            samplers,
            preset,
            thinking,
            await _target(db, fallback, listed[fallback.provider_id]) if fallback else None,
            story_id,
        )
        await routes.put(db, route)
        await jobs.end_backoffs(db)
        return (await routes.Routes.read(db, [story_id])).found[story_id, task]


async def remove_route(engine: Engine, story_id: str | None, task: Task) -> None:
    async with engine.database.transaction() as db:
        await routes.remove(db, story_id, task)
        await jobs.end_backoffs(db)


async def set_prices(engine: Engine, provider_id: str, model: str, prices: Prices | None) -> None:
    async with engine.database.connection() as db:
        await known_models.put_prices(db, (await providers.get(db, provider_id)).id, model, prices)


async def forget_refusals(engine: Engine, provider_id: str, model: str) -> None:
    async with engine.database.connection() as db:
        await known_models.forget_refusals(db, (await providers.get(db, provider_id)).id, model)


async def listed_models(engine: Engine, provider_id: str) -> list[ModelInfo]:
    """Nothing if the server is down or slow, since no setting should have to wait for it."""
    with suppress(Problem, TimeoutError):
        async with asyncio.timeout(LISTING_SECONDS):
            return await list_models(engine, provider_id)
    return []


async def _target(db: Db, choice: Choice, listed: list[ModelInfo]) -> Target:
    provider, model = await providers.get(db, choice.provider_id), choice.model
    if info := next((each for each in listed if each.id in (model, f"{model}:latest")), None):
        tokens = info.context_tokens if is_a_window(info.context_tokens) else None
        await known_models.put_listed(db, provider.id, model, tokens, info.billions, info.prices)
    # Whoever saves a route may have just given its server more room.
    await known_models.put_overflow(db, provider.id, model, None)
    # Ollama sets memory aside for the whole context, used or not.
    most = DEFAULT_CONTEXT_TOKENS if provider.kind == "ollama" else MOST_UNASKED_TOKENS
    told = await known_models.listed_tokens(db, provider.id, model) or DEFAULT_CONTEXT_TOKENS
    return Target(provider.id, model, choice.context_tokens or min(told, most))


def is_a_window(tokens: int | None) -> bool:
    """A server's figure is believed only if a route could have it."""
    return tokens is not None and MIN_CONTEXT_TOKENS <= tokens <= MAX_TOKENS
