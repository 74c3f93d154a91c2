"""What each call to a chat model cost. It holds no story text."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct
from msgspec.structs import astuple

from canonry_store.database import Db, as_structs
from canonry_store.paging import Range


class Call(Struct, frozen=True, kw_only=True):
    at: datetime
    correlation_id: str
    purpose: str
    provider_id: str
    model: str
    outcome: str
    """`complete`, `length`, `cancelled`, or the code of its failure."""
    prompt_tokens: int | None
    cached_tokens: int | None
    reply_tokens: int | None
    first_token_ms: int | None
    total_ms: int
    cost: float | None
    """In US dollars."""


class NumberedCall(Call, frozen=True, kw_only=True):
    position: int


async def add(db: Db, story_id: str, call: Call) -> None:
    """Nothing, if it was for no story, or the story has gone while it was made."""
    await db.execute(
        f"""
        INSERT INTO model_calls (story_id, {", ".join(Call.__struct_fields__)})
        SELECT id, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13
        FROM stories WHERE id = $1 FOR KEY SHARE
        """,
        story_id,
        *astuple(call),
    )


async def of_story(db: Db, story_id: str, positions: Range) -> list[NumberedCall]:
    query = f"SELECT * FROM model_calls WHERE story_id = $1 AND {positions.sql('position')}"
    return as_structs(await db.fetch(query, story_id), NumberedCall)


async def correlated(db: Db, story_id: str, ids: Iterable[str]) -> list[Call]:
    query = "SELECT * FROM model_calls WHERE story_id = $1 AND correlation_id = ANY($2) ORDER BY at"
    return as_structs(await db.fetch(query, story_id, list(ids)), Call)
