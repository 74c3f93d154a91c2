"""Model servers."""

from msgspec import Struct
from msgspec.structs import astuple

from canonry_domain.problems import NotFound
from canonry_store.database import Db, as_struct, as_structs


class Provider(Struct, frozen=True):
    id: str
    name: str
    kind: str
    base_url: str
    sealed_key: bytes | None
    concurrent_calls: int | None = None

    @property
    def has_key(self) -> bool:
        return self.sealed_key is not None


async def put(db: Db, provider: Provider) -> None:
    await db.execute(
        """
        INSERT INTO providers (id, name, kind, base_url, sealed_key, concurrent_calls)
        VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (id) DO UPDATE
        SET (name, kind, base_url, sealed_key, concurrent_calls) = ($2, $3, $4, $5, $6)
        """,
        *astuple(provider),
    )


async def get(db: Db, provider_id: str) -> Provider:
    if row := await db.fetchrow("SELECT * FROM providers WHERE id = $1", provider_id):
        return as_struct(row, Provider)
    raise NotFound("provider", "GET /providers")


async def every(db: Db) -> list[Provider]:
    return as_structs(await db.fetch("SELECT * FROM providers ORDER BY created_at, id"), Provider)


async def remove(db: Db, provider_id: str) -> None:
    """Its routes go with it, and so do fallbacks to it."""
    await db.execute("DELETE FROM providers WHERE id = $1", provider_id)
