"""The only statements that take anything out of a log. Call each inside a transaction."""

from collections.abc import Collection

from canonry_domain.erasure.reach import Reach
from canonry_store import front_ends, jobs
from canonry_store.database import Db


async def holders(db: Db, owner_id: str, message_id: str) -> list[str]:
    """The stories that hold a message, in the order to lock them in. A fork keeps its owner."""
    query = """
        SELECT s.id FROM stories s JOIN messages m ON (m.story_id, m.id) = (s.id, $2)
        WHERE owner_id = $1 AND NOT erased ORDER BY s.id
    """
    return [row[0] for row in await db.fetch(query, owner_id, message_id)]


async def blank(db: Db, story_id: str, reach: Reach) -> None:
    await _declare(db)
    query = "UPDATE events SET text = $3 WHERE story_id = $1 AND version = $2"
    await db.executemany(query, [(story_id, *each) for each in reach.items()])


async def drop_copies(db: Db, story_id: str, source_ids: Collection[str]) -> None:
    """All that lies outside the log and may hold the words of these messages and records."""
    await jobs.call_off(db, story_id)
    await jobs.retry(db, story_id)  # An error can quote a prompt.
    await db.execute("DELETE FROM stored_requests WHERE story_id = $1", story_id)
    await front_ends.forget_keys(db, story_id)
    for table, which in ("vectors", "true"), ("jobs", "kind = 'embed'"):
        query = f"DELETE FROM {table} WHERE story_id = $1 AND source_id = ANY($2) AND {which}"
        await db.execute(query, story_id, list(source_ids))


async def drop_file(db: Db, story_id: str) -> None:
    await db.execute("DELETE FROM story_files WHERE story_id = $1", story_id)


async def drop_fingerprints(db: Db, result_ids: Collection[str]) -> None:
    """A short text can be guessed from its hash. The key stays, so no retry brings it back."""
    query = "UPDATE idempotency_keys SET fingerprint = '' WHERE result_id = ANY($1)"
    await db.execute(query, list(result_ids))


async def turn_ids(db: Db, story_id: str) -> list[str]:
    return [row[0] for row in await db.fetch("SELECT id FROM turns WHERE story_id = $1", story_id)]


async def drop_story(db: Db, story_id: str) -> None:
    await _declare(db)
    await db.execute(
        """
        UPDATE idempotency_keys SET fingerprint = '' WHERE result_id IN (
            SELECT $1 UNION ALL SELECT id FROM turns WHERE story_id = $1
            UNION ALL SELECT id FROM messages WHERE story_id = $1
            UNION ALL SELECT id FROM records WHERE story_id = $1
        )
        """,
        story_id,
    )
    await db.execute("DELETE FROM stories WHERE id = $1", story_id)


async def drop_user(db: Db, user_id: str) -> None:
    await _declare(db)
    await db.execute("DELETE FROM users WHERE id = $1", user_id)


async def _declare(db: Db) -> None:
    await db.execute("SET LOCAL canonry.erasing = on")
