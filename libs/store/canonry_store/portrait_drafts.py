"""A generated portrait, until it is taken or turned down. A character has one at a time."""

from msgspec import Struct
from msgspec.structs import astuple

from canonry_store.database import Db, as_struct
from canonry_store.library import Person

_THEIRS = "WHERE (owner_id, person_id) = ($1, $2)"


class Draft(Struct, frozen=True):
    id: str
    safe: bool
    cost: float | None
    data: bytes


async def put(db: Db, person: Person, draft: Draft) -> None:
    query = """
        INSERT INTO portrait_drafts VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT (owner_id, person_id) DO UPDATE SET (id, safe, cost, data) = ($3, $4, $5, $6)
    """
    await db.execute(query, person.owner_id, person.id, *astuple(draft))


async def find(db: Db, person: Person) -> Draft | None:
    row = await db.fetchrow(f"SELECT * FROM portrait_drafts {_THEIRS}", person.owner_id, person.id)
    return as_struct(row, Draft) if row else None


async def drop(db: Db, person: Person) -> None:
    await db.execute(f"DELETE FROM portrait_drafts {_THEIRS}", person.owner_id, person.id)
