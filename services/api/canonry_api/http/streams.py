"""Server-sent events."""

import msgspec
from litestar.response import ServerSentEventMessage

from canonry_api.http.request import ApiRequest

EVENT_STREAM = "text/event-stream"


def wants_stream(request: ApiRequest) -> bool:
    return EVENT_STREAM in request.headers.get("accept", "")


def event(name: str, data: object, event_id: int | str | None = None) -> ServerSentEventMessage:
    return ServerSentEventMessage(msgspec.json.encode(data), event=name, id=event_id, sep="\n")
