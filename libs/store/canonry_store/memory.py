"""Finding the records that the domain needs in order to judge some memories."""

from collections.abc import Iterable, Sequence

from canonry_domain.log.catalog import EVENT_TYPES
from canonry_domain.log.record import Placed
from canonry_domain.memory.events import AboutMemory
from canonry_domain.memory.knowledge import Knowledge, know
from canonry_domain.memory.memory import Memory
from canonry_store import records
from canonry_store.database import Db
from canonry_store.log.tables import MEMORIES
from canonry_store.paging import Range
from canonry_store.view import View

_RECORD_TYPES = [kind.type for kind in EVENT_TYPES.values() if issubclass(kind, AboutMemory)]


async def memories(db: Db, story_id: str, versions: Range) -> list[Memory]:
    return await MEMORIES.where(db, story_id, versions.sql("version"))


async def ids_by_claim(db: Db, story_id: str, claim_keys: Iterable[str]) -> dict[str, str]:
    found = await MEMORIES.where(db, story_id, "claim_key = ANY($2)", list(claim_keys))
    return {memory.claim_key: memory.id for memory in found if memory.claim_key}


async def in_slots(db: Db, story_id: str, slots: Iterable[str], limit: int) -> list[Memory]:
    """The newest with these subjects and attributes that were never merged, oldest first."""
    condition = "claim_key ^@ ANY($2) AND linked = '{}' ORDER BY version DESC LIMIT $3"
    found = await MEMORIES.where(db, story_id, condition, [f"{slot}|" for slot in slots], limit)
    return found[::-1]


async def new_before_session(db: Db, story_id: str, session_id: str, limit: int) -> set[str]:
    """The newest memories first named between the start of the session before and of this one."""
    rows = await db.fetch(
        """
        WITH this AS (SELECT version FROM records WHERE story_id = $1 AND id = $2)
        SELECT id FROM memories, this WHERE story_id = $1 AND memories.version < this.version
        AND memories.version > (
            SELECT max(r.version) FROM records r WHERE story_id = $1 AND revision IS NULL
            AND type = 'session.started' AND r.version < this.version
        ) ORDER BY memories.version DESC LIMIT $3
        """,
        story_id,
        session_id,
        limit,
    )
    return {row["id"] for row in rows}


async def newest_canon_ids(db: Db, story_id: str, limit: int) -> list[str]:
    """As last logged, for the player. What they are now is still `knowledge`'s to say."""
    condition = f"""
        logged @> '{{"tier": "canon", "standing": "current", "status": "true"}}'
        ORDER BY version DESC LIMIT {limit:d}
    """
    return [memory.id for memory in await MEMORIES.where(db, story_id, condition)]


async def related(db: Db, story_id: str, ids: Iterable[str]) -> list[Memory]:
    """These memories, with all that might clash with them or have been merged with them."""
    found: dict[str, Memory] = {}
    while named := await MEMORIES.with_ids(db, story_id, ids):
        topics = list({memory.topic for memory in named if memory.claim_key})
        rivals = await MEMORIES.where(db, story_id, "topic = ANY($2)", topics) if topics else []
        found |= {memory.id: memory for memory in (*named, *rivals)}
        ids = {id_ for memory in found.values() for id_ in memory.linked} - found.keys()
    return sorted(found.values(), key=lambda memory: memory.version)


async def knowledge_of(view: View, related_memories: Sequence[Memory]) -> Knowledge:
    ids = [memory.id for memory in related_memories]
    placed = await records.about(view.db, view.story_id, AboutMemory, ids) if ids else []
    return know(placed, view.lens, view.story.policy)


async def knowledge(view: View, ids: Iterable[str]) -> Knowledge:
    """What the view shows of these memories, and of any that are related to them."""
    return await knowledge_of(view, await related(view.db, view.story_id, ids))


async def all_records(db: Db, story_id: str, after: int, through: int) -> list[Placed[AboutMemory]]:
    """Those of every memory, between two versions of the log."""
    condition = "r.version > $2 AND r.version <= $3 AND type = ANY($4)"
    return await records.where(db, story_id, AboutMemory, condition, after, through, _RECORD_TYPES)


async def ruled_on(view: View, *, pins: bool = True) -> Knowledge:
    return await knowledge(view, await ids_ruled_on(view, pins=pins))


async def ids_ruled_on(view: View, *, pins: bool) -> set[str]:
    """Those that the player may have pinned, or taken out of someone's recall."""
    rows = await view.db.fetch(
        """
        SELECT about FROM records r WHERE story_id = $1 AND revision IS NULL AND NOT undone AND (
            type IN ('memory.forgotten', 'memory.retconned', 'memory.shared')
            OR type IN ('memory.pinned', 'secret.revealed') AND $2
            OR type = 'memory.written' AND (
                SELECT payload ->> 'tier' = 'canon' AND $2 OR payload -> 'visible_to' <> 'null'
                FROM events WHERE story_id = $1 AND version = r.version
            )
        )
        """,
        view.story_id,
        pins,
    )
    return {row["about"] for row in rows}


async def withheld(view: View) -> dict[str, list[str]]:
    return (await ruled_on(view, pins=False)).withheld


async def resting_on(
    db: Db, story_id: str, message_ids: Sequence[str], *, depths: tuple[int, int]
) -> set[str]:
    """What the records of these messages, and of those between two depths, are about."""
    if not message_ids and depths[0] == depths[1]:
        return set()
    rows = await db.fetch(
        """
        SELECT about FROM records WHERE story_id = $1 AND message_id = ANY($2 || ARRAY(
            SELECT id FROM messages WHERE story_id = $1 AND depth >= $3 AND depth < $4 AND on_path
        ))
        """,
        story_id,
        message_ids,
        *depths,
    )
    return {row["about"] for row in rows}
