"""What the client needs to know about a kind of server."""

from collections.abc import AsyncGenerator, Callable, Iterable, Mapping
from contextlib import aclosing
from typing import Any, Literal, Protocol

import httpx
from httpx_sse import EventSource
from msgspec import Struct

from canonry_domain.context.chat import Usage
from canonry_models.calls import ChatRequest, ModelInfo, Server
from canonry_models.listings import Fetch
from canonry_models.settings import Fields, Setting

EndingKind = Literal["complete", "length", "moderated", "error"]


class Ending(Struct, frozen=True):
    """Why a reply ended. `said` is the server's word for it."""

    kind: EndingKind
    said: str


class Delta(Struct, frozen=True, kw_only=True):
    """What one event of a stream adds."""

    text: str = ""
    thought: str = ""
    ending: Ending | None = None
    usage: Usage | None = None


# It gives None for an event that is no part of a reply, as some gateways add.
Reader = Callable[[Any], Delta | None]


class Dialect(Protocol):
    """What reads JSON raises msgspec.ValidationError if it is not in this dialect."""

    def headers(self, key: str) -> dict[str, str]: ...

    def chat_url(self, base_url: str, model: str) -> str: ...

    def chat_body(self, request: ChatRequest) -> Fields:
        """The part of the body that every server of this kind takes."""

    def settings(self, server: Server, request: ChatRequest) -> Iterable[Setting]:
        """The rest."""

    def events(self, response: httpx.Response) -> AsyncGenerator[str]:
        """The JSON text of each event, without keep-alives."""

    def reader(self) -> Reader:
        """For the events of one stream."""

    async def list_models(self, base_url: str, fetch: Fetch) -> list[ModelInfo]: ...


def ending(said: str | None, kinds: Mapping[str, EndingKind]) -> Ending | None:
    return Ending(kinds.get(said, "complete"), said) if said else None


def bearer(key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if key else {}


async def server_sent_events(response: httpx.Response) -> AsyncGenerator[str]:
    """A body that is no stream counts as one event, since it may be an error or a whole reply."""
    if "text/event-stream" not in response.headers.get("content-type", ""):
        await response.aread()
        yield response.text
        return
    async with aclosing(EventSource(response).aiter_sse()) as source:
        async for event in source:
            if event.data.strip() and event.event != "ping":
                yield event.data
