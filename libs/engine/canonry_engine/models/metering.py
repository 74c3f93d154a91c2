"""Around each call: its place within the provider's limit, and the record of what it cost."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from canonry_domain.problems import Problem, Unavailable
from canonry_domain.tallies import of_call
from canonry_engine.ids import new_id
from canonry_engine.models.routing import is_a_window
from canonry_engine.paging import Range, Slice, by_position, one_more
from canonry_engine.providers import Provider
from canonry_engine.routes import Purpose, Route
from canonry_engine.scope import Scope
from canonry_models.addresses import host_of
from canonry_models.calls import Meter
from canonry_models.failures import ModelFailure
from canonry_store import calls, known_models, tallies
from canonry_store.calls import Call, NumberedCall
from canonry_store.live.calls import LineTooLong, place


@asynccontextmanager
async def in_line(scope: Scope, provider: Provider, *, first: bool) -> AsyncIterator[None]:
    """A number that is only guessed from the address is no reason to keep a player waiting."""
    if provider.concurrent_calls is None:
        yield
        return
    settings = scope.engine.settings
    try:
        async with place(
            scope.engine.redis,
            host_of(provider.base_url),
            new_id(),
            limit=provider.concurrent_calls,
            first=first,
            life_seconds=settings.lease_seconds,
            patience_seconds=settings.limits.first_word_seconds,
        ):
            yield
    except LineTooLong:
        raise ModelFailure(
            "model_timeout",
            f"Other calls filled the provider's concurrent_calls ({provider.concurrent_calls:,}) "
            f"for the limit in seconds of {settings.limits.name('first_word_seconds')}. "
            "Try again, or raise one of the two.",
        ) from None


@asynccontextmanager
async def metered(scope: Scope, purpose: Purpose, route: Route) -> AsyncIterator[Meter]:
    meter, at, outcome, window = Meter(), scope.engine.now(), "cancelled", None
    try:
        yield meter
        outcome = meter.finish.reason if meter.finish else outcome
    except Problem as problem:
        outcome = problem.code
        window = problem.context_tokens if isinstance(problem, ModelFailure) else None
        raise
    finally:
        usage, prices = meter.finish.usage if meter.finish else None, route.known.prices
        cost = usage.cost if usage else None
        if cost is None and usage and prices:
            cost = prices.cost(usage)
        call = Call(
            at=at,
            correlation_id=scope.author.correlation_id,
            purpose=purpose,
            provider_id=route.provider_id,
            model=route.model,
            outcome=outcome,
            prompt_tokens=usage.prompt_tokens if usage else None,
            cached_tokens=usage.cached_tokens if usage else None,
            reply_tokens=usage.reply_tokens if usage else None,
            first_token_ms=meter.first_token_ms,
            total_ms=meter.elapsed_ms(),
            cost=cost,
        )
        smaller = (
            window if window and is_a_window(window) and window < route.context_tokens else None
        )
        await asyncio.shield(record_call(scope, call, meter, smaller))


async def list_calls(scope: Scope, asked: Range) -> Slice[NumberedCall]:
    async with scope.engine.database.connection() as db:
        found = await calls.of_story(db, scope.story_id, one_more(asked))
    return by_position(found, asked, lambda call: call.position)


async def record_call(scope: Scope, call: Call, meter: Meter, overflows_at: int | None) -> None:
    usage = meter.finish.usage if meter.finish else None
    with suppress(Unavailable):  # An answer is worth more than the record of its cost.
        async with scope.engine.database.transaction() as db:
            await tallies.add(db, of_call(call.model, call.purpose, call.outcome, usage, call.cost))
            await calls.add(db, scope.story_id, call)
            if meter.adjusted:
                await known_models.add_refused(db, call.provider_id, call.model, meter.adjusted)
            if overflows_at:
                await known_models.put_overflow(db, call.provider_id, call.model, overflows_at)
