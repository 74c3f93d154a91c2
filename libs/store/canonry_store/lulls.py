"""Finding the stories in which a character might write first."""

from datetime import datetime

from canonry_store.database import Db


async def owe_initiatives(db: Db, now: datetime, correlation_id: str) -> None:
    """A job for each idle story that has a model, unless it has been looked at as it stands."""
    await db.execute(
        """
        INSERT INTO jobs
            (story_id, correlation_id, kind, source_id, revision, position, backlog, tokens)
        SELECT story_id, $2, 'initiate', head_id, 0, head.version, false, 0
        FROM story_heads head JOIN stories ON id = story_id LEFT JOIN lulls USING (story_id)
        WHERE settings -> 'proactive' = 'true' AND NOT deleted
        AND head_id IS NOT NULL AND open_turn_id IS NULL
        AND played_at + (settings ->> 'proactive_idle_hours')::float * interval '1 hour' <= $1
        AND (lulls.version IS DISTINCT FROM head.version OR until <= $1)
        AND EXISTS (
            SELECT FROM routes WHERE task = 'narrate' AND coalesce(story_id = head.story_id, true)
        )
        ON CONFLICT DO NOTHING
        """,
        now,
        correlation_id,
    )


async def last_act(db: Db, story_id: str) -> tuple[int, datetime]:
    """The version and time of the last thing that the player did, be it only to make the story."""
    query = """
        SELECT version, at FROM events WHERE story_id = $1 AND actor <> 'system'
        ORDER BY version DESC LIMIT 1
    """
    ((version, at),) = await db.fetch(query, story_id)
    return version, at


async def keep(db: Db, story_id: str, version: int, until: datetime | None) -> None:
    query = """
        INSERT INTO lulls VALUES ($1, $2, $3)
        ON CONFLICT (story_id) DO UPDATE SET (version, until) = ($2, $3)
    """
    await db.execute(query, story_id, version, until)
