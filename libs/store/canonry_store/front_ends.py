"""What is kept of another front end's habits, and finding where its history fits."""

from collections.abc import Sequence

import msgspec

from canonry_domain.front_ends.habits import Habits
from canonry_domain.front_ends.stretch import Stretch
from canonry_store.database import Db
from canonry_store.log.tables import MESSAGES
from canonry_store.view import View


async def habits(db: Db, story_id: str) -> Habits:
    kept = await db.fetchval("SELECT habits FROM front_end_habits WHERE story_id = $1", story_id)
    return msgspec.convert(kept or {}, Habits)


async def keep_habits(db: Db, story_id: str, habits: Habits) -> None:
    query = """
        INSERT INTO front_end_habits VALUES ($1, $2)
        ON CONFLICT (story_id) DO UPDATE SET habits = $2
    """
    await db.execute(query, story_id, habits)


async def forget_keys(db: Db, story_id: str) -> None:
    """A short text can be guessed from its key."""
    was = await habits(db, story_id)
    await keep_habits(db, story_id, Habits(turn_id=was.turn_id, elsewhere=was.elsewhere))


async def stretch(view: View, first_depth: int, last_depth: int) -> Stretch:
    path = view.lens.path
    condition = "(depth BETWEEN $2 AND $3 OR id = $4) ORDER BY depth, born"
    found = await MESSAGES.where(
        view.db, view.story_id, condition, first_depth, last_depth, path.end_id
    )
    on_path = [
        each
        for each in found
        if each.id in path.branch or (each.on_path and each.depth <= path.shared_depth)
    ]
    ids = {each.id for each in on_path}
    return Stretch(
        story=view.story,
        last=on_path.pop() if path.depth > last_depth else None,
        messages=on_path,
        alternatives=[each for each in found if each.id not in ids],
    )


async def find(db: Db, story_id: str, texts: Sequence[str]) -> tuple[str, int] | None:
    """The id and depth of a message with one of these texts, on any branch. It reads them all."""
    row = await db.fetchrow(
        """
        SELECT id, depth FROM messages WHERE story_id = $1 AND text = ANY($2)
        ORDER BY greeting, length(text) DESC, on_path DESC, born DESC LIMIT 1
        """,
        story_id,
        texts,
    )
    return (row["id"], row["depth"]) if row else None
