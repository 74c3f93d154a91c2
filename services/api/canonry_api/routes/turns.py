"""Everything that has a model write."""

from typing import Annotated

from litestar import Response, Router, get, post
from litestar.params import FromPath, HeaderParameter, JSONBody
from litestar.response import ServerSentEvent
from msgspec import Meta, Struct

from canonry_api.http.bodies import Body
from canonry_api.http.callers import TheStory
from canonry_api.http.compression import STREAMS
from canonry_api.http.request import ApiRequest
from canonry_api.http.streams import EVENT_STREAM
from canonry_api.routes import answers
from canonry_api.routes.answers import Exchange, Turn, show_turn
from canonry_api.routes.timeline import Aside, Audience, Message
from canonry_domain.problems import Invalid
from canonry_domain.timeline.decide import Line
from canonry_engine.timeline import following, impersonation, turns

Responder = Annotated[str, Meta(description="Who answers: a character's id, or `narrator`.")]


class NewTurn(Body):
    text: str | None = None
    choice_id: Annotated[str, Meta(description="One of /choices, in place of `text`.")] | None = (
        None
    )
    speaker_id: Responder | None = None
    audience: Audience | None = None
    aside: Aside = False


class GoOn(Body):
    speaker_id: Responder | None = None


class Regeneration(Body):
    feedback: Annotated[str, Meta(description="For this reply only. Never remembered.")] | None = (
        None
    )
    speaker_id: Responder | None = None


class Impersonation(Body):
    hint: str | None = None


class Draft(Struct):
    text: str


@post("/turns")
async def take_turn(
    request: ApiRequest, story: TheStory, data: JSONBody[NewTurn]
) -> Response[Exchange]:
    """Store the player's message and answer it.

    With `Accept: text/event-stream` the events are `message`, `turn`, any `reasoning`, `token`s,
    then `reply` or `error`. The reply is finished and stored even if the connection drops.
    """
    if (data.text is None) == (data.choice_id is None):
        raise Invalid("invalid_request", "Send either `text` or `choice_id`.")
    line = Line(text=data.text or "", audience=data.audience, aside=data.aside)
    turn = await turns.start_turn(story, line, data.speaker_id, data.choice_id)
    return await answers.with_exchange(request, story, turn)


@post("/go-on")
async def go_on(
    request: ApiRequest, story: TheStory, data: JSONBody[GoOn | None] = None
) -> Response[Message]:
    """Have the next message written with no line from the player. It streams as a turn does."""
    turn = await turns.go_on(story, data.speaker_id if data else None)
    return await answers.with_reply(request, story, turn)


@post("/messages/{message_id:str}/regenerate")
async def regenerate(
    request: ApiRequest,
    story: TheStory,
    message_id: FromPath[str],
    data: JSONBody[Regeneration | None] = None,
) -> Response[Message]:
    """Write an alternative to a reply, and choose it. It streams as a turn does."""
    asked = data or Regeneration()
    turn = await turns.regenerate(story, message_id, asked.speaker_id, asked.feedback or "")
    return await answers.with_reply(request, story, turn)


@post("/messages/{message_id:str}/continue", status_code=200)
async def continue_reply(
    request: ApiRequest, story: TheStory, message_id: FromPath[str]
) -> Response[Message]:
    """Add to a reply, as a new revision. It streams the added text as a turn does."""
    return await answers.with_reply(request, story, await turns.continue_reply(story, message_id))


@post("/impersonate", status_code=200)
async def impersonate(story: TheStory, data: JSONBody[Impersonation | None] = None) -> Draft:
    """Draft the player's next line. Writes nothing."""
    return Draft(await impersonation.impersonate(story, (data.hint if data else "") or ""))


@post("/turns/{turn_id:str}/retry")
async def retry_turn(
    request: ApiRequest, story: TheStory, turn_id: FromPath[str]
) -> Response[Exchange]:
    """Try the story's last turn again, if it failed. It answers as `POST /turns` does."""
    return await answers.with_exchange(request, story, await turns.retry_turn(story, turn_id))


@get("/turns/{turn_id:str}")
async def get_turn(story: TheStory, turn_id: FromPath[str]) -> Turn:
    return show_turn(await following.get_turn(story, turn_id))


@get("/turns/{turn_id:str}/stream", media_type=EVENT_STREAM)
async def stream_turn(
    story: TheStory,
    turn_id: FromPath[str],
    last_event_id: Annotated[str | None, HeaderParameter(name="Last-Event-ID")] = None,
) -> ServerSentEvent:
    """A turn's events from the start, or its reasoning and tokens from `Last-Event-ID` on."""
    return answers.stream(story, await following.get_turn(story, turn_id), last_event_id)


@post("/turns/{turn_id:str}/stop", status_code=200)
async def stop_turn(story: TheStory, turn_id: FromPath[str]) -> Turn:
    """What has been written so far becomes the reply."""
    return show_turn(await following.stop_turn(story, turn_id))


story_router = Router(
    "/",
    tags=["Turns"],
    opt={STREAMS: True},
    route_handlers=[
        take_turn,
        go_on,
        regenerate,
        continue_reply,
        impersonate,
        retry_turn,
        get_turn,
        stream_turn,
        stop_turn,
    ],
)
