"""Recall, as both a turn and `/recall` do it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from canonry_domain.memory.knowledge import Known
from canonry_domain.recall.chunks import without_quotes
from canonry_domain.recall.ranking import Hit, Query, rank
from canonry_domain.timeline.decide import check_text
from canonry_engine.engine import Engine
from canonry_engine.scope import Looking, Scope
from canonry_store import memory, recall
from canonry_store.view import View

MIN_HITS_A_READ = 64


@dataclass(frozen=True)
class Found:
    id: str
    text: str
    hit: Hit
    memory: Known | None = None


async def recall_for(
    scope: Scope, text: str, looking: Looking, kinds: Collection[str] | None, limit: int
) -> list[Found]:
    check_text(text, scope.engine.settings.limits, "query")
    async with scope.view(looking) as view:
        withheld = (await memory.ruled_on(view)).withheld
        return await search(scope.engine, view, text, withheld, limit=limit, kinds=kinds)


async def search(
    engine: Engine,
    view: View,
    text: str,
    withheld: Mapping[str, Sequence[str]],
    *,
    limit: int,
    kinds: Collection[str] | None = None,
    without: Collection[str] = (),
) -> list[Found]:
    """The best that the view shows, each once, leaving out the messages and memories `without`."""
    query = await _query(engine, view, text)
    index = await engine.indexes.current(view.db, view.story_id, view.story.version)
    messages, wordings = index.masks(view.lens, without=without)
    wanted = kinds or ("message", "memory")
    candidates = messages & ("message" in wanted) | wordings & ("memory" in wanted)
    ranked = rank(index, query, messages, candidates)

    found: dict[str, Found] = {}
    while len(found) < limit and (hits := list(islice(ranked, max(limit, MIN_HITS_A_READ)))):
        # The index only knows where a wording came from. Whether it counts is the domain's to say.
        ids = {hit.passage.id for hit in hits if hit.passage.kind == "memory"}
        usable = [
            each for each in (await memory.knowledge(view, ids)).memories.values() if each.usable
        ]
        by_record = {record_id: known for known in usable for record_id in known.record_ids}
        for hit in hits:
            passage = hit.passage
            if passage.kind == "message":
                if spared := without_quotes(passage.text, withheld.get(passage.id, ())):
                    found.setdefault(passage.id, Found(passage.id, spared, hit))
            elif (known := by_record.get(passage.source_id)) and known.id not in without:
                found.setdefault(known.id, Found(known.id, known.text, hit, known))
    return list(found.values())[:limit]


async def _query(engine: Engine, view: View, text: str) -> Query:
    embeddings = engine.embeddings
    if not (text and await embeddings.ready()):
        return Query(text=text, vector=None, cosines={})
    (vector,) = await embeddings.embed([text])
    cosines = await recall.memory_cosines(view.db, view.story_id, embeddings.model, vector)
    return Query(text=text, vector=vector, cosines=cosines)
