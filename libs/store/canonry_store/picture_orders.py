"""Pictures that are asked for and not yet made. Like jobs, they stay out of forks and archives."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from canonry_domain.problems import NotFound
from canonry_store.database import Db, as_structs

State = Literal["waiting", "drawing", "failed"]


class Cause(Struct, frozen=True):
    code: str
    detail: str
    said: str = ""
    """The service's own words."""


class Sending(Struct, frozen=True):
    at: datetime
    service_id: str
    model: str


class Order(Struct, frozen=True, kw_only=True):
    id: str
    message_id: str
    actor: str
    """Who worded its prompt."""
    at: datetime
    prompt: str | None
    """None is built when its turn comes."""
    sending: Sending | None = None
    """It is committed before the request leaves, and only a retry by a player takes it back."""
    progress: float | None = None
    failure: Cause | None = None

    @property
    def state(self) -> State:
        return "failed" if self.failure else "drawing" if self.sending else "waiting"


_ERASED = Cause("erased_meanwhile", "A message was erased meanwhile. Retry builds a new prompt.")
_RESTORED = "A backup was restored. This may have been drawn since the backup was made."
_ONE = "WHERE (story_id, id) = ($1, $2)"


async def put(db: Db, story_id: str, order: Order) -> None:
    """A new one, or a fresh start for one that has failed, whose job may have failed with it."""
    await db.execute(
        """
        INSERT INTO picture_orders VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (story_id, id)
        DO UPDATE SET (prompt, sending, progress, failure) = ($6, NULL, NULL, NULL),
            actor = CASE WHEN picture_orders.prompt = $6 THEN picture_orders.actor ELSE $4 END
        """,
        *(story_id, order.id, order.message_id, order.actor, order.at, order.prompt),
    )
    await _drop_job(db, story_id, order.id)


async def of_story(db: Db, story_id: str) -> list[Order]:
    query = """
        SELECT id, message_id, actor, at, prompt, sending, progress, coalesce(failure, (
            SELECT error FROM jobs j
            WHERE (j.story_id, kind, source_id) = ($1, 'picture', o.id) AND failed
        )) AS failure FROM picture_orders o WHERE story_id = $1 ORDER BY at
    """
    return as_structs(await db.fetch(query, story_id), Order)


async def find(db: Db, story_id: str, order_id: str) -> Order | None:
    return next((each for each in await of_story(db, story_id) if each.id == order_id), None)


async def get(db: Db, story_id: str, order_id: str) -> Order:
    if order := await find(db, story_id, order_id):
        return order
    raise NotFound("picture", "those of the story's /pictures that have failed")


async def note_sending(db: Db, story_id: str, order_id: str, sending: Sending) -> bool:
    """True for only one caller."""
    query = f"""
        UPDATE picture_orders SET sending = $3 {_ONE} AND sending IS NULL AND failure IS NULL
        RETURNING true
    """
    return bool(await db.fetchval(query, story_id, order_id, sending))


async def note_progress(db: Db, story_id: str, order_id: str, share: float) -> None:
    await db.execute(f"UPDATE picture_orders SET progress = $3 {_ONE}", story_id, order_id, share)


async def fail(db: Db, story_id: str, order_id: str, cause: Cause) -> None:
    await db.execute(f"UPDATE picture_orders SET failure = $3 {_ONE}", story_id, order_id, cause)


async def drop(db: Db, story_id: str, order_id: str) -> None:
    await db.execute(f"DELETE FROM picture_orders {_ONE}", story_id, order_id)
    await _drop_job(db, story_id, order_id)


async def after_erasure(db: Db, story_id: str, message_id: str) -> None:
    """The message's own go. Any other may have its words, in a prompt or in a service's error."""
    query = "DELETE FROM picture_orders WHERE (story_id, message_id) = ($1, $2)"
    await db.execute(query, story_id, message_id)
    await db.execute(
        """
        UPDATE picture_orders SET prompt = NULL, failure = coalesce(
            failure - 'said', CASE WHEN sending IS NULL AND prompt IS NOT NULL THEN $2::jsonb END
        ) WHERE story_id = $1
        """,
        story_id,
        _ERASED,
    )


async def after_restore(db: Db) -> None:
    """What was waiting when the backup was made has most likely been paid for since."""
    failure = "jsonb_build_object('code', 'interrupted', 'detail', $1::text)"
    await db.execute(
        f"UPDATE picture_orders SET failure = {failure} WHERE failure IS NULL", _RESTORED
    )
    await db.execute("DELETE FROM jobs WHERE kind = 'picture'")


async def _drop_job(db: Db, story_id: str, order_id: str) -> None:
    query = "DELETE FROM jobs WHERE (story_id, kind, source_id) = ($1, 'picture', $2)"
    await db.execute(query, story_id, order_id)
