from collections.abc import Collection
from datetime import datetime
from typing import IO

from canonry_domain.accounts import User
from canonry_domain.log.fold import FOLD_VERSION
from canonry_domain.problems import NotFound
from canonry_domain.ratings import RATINGS, Rating, within
from canonry_domain.stories.story import Story
from canonry_store.database import Db, as_struct
from canonry_store.log.tables import STORY

MIN_MESSAGES_ANALYSED = 1_000
FILE_PART_BYTES = 1024 * 1024


async def add(db: Db, story_id: str, owner_id: str, cleared: Rating) -> None:
    """Its players have to be settled in the same transaction."""
    query = "INSERT INTO stories (id, owner_id, fold_version, cleared) VALUES ($1, $2, $3, $4)"
    await db.execute(query, story_id, owner_id, FOLD_VERSION, cleared)


async def keep_file(db: Db, story_id: str, file: IO[bytes]) -> None:
    """In parts, so that it is never in memory whole."""
    file.seek(0)
    for part, data in enumerate(iter(lambda: file.read(FILE_PART_BYTES), b"")):
        await db.execute("INSERT INTO story_files VALUES ($1, $2, $3)", story_id, part, data)


async def refresh_statistics(db: Db, story_id: str) -> None:
    """Until autovacuum gets to it, Postgres would plan as if a story just written were empty."""
    if (await head(db, story_id)).length < MIN_MESSAGES_ANALYSED:
        return
    await db.execute(
        """
        ANALYZE (SKIP_LOCKED) events (story_id, version, type), records, jobs,
            messages (story_id, depth, on_path, deleted, speaker_id, version, parent_id)
        """
    )


async def lock(db: Db, story_id: str) -> None:
    # Not FOR UPDATE, which would also hold up every insert that refers to the story.
    if not await db.fetch("SELECT 1 FROM stories WHERE id = $1 FOR NO KEY UPDATE", story_id):
        raise not_found()


async def locked_head(db: Db, story_id: str) -> Story:
    """In one round trip. The head is locked too, or a wait would end with the one from before."""
    query = """
        SELECT h.* FROM stories JOIN story_heads h ON story_id = id WHERE id = $1 FOR NO KEY UPDATE
    """
    if row := await db.fetchrow(query, story_id):
        return as_struct(row, Story)
    await lock(db, story_id)
    return await head(db, story_id)


async def set_deleted(db: Db, story_id: str, user_id: str, *, deleted: bool) -> None:
    query = "UPDATE stories SET deleted = $3 WHERE id = $1 AND owner_id = $2 RETURNING true"
    if not await db.fetchval(query, story_id, user_id, deleted):
        raise not_found()


async def head(db: Db, story_id: str) -> Story:
    found = await STORY.where(db, story_id, "true")
    return found[0] if found else Story()


async def versions(db: Db, story_ids: Collection[str]) -> dict[str, int]:
    query = "SELECT story_id, version FROM story_heads WHERE story_id = ANY($1)"
    return {row[0]: row[1] for row in await db.fetch(query, list(story_ids))}


async def origin(db: Db, story_id: str) -> tuple[str, datetime]:
    """Its owner's id, and when it was made."""
    query = "SELECT owner_id, created_at FROM stories WHERE id = $1"
    if row := await db.fetchrow(query, story_id):
        return row[0], row[1]
    raise not_found()


async def open_to(db: Db, user: User, *, deleted: bool, owed: bool) -> dict[str, Story]:
    """By id, the last played or imported first. Only its owner sees one that is deleted."""
    rows = await db.fetch(
        """
        SELECT h.* FROM players JOIN story_heads h USING (story_id) JOIN stories s ON id = story_id
        WHERE user_id = $1 AND deleted = $2 AND (owner_id = $1 OR NOT $2) AND cleared = ANY($4)
        AND (NOT $3 OR EXISTS (SELECT FROM jobs WHERE story_id = s.id))
        ORDER BY greatest(h.played_at, s.created_at) DESC, s.id
        """,
        user.id,
        deleted,
        owed,
        [each for each in RATINGS if within(each, user.sees_up_to)],
    )
    return {row["story_id"]: as_struct(row, Story) for row in rows}


async def demo_of(db: Db, user_id: str) -> str | None:
    query = "SELECT id FROM stories JOIN story_heads ON story_id = id WHERE owner_id = $1 AND demo"
    story_id: str | None = await db.fetchval(query, user_id)
    return story_id


async def starring(db: Db, user_id: str, person_id: str) -> list[str]:
    """The ids of those with this character or persona, in the order to lock them in."""
    rows = await db.fetch(
        """
        SELECT s.id FROM stories s JOIN story_heads h ON h.story_id = s.id
        WHERE s.owner_id = $1 AND (h.characters || h.persona) @> $2 ORDER BY s.id
        """,
        user_id,
        [{"id": person_id}],
    )
    return [row["id"] for row in rows]


def not_found() -> NotFound:
    return NotFound("story", "GET /stories")
