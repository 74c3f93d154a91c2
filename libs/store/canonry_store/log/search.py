"""Finding events, for people who read the log."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from canonry_domain.world.events import ScenarioStarted
from canonry_store.database import Db, as_structs
from canonry_store.log.events import EventRow
from canonry_store.paging import Range
from canonry_store.view import Arguments


class Wanted(Struct, frozen=True, kw_only=True):
    """An event has to meet all that is given."""

    types: Sequence[str] = ()
    actor: str | None = None
    correlation_id: str | None = None
    about: str | None = None
    search: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    spoilers: bool = False


async def find(db: Db, story_id: str, wanted: Wanted, versions: Range) -> list[EventRow]:
    args, conditions = Arguments(), ["story_id = $1"]
    for value, condition in (
        (list(wanted.types), "type = ANY({0})"),
        (wanted.actor, "actor = {0}"),
        (wanted.correlation_id, "correlation_id = {0}"),
        (wanted.since, "at >= {0}"),
        (wanted.until, "at < {0}"),
        (
            wanted.about,
            "jsonb_path_exists(jsonb_build_array(sources, payload), 'strict $.** ? (@ == $id)', "
            "jsonb_build_object('id', {0}::text))",
        ),
        (
            wanted.search,
            "EXISTS (SELECT FROM jsonb_path_query(text, 'strict $.** ? (@.type() == \"string\")') "
            "words WHERE strpos(lower(words ->> 0), lower({0})) > 0)",
        ),
    ):
        if value:
            conditions.append(condition.format(args(value)))
    if wanted.search and not wanted.spoilers:  # A match would confirm a guess.
        conditions.append(f"type <> {args(ScenarioStarted.type)}")
    query = f"SELECT * FROM events WHERE {' AND '.join(conditions)} AND {versions.sql('version')}"
    return as_structs(await db.fetch(query, story_id, *args), EventRow)
