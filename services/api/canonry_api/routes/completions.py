"""A story as a model, for front ends that speak OpenAI's API."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable
from contextlib import aclosing
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from litestar import Request, Response, Router, get, post
from litestar.background_tasks import BackgroundTask
from litestar.di import Provide
from litestar.params import FromPath, HeaderParameter, JSONBody
from litestar.response import Stream

from canonry_api.http.callers import TheCaller, provide_caller
from canonry_api.http.problems import FailedTurn, ProblemDetails, describe, respond
from canonry_api.http.request import A_WHOLE_CHAT, ApiRequest
from canonry_api.http.streams import EVENT_STREAM
from canonry_api.routes import completion_shapes as shapes
from canonry_api.routes.completion_shapes import ChoiceMessage, Completion, StoryModel, StoryModels
from canonry_domain.problems import Gone, Invalid
from canonry_domain.timeline.turn import Turn
from canonry_engine.front_ends.completions import complete
from canonry_engine.front_ends.replies import Finish, Piece, Thought
from canonry_engine.scope import Scope
from canonry_engine.stories import overviews

T = TypeVar("T")
Pieces = AsyncGenerator[tuple[int, Piece]]

PREFIX = "story/"


@get("/models")
async def list_story_models(caller: TheCaller) -> StoryModels:
    """The caller's stories, the last played first."""
    found = await overviews.playable(caller)
    now = caller.engine.now()
    return StoryModels(
        data=[
            StoryModel(id=PREFIX + id_, name=s.title, created=int((s.played_at or now).timestamp()))
            for id_, s in found.items()
        ]
    )


@get("/models/story/{story_id:str}")
async def get_story_model(caller: TheCaller, story_id: FromPath[str]) -> StoryModel:
    story = await overviews.get_story(await Scope.of_caller(caller, story_id))
    played_at = int(story.played_at.timestamp())
    return StoryModel(id=PREFIX + story_id, name=story.story.title, created=played_at)


@post("/chat/completions", status_code=200, opt={A_WHOLE_CHAT: True})
async def complete_chat(
    request: ApiRequest,
    caller: TheCaller,
    data: JSONBody[shapes.CompletionRequest],
    generation_type: Annotated[str | None, HeaderParameter(name="X-Generation-Type")] = None,
) -> Response[Completion]:
    """Bring the timeline in line with `messages`, and answer them with the story's memory added.

    With `stream` the status waits for the first word, so that a failure has its own.
    """
    model = data.model.strip()
    if not model.startswith(PREFIX):
        raise Gone(
            "model_not_found",
            f"A model here is a story, written as {PREFIX} and its id. GET /v1/models lists them.",
        )
    pieces = _failing(complete(caller, model.removeprefix(PREFIX), data.as_asked(generation_type)))
    answer = Completion(
        id=f"chatcmpl-{caller.correlation_id}",
        created=int(caller.engine.now().timestamp()),
        model=model,
        choices=[],
        usage=None,
    )
    if not data.stream:
        return Response(await _while_connected(request, _whole(answer, pieces)))
    first = await _while_connected(request, anext(pieces))
    with_usage = bool(data.stream_options and data.stream_options.include_usage)
    return Stream(  # type: ignore[return-value]
        _events(answer, _resumed(first, pieces), with_usage=with_usage),
        media_type=EVENT_STREAM,
        headers={"Cache-Control": "no-cache", "X-Accel-Buffering": "no"},
        background=BackgroundTask(_close, pieces),
    )


async def _failing(pieces: AsyncGenerator[tuple[int, Piece | Turn]]) -> Pieces:
    async with aclosing(pieces):
        async for number, piece in pieces:
            if isinstance(piece, Turn):
                raise FailedTurn(piece)
            yield number, piece


async def _resumed(first: tuple[int, Piece], rest: Pieces) -> Pieces:
    yield first
    async for each in rest:
        yield each


async def _close(pieces: Pieces) -> None:
    await pieces.aclose()


async def _while_connected(request: ApiRequest, work: Awaitable[T]) -> T:
    """Once the body is read, all that can still come from a client is that it has hung up."""
    working, hung_up = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([working, hung_up], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise Invalid("stopped", "The connection was closed, which stops the reply.")
        return working.result()
    finally:
        working.cancel()
        hung_up.cancel()


async def _whole(answer: Completion, pieces: Pieces) -> Completion:
    text, reasoning = "", ""
    async for number, piece in pieces:
        if isinstance(piece, Finish):
            cut = piece.misread_chars
            message = ChoiceMessage("assistant", text[cut:], reasoning + text[:cut] or None)
            choice = shapes.Choice(index=number, message=message, finish_reason=_reason(piece))
            answer.choices.append(choice)
            answer.usage, text, reasoning = _counted(answer.usage, piece), "", ""
        elif isinstance(piece, Thought):
            reasoning += piece.text
        else:
            text += piece
    return answer


async def _events(answer: Completion, pieces: Pieces, *, with_usage: bool) -> AsyncIterator[bytes]:
    def chunk(*choices: shapes.ChunkChoice, usage: shapes.TokenCounts | None = None) -> bytes:
        id_, created, model = answer.id, answer.created, answer.model
        return _data(
            shapes.Chunk(id=id_, created=created, model=model, choices=[*choices], usage=usage)
        )

    begun = -1
    try:
        async for number, piece in pieces:
            choice = shapes.ChunkChoice(index=number, delta=ChoiceMessage())
            if begun != (begun := number):
                choice.delta.role = "assistant"
            if isinstance(piece, Finish):
                choice.finish_reason, answer.usage = _reason(piece), _counted(answer.usage, piece)
            elif isinstance(piece, Thought):
                choice.delta.reasoning_content = piece.text
            else:
                choice.delta.content = piece
            yield chunk(choice)
    except Exception as error:  # The status is long sent, so this is the only way to tell.
        yield _data(_as_error(describe(error)))
        return
    if with_usage and answer.usage:
        yield chunk(usage=answer.usage)
    yield b"data: [DONE]\n\n"


def _data(payload: object) -> bytes:
    return b"data: %s\n\n" % msgspec.json.encode(payload)


def _reason(finish: Finish) -> Literal["stop", "length"]:
    return "length" if finish.reason == "length" else "stop"


def _counted(before: shapes.TokenCounts | None, finish: Finish) -> shapes.TokenCounts | None:
    if not (usage := finish.usage):
        return before
    prompt = usage.prompt_tokens + (before.prompt_tokens if before else 0)
    reply = usage.reply_tokens + (before.completion_tokens if before else 0)
    return shapes.TokenCounts(prompt, reply, prompt + reply)


def _as_error(problem: ProblemDetails) -> dict[str, Any]:
    kind = "invalid_request_error" if problem.status < 500 else "server_error"
    return {"error": {"message": problem.detail, "type": kind, "code": problem.code}}


def _respond(request: Request[Any, Any, Any], error: Exception) -> Response[Any]:
    """Problem details, with OpenAI's `error` among them."""
    response: Response[Any] = respond(request, error)
    response.content = msgspec.to_builtins(response.content) | _as_error(response.content)
    # What is safe to try again has been, and OpenAI's clients would pay for two more calls.
    response.headers["X-Should-Retry"] = "false"
    return response


router = Router(
    "/v1",
    tags=["Other front ends"],
    security=[{"bearer": []}],
    dependencies={"caller": Provide(provide_caller)},
    exception_handlers={Exception: _respond},
    route_handlers=[list_story_models, get_story_model, complete_chat],
)
