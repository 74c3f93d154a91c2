"""Calls to chat models: a streamed reply, a structured answer, and the list of models."""

import asyncio
import json
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Any, TypeVar

import httpx
import msgspec

from canonry_domain.documents import parse_json
from canonry_domain.limits import Limits
from canonry_domain.problems import Invalid
from canonry_domain.text import clean
from canonry_models import failures, refusals
from canonry_models.calls import ChatRequest, Finish, Meter, ModelInfo, Server, Thought
from canonry_models.connections import Connections
from canonry_models.dialects import DIALECTS
from canonry_models.dialects.dialect import Delta
from canonry_models.schemas import portable

T = TypeVar("T")

LISTING_SECONDS = 20
USAGE_SECONDS = 2  # The token counts can come in an event of their own, after the finish.
FAILED_FINISHES = {
    "content_filter": "its content filter stopped the reply",
    "error": "the reply ended in an error",
}


class ModelClient:
    """Every method raises ModelFailure and nothing else. A client belongs to one event loop."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._connections = Connections()

    async def stream(
        self, server: Server, request: ChatRequest, meter: Meter | None = None
    ) -> AsyncGenerator[str | Thought | Finish]:
        """Pieces of text, then a Finish. Closing or cancelling this hangs up on the server."""
        reason, usage, spoke, meter = None, None, False, meter or Meter()
        async with aclosing(self._deltas(server, request)) as deltas:
            async for delta in deltas:
                reason, usage = reason or delta.finish, delta.usage or usage
                if meter.first_token_ms is None and (delta.text or delta.thought):
                    meter.first_token_ms = meter.elapsed_ms()
                if thought := clean(delta.thought):
                    yield Thought(thought)
                if text := clean(delta.text):
                    spoke = spoke or not text.isspace()
                    yield text
        if not reason:
            raise failures.reply_cut()
        meter.finish = Finish("length" if reason == "length" else "complete", usage)
        if reason in FAILED_FINISHES:
            raise failures.model_error(server, FAILED_FINISHES[reason])
        if not spoke:
            raise failures.empty_reply(request, out_of_tokens=reason == "length")
        yield meter.finish

    async def structured(
        self,
        server: Server,
        request: ChatRequest,
        answer_type: type[T],
        schema: dict[str, Any] | None = None,
        meter: Meter | None = None,
    ) -> T:
        """An answer of this msgspec type. `schema` can narrow what the model may write."""
        schema = portable(schema or request.schema or msgspec.json.schema(answer_type))
        request = msgspec.structs.replace(request, schema=schema)
        # Streamed, so that it has a reply's deadlines and is stopped in the same way.
        items = [item async for item in self.stream(server, request, meter)]
        text = "".join(item for item in items if isinstance(item, str))
        try:
            answer = parse_json(_unwrap(text), self._limits, lambda part, _: clean(part))
            return msgspec.convert(answer, answer_type)
        except (Invalid, msgspec.ValidationError) as error:
            if any(isinstance(item, Finish) and item.reason == "length" for item in items):
                raise failures.answer_cut(request) from None
            cause = "it cannot be parsed" if isinstance(error, Invalid) else str(error)
            raise failures.bad_answer(server, cause) from None

    async def list_models(self, server: Server) -> list[ModelInfo]:
        """The server's models, in order of id."""
        wait_seconds = min(LISTING_SECONDS, self._limits.first_word_seconds)
        try:
            async with (
                asyncio.timeout(wait_seconds),
                aclosing(await self._connections.open_listing(server)) as response,
            ):
                await response.aread()
        except TimeoutError:
            raise failures.unreachable(server, f"no answer in {wait_seconds:g} s") from None
        except httpx.RequestError:
            raise failures.unreachable(server, "the connection broke") from None
        try:
            models = _read(response.text, DIALECTS[server.kind].read_models, server, None)
        except ValueError:
            raise failures.wrong_address(server, "it sent no list of models") from None
        cleaned = {clean(model.id): model.context_tokens for model in models}
        return [ModelInfo(name, cleaned[name]) for name in sorted(cleaned)]

    async def aclose(self) -> None:
        await self._connections.aclose()

    async def _deltas(self, server: Server, request: ChatRequest) -> AsyncGenerator[Delta]:
        """The stream's events until it ends or breaks, within the limits on waiting."""
        dialect = DIALECTS[server.kind]
        now = asyncio.get_running_loop().time
        deadline = now() + self._limits.first_word_seconds
        understood = begun = finished = False
        event = ""
        try:
            # No time-out spans a yield: there it would cancel whatever the consumer is awaiting.
            async with asyncio.timeout_at(deadline):
                response = await self._connections.open_chat(server, request)
            async with aclosing(response), aclosing(dialect.events(response)) as events:
                while True:
                    async with asyncio.timeout_at(deadline):
                        event = await anext(events)
                    if not (delta := _read(event, dialect.read_event, server, request)):
                        continue
                    understood = True
                    yield delta
                    if delta.finish and not finished:
                        finished, deadline = True, now() + USAGE_SECONDS
                    elif (delta.text or delta.thought) and not finished:
                        begun, deadline = True, now() + self._limits.silence_seconds
        except TimeoutError:
            if not finished:
                raise failures.too_slow(self._limits, begun=begun) from None
        except msgspec.ValidationError as error:
            if understood and not finished:
                raise failures.model_error(server, f"an unreadable event: {error}") from None
        except (StopAsyncIteration, httpx.RequestError, ValueError):
            pass  # However the stream ended, the reply is whole if the finish came.
        if event.strip() and not understood:
            sent = "a web page" if refusals.is_page(event) else "something other than a reply"
            raise failures.wrong_address(server, f"it sent {sent}")


def _read(text: str, reader: Callable[[Any], T], server: Server, request: ChatRequest | None) -> T:
    """One JSON document that came under status 200. Raises ValueError if it makes no sense."""
    try:
        document = json.loads(text)  # Unlike msgspec's parser, it lets a lone surrogate through.
    except RecursionError:
        raise ValueError("The JSON is nested too deeply.") from None
    if refusals.error_in(document):
        raise refusals.explain(200, text, server, request)
    return reader(document)


def _unwrap(text: str) -> str:
    """The JSON object alone. A server that ignores the schema lets the model write around it."""
    if text.lstrip().startswith("<think>"):
        text = text.partition("</think>")[2]
    return text[text.find("{") : text.rfind("}") + 1]
