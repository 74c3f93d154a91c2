"""The exact prompt behind each of a story's newest replies, and the model's reasoning."""

from collections.abc import Sequence

import msgspec

from canonry_domain.context.chat import ChatMessage
from canonry_store.database import Db

KEPT_PER_STORY = 200


async def keep(
    db: Db,
    story_id: str,
    reply_id: str,
    messages: Sequence[ChatMessage],
    *,
    built_at: int,
    recipe: str | None,
    reasoning: str,
) -> None:
    """A reply that is continued keeps its last request, and all of its reasoning."""
    await db.execute(
        """
        INSERT INTO stored_requests (story_id, reply_id, messages, built_at, recipe, reasoning)
        VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (story_id, reply_id)
        DO UPDATE SET (messages, built_at, recipe, position) = ($3, $4, $5, DEFAULT),
            reasoning = nullif(concat_ws(E'\\n\\n', stored_requests.reasoning, $6::text), '')
        """,
        story_id,
        reply_id,
        messages,
        built_at,
        recipe,
        reasoning or None,
    )
    await db.execute(
        """
        DELETE FROM stored_requests WHERE story_id = $1 AND reply_id IN (
            SELECT reply_id FROM stored_requests WHERE story_id = $1
            ORDER BY position DESC OFFSET $2
        )
        """,
        story_id,
        KEPT_PER_STORY,
    )


async def find(db: Db, story_id: str, reply_id: str) -> tuple[ChatMessage, ...] | None:
    messages = await db.fetchval(
        "SELECT messages FROM stored_requests WHERE story_id = $1 AND reply_id = $2",
        story_id,
        reply_id,
    )
    return msgspec.convert(messages, tuple[ChatMessage, ...]) if messages else None


async def reasoning(db: Db, story_id: str, reply_id: str) -> str | None:
    query = "SELECT reasoning FROM stored_requests WHERE story_id = $1 AND reply_id = $2"
    text: str | None = await db.fetchval(query, story_id, reply_id)
    return text


async def with_reasoning(db: Db, story_id: str, message_ids: Sequence[str]) -> set[str]:
    query = """
        SELECT reply_id FROM stored_requests
        WHERE story_id = $1 AND reply_id = ANY($2) AND reasoning IS NOT NULL
    """
    return {row[0] for row in await db.fetch(query, story_id, message_ids)}


async def repeatable(
    db: Db, story_id: str, reply_id: str, recipe: str
) -> tuple[tuple[ChatMessage, ...], int] | None:
    """The request and the version that it was built at, if nothing since would be missed in it.

    Writing messages and choosing between them change nothing before a reply. Background results
    are passed over, since a request that is sent again whole is answered from the server's cache.
    """
    row = await db.fetchrow(
        """
        SELECT messages, built_at FROM stored_requests
        WHERE story_id = $1 AND reply_id = $2 AND recipe = $3 AND NOT EXISTS (
            SELECT FROM events WHERE story_id = $1 AND version > built_at
            AND type NOT IN
                ('turn.started', 'message.written', 'path.changed', 'memory.transitioned')
            AND (actor <> 'system' OR type = 'message.edited')
        )
        """,
        story_id,
        reply_id,
        recipe,
    )
    return (msgspec.convert(row[0], tuple[ChatMessage, ...]), row[1]) if row else None


async def never_repeat(db: Db, story_id: str) -> None:
    """For a change to its prompts that the log does not show."""
    await db.execute("UPDATE stored_requests SET recipe = NULL WHERE story_id = $1", story_id)
