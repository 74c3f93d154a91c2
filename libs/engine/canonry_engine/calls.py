"""Calling the model of a route on a story's behalf.

Every call leaves a record of its cost. Where a cap is enforced, no answer leaves here unchecked.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Self, TypeVar

import msgspec

from canonry_domain.context.chat import ChatMessage, Samplers, Usage
from canonry_domain.documents import texts_in
from canonry_domain.problems import Problem, Unavailable
from canonry_domain.ratings import Rating
from canonry_domain.tallies import of_call
from canonry_engine import routes
from canonry_engine.ids import new_id
from canonry_engine.paging import Range, Slice, by_position, one_more
from canonry_engine.ratings import check
from canonry_engine.routes import TASKS, Purpose, Route
from canonry_engine.scope import Scope
from canonry_models.addresses import host_of
from canonry_models.calls import ChatRequest, Finish, Meter, Server, Thought
from canonry_models.failures import ModelFailure
from canonry_store import calls, players, tallies
from canonry_store.calls import Call, NumberedCall
from canonry_store.live import slots

T = TypeVar("T")

# At temperature 0 a bad answer would come again word for word.
RETRY_TEMPERATURE = 0.4


@dataclass(frozen=True)
class Model:
    scope: Scope
    purpose: Purpose
    route: Route
    server: Server

    @classmethod
    async def of(cls, scope: Scope, purpose: Purpose) -> Self:
        return cls(scope, purpose, *await routes.resolve(scope.engine, TASKS[purpose]))

    def for_the_player(self) -> AbstractAsyncContextManager[None]:
        """Meanwhile, background work keeps off a server that takes one call at a time."""
        engine = self.scope.engine
        return slots.playing(
            engine.redis,
            host_of(self.server.base_url),
            new_id(),
            life_seconds=engine.settings.lease_seconds,
            pause_seconds=engine.settings.pause_seconds,
        )

    def request(
        self,
        messages: Sequence[ChatMessage],
        reply_tokens: int | None = None,
        samplers: Samplers | None = None,
    ) -> ChatRequest:
        route = self.route
        return ChatRequest(
            route.model,
            tuple(messages),
            route.context_tokens,
            reply_tokens or route.reply_tokens,
            samplers or route.samplers,
        )

    def steady_samplers(self, attempt: int) -> Samplers:
        """Samplers that were chosen for narration are not used to keep records."""
        if self.route.task != "narrate" and self.route.samplers != Samplers():
            return self.route.samplers
        return Samplers(temperature=0 if attempt == 1 else RETRY_TEMPERATURE)

    async def stream(self, request: ChatRequest) -> AsyncGenerator[str | Finish]:
        """Under an enforced cap it is one piece, which comes once it has passed."""
        if await self._cap() == "Unrated":
            async with aclosing(self._stream(request)) as items:
                async for item in items:
                    yield item
        else:
            text, finish = await self._whole(request)
            await self._check([text])
            yield text
            yield finish

    async def text(self, request: ChatRequest) -> tuple[str, Finish]:
        text, finish = await _twice(partial(self._whole, request))
        await self._check([text])
        return text, finish

    async def structured(
        self, request: ChatRequest, answer_type: type[T], schema: dict[str, Any] | None = None
    ) -> T:
        answer = await self._structured(request, answer_type, schema)
        await self._check(texts_in(msgspec.to_builtins(answer)))
        return answer

    async def rating_above(self, cap: Rating, texts: Iterable[str]) -> Rating | None:
        blank = self.request((), samplers=self.steady_samplers(1))
        return await check.rating_above(cap, texts, self._structured, blank)

    async def _cap(self) -> Rating:
        async with self.scope.engine.database.connection() as db:
            return (await players.caps(db, self.scope.story_id)).enforced

    async def _check(self, texts: Iterable[str]) -> None:
        cap = await self._cap()
        if cap != "Unrated" and await (await self.of(self.scope, "rate")).rating_above(cap, texts):
            raise check.over_the_cap(cap)

    async def _stream(self, request: ChatRequest) -> AsyncGenerator[str | Finish]:
        async with (
            self._metered() as meter,
            aclosing(self.scope.engine.models.stream(self.server, request, meter)) as items,
        ):
            async for item in items:
                if not isinstance(item, Thought):
                    yield item

    async def _whole(self, request: ChatRequest) -> tuple[str, Finish]:
        text, most = "", self.scope.engine.settings.limits.message_chars
        finish = Finish("length", None)
        async with aclosing(self._stream(request)) as items:
            async for item in items:
                if isinstance(item, Finish):
                    finish = item
                elif len(text := text + item) > most:
                    break
        return text[:most], finish

    async def _structured(
        self, request: ChatRequest, answer_type: type[T], schema: dict[str, Any] | None = None
    ) -> T:
        async def call() -> T:
            async with self._metered() as meter:
                models = self.scope.engine.models
                return await models.structured(self.server, request, answer_type, schema, meter)

        return await _twice(call)

    @asynccontextmanager
    async def _metered(self) -> AsyncIterator[Meter]:
        engine, meter, outcome = self.scope.engine, Meter(), "cancelled"
        at = engine.now()
        try:
            yield meter
            outcome = meter.finish.reason if meter.finish else outcome
        except Problem as problem:
            outcome = problem.code
            if isinstance(problem, ModelFailure) and await self._cap() != "Unrated":
                raise check.without_quotes(problem) from None
            raise
        finally:
            usage = meter.finish.usage if meter.finish else None
            call = Call(
                at=at,
                correlation_id=self.scope.author.correlation_id,
                purpose=self.purpose,
                provider_id=self.route.provider_id,
                model=self.route.model,
                outcome=outcome,
                prompt_tokens=usage.prompt_tokens if usage else None,
                cached_tokens=usage.cached_tokens if usage else None,
                reply_tokens=usage.reply_tokens if usage else None,
                first_token_ms=meter.first_token_ms,
                total_ms=meter.elapsed_ms(),
            )
            await asyncio.shield(_record(self.scope, call, usage))


async def list_calls(scope: Scope, asked: Range) -> Slice[NumberedCall]:
    async with scope.engine.database.connection() as db:
        found = await calls.of_story(db, scope.story_id, one_more(asked))
    return by_position(found, asked, lambda call: call.position)


async def _twice(call: Callable[[], Awaitable[T]]) -> T:
    """A job may take several calls, and one hiccup should not cost it those already made."""
    try:
        return await call()
    except ModelFailure as failure:
        if failure.code not in ("model_error", "reply_cut"):
            raise
    return await call()


async def _record(scope: Scope, call: Call, usage: Usage | None) -> None:
    with suppress(Unavailable):  # An answer is worth more than the record of its cost.
        async with scope.engine.database.transaction() as db:
            await tallies.add(db, of_call(call.model, call.purpose, call.outcome, usage))
            await calls.add(db, scope.story_id, call)
