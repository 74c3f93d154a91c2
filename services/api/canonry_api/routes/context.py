"""Prompts, before and after they are sent."""

from litestar import Router, get, post
from litestar.params import FromPath, JSONBody
from msgspec import Struct

from canonry_api.http.bodies import Body
from canonry_api.http.callers import TheStory
from canonry_api.http.looking import AsOf
from canonry_domain.context.chat import ChatMessage
from canonry_domain.context.manifest import Manifest
from canonry_engine.context import inspect


class NextTurn(Body):
    speaker_id: str | None = None
    text: str | None = None
    as_of: AsOf | None = None


class Context(Struct):
    messages: tuple[ChatMessage, ...]
    manifest: Manifest


class SentContext(Struct):
    messages: tuple[ChatMessage, ...] | None
    manifest: Manifest


@post("/context", status_code=200)
async def preview_context(story: TheStory, data: JSONBody[NextTurn]) -> Context:
    """What a turn would send. Writes nothing and calls no chat model."""
    context = await inspect.preview_context(story, data.speaker_id, data.text, data.as_of)
    return Context(context.messages, context.manifest)


@get("/messages/{message_id:str}/context")
async def get_context(story: TheStory, message_id: FromPath[str]) -> SentContext:
    """What was sent for a reply. Only a story's newest 200 replies keep their `messages`."""
    return SentContext(*await inspect.context_of_reply(story, message_id))


story_router = Router("/", tags=["Context"], route_handlers=[preview_context, get_context])
