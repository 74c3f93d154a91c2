"""Turns, answered whole or as server-sent events."""

import re
from collections.abc import AsyncIterator
from typing import Annotated, Any, Literal

import msgspec
from litestar import Response, Router, get, post
from litestar.params import FromPath, HeaderParameter, JSONBody
from litestar.response import ServerSentEvent, ServerSentEventMessage
from msgspec import Meta, Struct

from canonry_api.http.bodies import Body, shown_as
from canonry_api.http.callers import TheStory
from canonry_api.http.problems import FailedTurn, describe
from canonry_api.http.request import ApiRequest
from canonry_api.routes.timeline import Audience, Message, show
from canonry_domain.problems import Invalid
from canonry_domain.timeline import turn as domain
from canonry_domain.timeline.decide import Line
from canonry_engine.scope import Scope
from canonry_engine.timeline import messages, turns

EVENT_STREAM = "text/event-stream"


class NewTurn(Body):
    text: str
    speaker_id: Annotated[str, Meta(description="Who answers.")] | None = None
    audience: Audience | None = None


class Failure(Struct):
    code: str
    detail: str
    partial_text: str


class Turn(Struct):
    id: str
    message_id: str
    speaker_id: str
    state: Literal["running", "done", "failed"]
    reply_id: str | None
    failure: Failure | None


class Exchange(Struct):
    message: Message
    reply: Message


@post("/turns")
async def take_turn(
    request: ApiRequest, story: TheStory, data: JSONBody[NewTurn]
) -> Response[Exchange]:
    """Store the player's message and answer it.

    With `Accept: text/event-stream` the events are `message`, `turn`, `token`s, then `reply` or
    `error`. The reply is finished and stored even if the connection drops.
    """
    line = Line(text=data.text, audience=data.audience)
    return await _answer(request, story, await turns.start_turn(story, line, data.speaker_id))


@post("/turns/{turn_id:str}/retry")
async def retry_turn(
    request: ApiRequest, story: TheStory, turn_id: FromPath[str]
) -> Response[Exchange]:
    """Try again to answer a failed turn's message. It answers as `POST /turns` does."""
    return await _answer(request, story, await turns.retry_turn(story, turn_id))


@get("/turns/{turn_id:str}")
async def get_turn(story: TheStory, turn_id: FromPath[str]) -> Turn:
    return shown_as(Turn)(await turns.get_turn(story, turn_id))


@get("/turns/{turn_id:str}/stream", media_type=EVENT_STREAM)
async def stream_turn(
    story: TheStory,
    turn_id: FromPath[str],
    last_event_id: Annotated[str | None, HeaderParameter(name="Last-Event-ID")] = None,
) -> ServerSentEvent:
    """A turn's events from the start, or its tokens from `Last-Event-ID` on."""
    return _stream(story, await turns.get_turn(story, turn_id), last_event_id)


@post("/turns/{turn_id:str}/stop", status_code=200)
async def stop_turn(story: TheStory, turn_id: FromPath[str]) -> Turn:
    """What has been written so far becomes the reply."""
    return shown_as(Turn)(await turns.stop_turn(story, turn_id))


async def _answer(request: ApiRequest, story: Scope, turn: domain.Turn) -> Response[Any]:
    if EVENT_STREAM in request.headers.get("accept", ""):
        return _stream(story, turn, None)
    reply = await _reply(story, await turns.finished(story, turn))
    return Response(Exchange(show(await messages.get_message(story, turn.message_id)), reply))


def _stream(story: Scope, turn: domain.Turn, last_event_id: str | None) -> ServerSentEvent:
    if last_event_id and not re.fullmatch("[0-9]{1,9}", last_event_id):
        raise Invalid("invalid_event_id", "`Last-Event-ID` must be the id of a `token` event.")
    return ServerSentEvent(_events(story, turn, int(last_event_id or 0)), status_code=200)


async def _events(
    story: Scope, turn: domain.Turn, offset: int
) -> AsyncIterator[ServerSentEventMessage]:
    try:
        if not offset:
            yield _event("message", show(await messages.get_message(story, turn.message_id)))
            yield _event("turn", shown_as(Turn)(turn))
        async for item in turns.follow_turn(story, turn, offset):
            if isinstance(item, turns.Token):
                yield _event("token", {"text": item.text}, item.offset)
            elif item.state == "running":
                yield ServerSentEventMessage(data=None, comment="waiting")
            else:
                yield _event("reply", await _reply(story, item))
    except Exception as error:  # The status is long sent, so this is the only way to tell.
        yield _event("error", describe(error))


async def _reply(story: Scope, ended: domain.Turn) -> Message:
    if ended.reply_id is None:
        raise FailedTurn(ended)
    return show(await messages.get_message(story, ended.reply_id))


def _event(name: str, data: object, event_id: int | None = None) -> ServerSentEventMessage:
    return ServerSentEventMessage(msgspec.json.encode(data), event=name, id=event_id, sep="\n")


story_router = Router(
    "/", tags=["Turns"], route_handlers=[take_turn, retry_turn, get_turn, stream_turn, stop_turn]
)
