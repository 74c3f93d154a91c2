"""Reading messages, sessions and turns."""

from collections.abc import AsyncIterator

from canonry_domain.problems import NotFound
from canonry_domain.timeline.message import Message, Session
from canonry_domain.timeline.turn import Turn
from canonry_store.database import Db
from canonry_store.log.tables import MESSAGES, SESSIONS, TURNS
from canonry_store.paging import Range

MESSAGES_A_READ = 64


async def message(db: Db, story_id: str, message_id: str) -> Message:
    if found := await MESSAGES.with_ids(db, story_id, [message_id]):
        return found[0]
    raise NotFound("message", "the story's /messages")


async def messages(db: Db, story_id: str, depths: Range) -> list[Message]:
    return await MESSAGES.where(db, story_id, depths.sql("depth"))


async def witnessed(
    db: Db, story_id: str, viewpoint: str, *, after: int, before: int
) -> AsyncIterator[Message]:
    """What `viewpoint` witnessed between two depths, newest first, read only as far as needed."""
    while True:
        older = Range(limit=MESSAGES_A_READ, after=before, descending=True)
        condition = f"$2 = ANY(witnesses) AND depth > $3 AND {older.sql('depth')}"
        found = await MESSAGES.where(db, story_id, condition, viewpoint, after)
        for each in found:
            yield each
        if len(found) < MESSAGES_A_READ:
            return
        before = found[-1].depth


async def sessions(db: Db, story_id: str) -> list[Session]:
    return await SESSIONS.where(db, story_id, "true ORDER BY number")


async def turn(db: Db, story_id: str, turn_id: str) -> Turn:
    if found := await TURNS.with_ids(db, story_id, [turn_id]):
        return found[0]
    raise NotFound("turn", "the story's `last_turn`")


async def turn_of_reply(db: Db, story_id: str, reply_id: str) -> Turn | None:
    return next(iter(await TURNS.where(db, story_id, "reply_id = $2", reply_id)), None)
