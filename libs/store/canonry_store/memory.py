"""Reading memories with their evidence."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from canonry_domain.memory.knowledge import Known, known_to
from canonry_domain.memory.memory import Memory, Witnessed
from canonry_store.database import Db, as_structs
from canonry_store.log.tables import MEMORIES
from canonry_store.paging import Range


async def memories(db: Db, story_id: str, versions: Range) -> list[Memory]:
    return await MEMORIES.where(db, story_id, versions.sql("version"))


async def pinned(db: Db, story_id: str) -> list[Memory]:
    return await MEMORIES.where(db, story_id, "pinned ORDER BY version DESC")


async def ids_by_claim(db: Db, story_id: str, claim_keys: Iterable[str]) -> dict[str, str]:
    found = await MEMORIES.where(db, story_id, "claim_key = ANY($2)", list(claim_keys))
    return {memory.claim_key: memory.id for memory in found if memory.claim_key}


async def known(db: Db, story_id: str, viewpoint: str, among: Sequence[Memory]) -> list[Known]:
    """Those that `viewpoint` knows, as they know them."""
    if not among:
        return []
    rows = await db.fetch(
        """
        SELECT e.*, m.depth, m.speaker_id, m.witnesses
        FROM evidence e JOIN messages m ON (m.story_id, m.id) = (e.story_id, e.message_id)
        WHERE e.story_id = $1 AND e.memory_id = ANY($2)
        """,
        story_id,
        [memory.id for memory in among],
    )
    evidence = defaultdict(list)
    for piece in as_structs(rows, Witnessed):
        evidence[piece.memory_id].append(piece)
    return [view for each in among if (view := known_to(viewpoint, each, evidence[each.id]))]


async def known_by_id(db: Db, story_id: str, viewpoint: str, ids: Iterable[str]) -> list[Known]:
    return await known(db, story_id, viewpoint, await MEMORIES.with_ids(db, story_id, ids))
