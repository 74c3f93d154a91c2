"""Walking the tree of alternatives. A walk costs only what lies off the timeline."""

from collections.abc import Sequence

from canonry_domain.log.event import Event
from canonry_domain.problems import NotFound
from canonry_domain.stories.story import Story
from canonry_domain.timeline.events import PathChanged
from canonry_domain.timeline.lens import Path
from canonry_store.database import Db


def timeline(story: Story) -> Path:
    return Path(end_id=story.head_id, shared_depth=story.length)


async def to(db: Db, story_id: str, message_id: str | None) -> Path:
    """None is the story's root."""
    if message_id is None:
        return Path(end_id=None, shared_depth=0)
    rows = await db.fetch(
        """
        WITH RECURSIVE up AS (
            SELECT id, parent_id, depth, on_path FROM messages WHERE story_id = $1 AND id = $2
            UNION ALL
            SELECT parent.* FROM up, LATERAL (
                SELECT id, parent_id, depth, on_path FROM messages
                WHERE story_id = $1 AND id = up.parent_id LIMIT 1
            ) parent WHERE NOT up.on_path
        )
        SELECT id, depth, on_path FROM up ORDER BY depth
        """,
        story_id,
        message_id,
    )
    if not rows:
        raise NotFound("message", "the story's /messages")
    branch = tuple(row["id"] for row in rows if not row["on_path"])
    return Path(end_id=message_id, shared_depth=rows[-1]["depth"] - len(branch), branch=branch)


async def last_played_through(db: Db, story_id: str, story: Story, message_id: str) -> Path:
    """The path to a message, and on from it as it was last played."""
    path = await to(db, story_id, message_id)
    if not path.branch:
        return timeline(story)
    rows = await db.fetch(
        """
        WITH RECURSIVE down AS (
            SELECT $2::text AS id, 0 AS step
            UNION ALL
            SELECT child.id, step + 1 FROM down, LATERAL (
                SELECT id FROM messages WHERE story_id = $1 AND parent_id = down.id
                ORDER BY left_at DESC LIMIT 1
            ) child
        )
        SELECT id FROM down WHERE step > 0 ORDER BY step
        """,
        story_id,
        message_id,
    )
    branch = (*path.branch, *(row["id"] for row in rows))
    return Path(end_id=branch[-1], shared_depth=path.shared_depth, branch=branch)


async def switch_to(db: Db, story_id: str, story: Story, path: Path) -> list[Event]:
    """The event that makes `path` the timeline, if it is not."""
    if path.end_id == story.head_id:
        return []
    left = await _on_timeline(db, story_id, path.shared_depth, story.length)
    return [PathChanged(left=tuple(left), entered=path.branch, head_id=path.end_id)]


async def message_ids(db: Db, story_id: str, path: Path) -> set[str]:
    return {*await _on_timeline(db, story_id, 0, path.shared_depth), *path.branch}


async def _on_timeline(db: Db, story_id: str, after: int, through: int) -> Sequence[str]:
    rows = await db.fetch(
        """
        SELECT id FROM messages WHERE story_id = $1 AND depth > $2 AND depth <= $3 AND on_path
        ORDER BY depth
        """,
        story_id,
        after,
        through,
    )
    return [row["id"] for row in rows]
