"""Messages and sessions."""

from datetime import datetime
from typing import Annotated

from litestar import Router, get, post
from litestar.params import FromPath, JSONBody
from msgspec import Meta, Struct

from canonry_api.http.bodies import Body, shown_as
from canonry_api.http.callers import TheStory
from canonry_api.http.pages import Page, ThePage, page_of, page_within
from canonry_domain.timeline import message as domain
from canonry_domain.timeline.decide import Line
from canonry_engine.timeline import messages

Audience = Annotated[list[str], Meta(description="Makes it a whisper that only these ids hear.")]


class NewMessage(Body):
    text: str
    speaker_id: Annotated[str, Meta(description="The player, if left out.")] | None = None
    audience: Audience | None = None
    at: Annotated[datetime, Meta(tz=True)] | None = None


class Message(Struct, kw_only=True):
    id: str
    speaker_id: str
    text: str
    at: datetime
    witnesses: tuple[str, ...]
    alternatives: list[str]
    parent_id: str | None
    revision: int
    session: int
    finish: domain.Finish | None


class Session(Struct):
    id: str
    number: int
    at: datetime
    anchor_id: str | None


def show(message: domain.Message) -> Message:
    return Message(
        id=message.id,
        speaker_id=message.speaker_id,
        text=message.text,
        at=message.at,
        witnesses=message.witnesses,
        alternatives=[message.id],
        parent_id=message.parent_id,
        revision=message.revision,
        session=message.session,
        finish=message.finish,
    )


@post("/messages")
async def add_message(story: TheStory, data: JSONBody[NewMessage]) -> Message:
    """Add a line to the timeline. No reply is generated."""
    line = Line(text=data.text, speaker_id=data.speaker_id, audience=data.audience)
    return show(await messages.add_message(story, line, data.at))


@get("/messages")
async def list_messages(story: TheStory, ordered_page: ThePage) -> Page[Message]:
    return page_of(await messages.list_messages(story, ordered_page), show)


@get("/messages/{message_id:str}")
async def get_message(story: TheStory, message_id: FromPath[str]) -> Message:
    return show(await messages.get_message(story, message_id))


@post("/sessions")
async def start_session(story: TheStory) -> Session:
    """Begin a sitting with an empty transcript window. Memory carries on."""
    return shown_as(Session)(await messages.start_session(story))


@get("/sessions")
async def list_sessions(story: TheStory, page: ThePage) -> Page[Session]:
    return page_within(await messages.list_sessions(story), page, shown_as(Session))


story_router = Router(
    "/",
    tags=["Timeline"],
    route_handlers=[add_message, list_messages, get_message, start_session, list_sessions],
)
