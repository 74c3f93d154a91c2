"""A search of all that someone knows, as `/recall` does it."""

from collections.abc import Collection, Container
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

from canonry_domain.chapters.recallable import Recallable
from canonry_domain.recall import index
from canonry_domain.timeline.decide import check_text
from canonry_engine.lore.in_play import search_lore
from canonry_engine.recall.search import Found, search, understand
from canonry_engine.scope import Looking, Scope
from canonry_store import memory

Kind = Literal["message", "memory", "chapter", "lore"]


@dataclass(frozen=True)
class Result:
    kind: Kind
    id: str
    text: str
    score: float
    reasons: tuple[str, ...]
    speaker_id: str | None = None
    at: datetime | None = None


async def recall_for(
    scope: Scope, text: str, looking: Looking, kinds: Collection[Kind] | None, limit: int
) -> list[Result]:
    """Lore that fires comes first, as in a prompt it has its room before anything is recalled."""
    engine, kinds = scope.engine, kinds or get_args(Kind)
    check_text(text, engine.settings.limits, "query")
    engine.embeddings.expect(text)
    async with scope.view(looking) as view:
        withheld = await memory.withheld(view)
        limits = {kind: limit for kind in get_args(index.Kind) if kind in kinds}
        chapters: Container[str] = ()
        if "chapter" in limits:
            reading = await engine.outlines.read(view, withheld)
            chapters = Recallable(reading, before_cut=reading.cuts)
        lore = await search_lore(engine, view, text) if "lore" in kinds else []
        # Last, since all that came before was read while the model embedded the text.
        sought = await understand(engine, view, text)
        found = [_result(each) for each in await search(view, sought, withheld, limits, chapters)]
    best = max((each.score for each in found), default=0)
    fired = (Result("lore", v.rule.entry.id, v.text, best + v.score, (v.reason,)) for v in lore)
    return [*fired, *found][:limit]


def _result(found: Found) -> Result:
    hit, passage = found.hit, found.hit.passage
    return Result(
        passage.kind, found.id, found.text, hit.score, hit.reasons, passage.speaker_id, passage.at
    )
