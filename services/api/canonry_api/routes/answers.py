"""Answering with a turn: whole once it has ended, or as server-sent events."""

import re
from collections.abc import AsyncIterator
from typing import Any, Literal

from litestar import Response
from litestar.response import ServerSentEvent, ServerSentEventMessage
from msgspec import Struct

from canonry_api.http.bodies import shown_as
from canonry_api.http.problems import FailedTurn, describe
from canonry_api.http.request import ApiRequest
from canonry_api.http.streams import event, wants_stream
from canonry_api.routes.timeline import Message, show
from canonry_domain.problems import Invalid
from canonry_domain.timeline import turn as domain
from canonry_engine.scope import Scope
from canonry_engine.timeline import following, messages


class Failure(Struct):
    code: str
    detail: str
    partial_text: str


class Turn(Struct, kw_only=True):
    id: str
    kind: Literal["reply", "regenerate", "continue"]
    message_id: str | None
    target_id: str | None
    speaker_id: str
    state: Literal["running", "done", "failed"]
    reply_id: str | None
    failure: Failure | None


class Exchange(Struct):
    message: Message | None
    reply: Message


def show_turn(turn: domain.Turn) -> Turn:
    return Turn(
        id=turn.id,
        kind=turn.task.kind,
        message_id=turn.task.message_id,
        target_id=turn.task.target_id,
        speaker_id=turn.task.speaker_id,
        state=turn.state,
        reply_id=turn.reply_id,
        failure=shown_as(Failure)(turn.failure) if turn.failure else None,
    )


async def with_exchange(request: ApiRequest, story: Scope, turn: domain.Turn) -> Response[Any]:
    if wants_stream(request):
        return stream(story, turn, None)
    reply = await _reply(story, await following.finished(story, turn))
    return Response(Exchange(await _message(story, turn), reply))


async def with_reply(request: ApiRequest, story: Scope, turn: domain.Turn) -> Response[Any]:
    if wants_stream(request):
        return stream(story, turn, None)
    return Response(await _reply(story, await following.finished(story, turn)))


def stream(story: Scope, turn: domain.Turn, last_event_id: str | None) -> ServerSentEvent:
    if not (read := re.fullmatch(r"([0-9]{1,9})(?:\+([0-9]{1,9}))?", last_event_id or "0")):
        raise Invalid(
            "invalid_event_id", "`Last-Event-ID` must be the id of a `token` or `reasoning` event."
        )
    return ServerSentEvent(_events(story, turn, int(read[1]), int(read[2] or 0)), status_code=200)


async def _events(
    story: Scope, turn: domain.Turn, written: int, thought: int
) -> AsyncIterator[ServerSentEventMessage]:
    def so_far() -> str:
        """The characters sent of the reply and, if there is any, of the reasoning."""
        return f"{written}+{thought}" if thought else str(written)

    try:
        if not (written or thought):
            if message := await _message(story, turn):
                yield event("message", message)
            yield event("turn", show_turn(turn))
        async for item in following.follow_turn(story, turn, written, thought):
            if isinstance(item, following.Token):
                written = item.offset
                yield event("token", {"text": item.text}, so_far())
            elif isinstance(item, following.Reasoning):
                thought = item.offset
                yield event("reasoning", {"text": item.text}, so_far())
            elif isinstance(item, following.Staged):
                yield event("stage", {"stage": item.stage})
            elif item.state == "running":
                yield ServerSentEventMessage(data=None, comment="waiting")
            else:
                yield event("reply", await _reply(story, item))
    except Exception as error:  # The status is long sent, so this is the only way to tell.
        yield event("error", describe(error))


async def _message(story: Scope, turn: domain.Turn) -> Message | None:
    message_id = turn.task.message_id
    return show(await messages.get_message(story, message_id)) if message_id else None


async def _reply(story: Scope, ended: domain.Turn) -> Message:
    if ended.reply_id is None:
        raise FailedTurn(ended)
    return show(await messages.get_message(story, ended.reply_id))
