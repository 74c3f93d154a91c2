"""Recall, as both a turn and `/recall` do it."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

from canonry_domain.memory.knowledge import Known
from canonry_domain.recall.ranking import Hit, Query, rank
from canonry_domain.timeline.decide import check_text
from canonry_engine.scope import Scope
from canonry_store import memory, recall, stories
from canonry_store.database import Db


@dataclass(frozen=True)
class Found:
    hit: Hit
    memory: Known | None

    @property
    def text(self) -> str:
        return self.memory.text if self.memory else self.hit.passage.text


async def recall_for(
    scope: Scope, text: str, viewpoint: str | None, kinds: Collection[str] | None, limit: int
) -> list[Found]:
    check_text(text, scope.engine.settings.limits, "query")
    async with scope.engine.database.snapshot() as db:
        story = await stories.head(db, scope.story_id)
        return await search(scope, db, text, story.viewpoint(viewpoint), limit=limit, kinds=kinds)


async def search(
    scope: Scope,
    snapshot: Db,
    text: str,
    viewpoint: str,
    *,
    limit: int,
    kinds: Collection[str] | None = None,
    without: Collection[str] = (),
) -> list[Found]:
    """The best of what `viewpoint` knows, leaving out the messages and memories `without`."""
    embeddings = scope.engine.embeddings
    query = Query(text=text, vector=None, cosines={})
    if text and await embeddings.ready():
        (vector,) = await embeddings.embed([text])
        cosines = await recall.memory_cosines(snapshot, scope.story_id, embeddings.model, vector)
        query = Query(text=text, vector=vector, cosines=cosines)
    index = await scope.engine.indexes.current(snapshot, scope.story_id)
    ranked = rank(index, query, index.known_to(viewpoint, without=without))
    hits = list(islice((hit for hit in ranked if not kinds or hit.passage.kind in kinds), limit))

    memory_ids = [hit.passage.id for hit in hits if hit.passage.kind == "memory"]
    known = await memory.known_by_id(snapshot, scope.story_id, viewpoint, memory_ids)
    memories = {each.id: each for each in known}
    return [
        Found(hit, memories.get(hit.passage.id))
        for hit in hits
        if hit.passage.kind == "message" or hit.passage.id in memories
    ]
