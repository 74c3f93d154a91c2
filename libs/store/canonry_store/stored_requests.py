"""The exact prompt behind each of a story's newest replies."""

from collections.abc import Sequence

import msgspec

from canonry_domain.context.chat import ChatMessage
from canonry_store.database import Db

KEPT_PER_STORY = 200


async def keep(db: Db, story_id: str, reply_id: str, messages: Sequence[ChatMessage]) -> None:
    await db.execute(
        """
        INSERT INTO stored_requests (story_id, reply_id, messages) VALUES ($1, $2, $3)
        ON CONFLICT (story_id, reply_id) DO UPDATE SET messages = $3, position = DEFAULT
        """,
        story_id,
        reply_id,
        messages,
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
