"""Prompts, before and after they are sent, and what was learned from their replies."""

import asyncio
from typing import Annotated

from litestar import Router, get, post
from litestar.params import FromPath, JSONBody
from msgspec import Meta, Struct

from canonry_api.http.bodies import Body, shown_as
from canonry_api.http.callers import TheStory
from canonry_api.http.looking import AsOf, Spoilers, TheLook
from canonry_api.routes.lore_shapes import LoreVerdict, show_verdicts
from canonry_api.routes.timeline import Aside, Audience
from canonry_domain.context.chat import ChatMessage, Usage
from canonry_domain.context.manifest import Manifest
from canonry_domain.extraction.proposal import Refusal
from canonry_domain.timeline.decide import Line
from canonry_engine.context import inspect
from canonry_engine.extraction import proposals
from canonry_engine.timeline import reasoning


class NextTurn(Body):
    speaker_id: str | None = None
    text: str | None = None
    audience: Audience | None = None
    aside: Aside = False
    as_of: AsOf | None = None


class Context(Struct):
    speaker_id: str
    messages: tuple[ChatMessage, ...]
    manifest: Manifest


class NextLore(Struct):
    speaker_id: str
    entries: list[LoreVerdict]


class SentContext(Struct):
    messages: tuple[ChatMessage, ...] | None
    manifest: Manifest
    model: str
    usage: Annotated[Usage | None, Meta(description="As the server counted, if it did.")]


class Reasoning(Struct):
    text: str


class Proposal(Struct):
    kind: proposals.Kind
    text: str
    quote: str
    message_id: Annotated[str | None, Meta(description="Where an accepted one's quote stands.")]
    memory_id: str | None
    refusal: Annotated[Refusal | None, Meta(description="Null if it was accepted.")]


class Proposals(Struct):
    items: list[Proposal]
    pending: Annotated[bool, Meta(description="A model has yet to read some of the turn.")]


@post("/context", status_code=200)
async def preview_context(
    story: TheStory, data: JSONBody[NextTurn], spoilers: Spoilers = False
) -> Context:
    """What a turn would send. Writes nothing and calls no chat model."""
    draft = Line(text=data.text or "", audience=data.audience, aside=data.aside)
    speaker_id, context = await inspect.preview_context(
        story, data.speaker_id, draft, data.as_of, spoilers=spoilers
    )
    return Context(speaker_id, context.messages, context.manifest)


@post("/lore", status_code=200)
async def explain_lore(story: TheStory, data: JSONBody[NextTurn]) -> NextLore:
    """For the turn that `/context` shows, which entries fire, and why each other one does not."""
    draft = Line(text=data.text or "", audience=data.audience, aside=data.aside)
    speaker_id, context = await inspect.preview_context(story, data.speaker_id, draft, data.as_of)
    verdicts = await asyncio.to_thread(list, context.lore.explained()) if context.lore else []
    return NextLore(speaker_id, show_verdicts(verdicts))


@get("/messages/{message_id:str}/context")
async def get_context(
    story: TheStory, message_id: FromPath[str], spoilers: Spoilers = False
) -> SentContext:
    """What was sent for a reply. Only a story's newest 200 replies keep their `messages`."""
    sent, generated = await inspect.context_of_reply(story, message_id, spoilers=spoilers)
    return SentContext(sent, generated.manifest, generated.model, generated.usage)


@get("/messages/{message_id:str}/reasoning")
async def get_reasoning(story: TheStory, message_id: FromPath[str], looking: TheLook) -> Reasoning:
    """What the model thought before a reply. Only a story's newest 200 replies keep it."""
    return Reasoning(await reasoning.get_reasoning(story, message_id, looking))


@get("/messages/{message_id:str}/proposals")
async def get_proposals(story: TheStory, message_id: FromPath[str]) -> Proposals:
    """What was proposed for memory from a message, and from the player's line that it answers.

    The refused are those of every call that read either, so some may quote a neighbour.
    """
    return shown_as(Proposals)(await proposals.proposals_for(story, message_id))


story_router = Router(
    "/",
    tags=["Context"],
    route_handlers=[preview_context, explain_lore, get_context, get_reasoning, get_proposals],
)
