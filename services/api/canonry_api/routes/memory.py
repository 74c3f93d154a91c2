"""Memories, and recall."""

from typing import Annotated, Literal

from litestar import Router, get, post
from litestar.params import FromQuery, JSONBody
from msgspec import Meta, Struct

from canonry_api.http.bodies import Body, shown_as
from canonry_api.http.callers import TheStory
from canonry_api.http.pages import MAX_LIMIT, Page, ThePage, page_of
from canonry_domain.memory.memory import Mode, Stance, Tier
from canonry_domain.recall.index import Kind
from canonry_engine.memory import memories
from canonry_engine.recall.search import recall_for

MAX_EVIDENCE = 50

VisibleTo = list[str] | Literal["everyone"]


class NewMemory(Body):
    text: str
    tier: Literal["canon", "heuristic"] = "canon"
    evidence: Annotated[list[str], Meta(max_length=MAX_EVIDENCE)] | None = None
    visible_to: VisibleTo | None = None


class Evidence(Struct):
    id: str
    message_id: str
    revision: int
    speaker_id: str
    quote: Annotated[str, Meta(description="An exact span of the message.")]
    stance: Stance
    mode: Mode


class Memory(Struct):
    id: str
    text: str
    tier: Tier
    status: Literal["true"]
    pinned: bool
    visible_to: VisibleTo
    evidence: list[Evidence]


class Recall(Body):
    query: str
    viewpoint: str | None = None
    kinds: list[Literal["message", "memory", "chapter", "lore"]] | None = None
    limit: Annotated[int, Meta(ge=1, le=MAX_LIMIT)] = 10


class Hit(Struct):
    kind: Kind
    id: str
    text: Annotated[str, Meta(description="Of a long message, the passage that matched.")]
    score: float
    reasons: tuple[str, ...]


@post("/memories")
async def write_memory(story: TheStory, data: JSONBody[NewMemory]) -> Memory:
    """Canon written here is pinned.

    Unless `visible_to` says who knows it, that is whoever witnessed its `evidence`, or with no
    evidence whoever is present.
    """
    written = await memories.write_memory(
        story,
        data.text,
        tier=data.tier,
        evidence_ids=data.evidence or (),
        visible_to=data.visible_to,
    )
    return shown_as(Memory)(written)


@get("/memories")
async def list_memories(
    story: TheStory,
    ordered_page: ThePage,
    viewpoint: FromQuery[str | None] = None,
    tier: FromQuery[Tier | None] = None,
) -> Page[Memory]:
    """What the player knows, or with `viewpoint` what one character does."""
    found = await memories.list_memories(story, ordered_page, viewpoint, tier)
    return page_of(found, shown_as(Memory))


@post("/recall", status_code=200)
async def recall(story: TheStory, data: JSONBody[Recall]) -> Page[Hit]:
    """Search with the ranking that turns use, best first. Writes nothing."""
    found = await recall_for(story, data.query, data.viewpoint, data.kinds, data.limit)
    hits = [
        Hit(each.hit.passage.kind, each.hit.passage.id, each.text, each.hit.score, each.hit.reasons)
        for each in found
    ]
    return Page(hits, None)


story_router = Router("/", tags=["Memory"], route_handlers=[write_memory, list_memories, recall])
