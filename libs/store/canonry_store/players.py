"""Who may open a story: its owner and those it is assigned to, if it is within their caps."""

from msgspec import Struct

from canonry_domain.accounts import Caps, User
from canonry_domain.owed import Owed
from canonry_domain.ratings import Rating, within
from canonry_store import accounts, jobs, stored_requests, stories
from canonry_store.database import Db, as_struct, as_structs


class Admission(Struct, frozen=True):
    owner_id: str
    deleted: bool
    cleared: Rating


async def admission(db: Db, story_id: str, user_id: str) -> Admission:
    query = """
        SELECT owner_id, deleted, cleared FROM stories WHERE id = $1
        AND (owner_id = $2 OR EXISTS (SELECT FROM assignments WHERE (story_id, user_id) = ($1, $2)))
    """
    if row := await db.fetchrow(query, story_id, user_id):
        return as_struct(row, Admission)
    raise stories.not_found()


async def of_story(db: Db, story_id: str) -> list[User]:
    query = f"SELECT {accounts.COLUMNS} FROM players JOIN users ON id = user_id WHERE story_id = $1"
    return as_structs(await db.fetch(query, story_id), User)


async def caps(db: Db, story_id: str) -> Caps:
    return Caps.of(await of_story(db, story_id))


async def story_ids(db: Db, user_id: str) -> list[str]:
    """Owned or assigned, in the order to lock them in."""
    query = "SELECT story_id FROM players WHERE user_id = $1 ORDER BY story_id"
    return [row[0] for row in await db.fetch(query, user_id)]


async def closed_to(db: Db, user: User) -> dict[str, str]:
    """Their stories that are not known to be within their cap, each with its owner's id."""
    query = (
        "SELECT id, owner_id, cleared FROM players JOIN stories ON id = story_id WHERE user_id = $1"
    )
    rows = await db.fetch(f"{query} AND NOT deleted ORDER BY id", user.id)
    return {id_: owner for id_, owner, cleared in rows if not within(cleared, user.sees_up_to)}


async def assign(db: Db, story_id: str, user_id: str) -> None:
    query = "INSERT INTO assignments VALUES ($1, $2) ON CONFLICT DO NOTHING"
    await db.execute(query, story_id, user_id)


async def unassign(db: Db, story_id: str, user_id: str) -> None:
    query = "DELETE FROM assignments WHERE (story_id, user_id) = ($1, $2)"
    await db.execute(query, story_id, user_id)


async def copy_assignments(db: Db, story_id: str, parent_id: str) -> None:
    query = "INSERT INTO assignments SELECT $1, user_id FROM assignments WHERE story_id = $2"
    await db.execute(query, story_id, parent_id)


async def settle(db: Db, story_id: str, correlation_id: str) -> None:
    """After its players or their caps have changed, in the same transaction.

    From here on, what is generated is checked against the strictest cap. If what the story holds
    already may be above that, it is owed a reading, and the jobs in flight start again.
    """
    await stories.lock(db, story_id)
    await jobs.waive(db, story_id, ["rate"])
    await stored_requests.never_repeat(db, story_id)
    cleared = await db.fetchval("SELECT cleared FROM stories WHERE id = $1", story_id)
    if within(cleared, (await caps(db, story_id)).enforced):
        await clear(db, story_id)
    else:
        await jobs.call_off(db, story_id)
        await jobs.retry(db, story_id)  # An error can quote what was generated.
        await jobs.add(db, story_id, [Owed("rate", "log", backlog=True)], correlation_id)


async def doubt(db: Db, story_id: str, correlation_id: str) -> None:
    """It takes in what was generated elsewhere, in the same transaction."""
    await db.execute("UPDATE stories SET cleared = 'Unrated' WHERE id = $1", story_id)
    await settle(db, story_id, correlation_id)


async def clear(db: Db, story_id: str) -> None:
    enforced = (await caps(db, story_id)).enforced
    await db.execute("UPDATE stories SET cleared = $2 WHERE id = $1", story_id, enforced)
