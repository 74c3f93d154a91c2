"""Reading a story's log, and folding it again."""

from collections.abc import Iterable

from msgspec.structs import replace

from canonry_domain.log.catalog import EVENT_TYPES
from canonry_domain.problems import Invalid
from canonry_engine.paging import Range, Slice, by_position, one_more
from canonry_engine.progress import Report
from canonry_engine.scope import Scope
from canonry_engine.world.spoilers import event_without
from canonry_store.log import rebuild, search
from canonry_store.log.events import EventRow
from canonry_store.log.rebuild import Rebuilt
from canonry_store.log.search import Wanted

__all__ = ["EventRow", "Rebuilt", "Wanted"]

TYPES = sorted({name for name, _ in EVENT_TYPES})


async def list_events(scope: Scope, asked: Range, wanted: Wanted) -> Slice[EventRow]:
    wanted = replace(wanted, types=[name for each in wanted.types for name in _named_by(each)])
    async with scope.engine.database.connection() as db:
        rows = await search.find(db, scope.story_id, wanted, one_more(asked))
    rows = rows if wanted.spoilers else list(map(event_without, rows))
    return by_position(rows, asked, lambda row: row.version)


async def rebuild_story(scope: Scope, report: Report) -> Rebuilt:
    rebuilt = await rebuild.rebuild(scope.engine.database, scope.story_id, report)
    if rebuilt.digest_after != rebuilt.digest_before:
        scope.engine.forget(scope.story_id)
    return rebuilt


def _named_by(kind: str) -> Iterable[str]:
    """A type, or a family of them such as `memory`."""
    if named := [name for name in TYPES if kind in (name, name.partition(".")[0])]:
        return named
    raise Invalid("unknown_event_type", f"`type` names no event. There are: {', '.join(TYPES)}.")
