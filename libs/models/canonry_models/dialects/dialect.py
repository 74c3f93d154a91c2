"""What the client needs to know about a kind of server."""

from collections.abc import AsyncGenerator
from typing import Any, Protocol

import httpx
from msgspec import Struct

from canonry_domain.context.chat import Usage
from canonry_models.calls import ChatRequest, ModelInfo


class Delta(Struct, frozen=True, kw_only=True):
    """What one event of a stream adds. `finish` is the server's word for why the reply ended."""

    text: str = ""
    thought: str = ""
    finish: str | None = None
    usage: Usage | None = None


class Dialect(Protocol):
    """The readers raise msgspec.ValidationError for JSON that is not in this dialect."""

    CHAT_PATH: str
    MODELS_PATH: str
    # Fields that only some servers of this kind take, each with its other name if it has one.
    NEGOTIABLE: dict[str, str | None]

    def chat_body(self, request: ChatRequest) -> dict[str, Any]: ...

    def events(self, response: httpx.Response) -> AsyncGenerator[str]:
        """The JSON text of each event, without keep-alives."""

    def read_event(self, event: Any) -> Delta | None:
        """None for an event that is no part of a reply, as some gateways add."""

    def read_models(self, listing: Any) -> list[ModelInfo]: ...
