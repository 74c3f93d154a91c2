"""Picture services, and which of their models draws for the server or for one story."""

from msgspec import Struct
from msgspec.structs import astuple

from canonry_domain.problems import NotFound
from canonry_store.database import Db, as_struct, as_structs

_ROUTE = 'service_id, model, "references", price, prompt_chars'


class StoredService(Struct, frozen=True):
    id: str
    name: str
    kind: str
    base_url: str
    sealed_key: bytes | None
    has_safe_mode: bool

    @property
    def has_key(self) -> bool:
        return self.sealed_key is not None


class PictureRoute(Struct, frozen=True):
    story_id: str | None
    """None for the server's."""
    service_id: str
    model: str
    references: int
    price: float | None
    prompt_chars: int | None


async def put(db: Db, service: StoredService) -> None:
    query = """
        INSERT INTO picture_services VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (id) DO UPDATE
        SET (name, kind, base_url, sealed_key, has_safe_mode) = ($2, $3, $4, $5, $6)
    """
    await db.execute(query, *astuple(service))


async def get(db: Db, service_id: str) -> StoredService:
    if row := await db.fetchrow("SELECT * FROM picture_services WHERE id = $1", service_id):
        return as_struct(row, StoredService)
    raise NotFound("service", "GET /picture-services")


async def every(db: Db) -> list[StoredService]:
    query = "SELECT * FROM picture_services ORDER BY created_at, id"
    return as_structs(await db.fetch(query), StoredService)


async def remove(db: Db, service_id: str) -> None:
    """Its routes go with it."""
    await db.execute("DELETE FROM picture_services WHERE id = $1", service_id)


async def route(db: Db, story_id: str | None) -> PictureRoute | None:
    """The story's own, or else the server's. No chat model stands in."""
    query = """
        SELECT * FROM picture_routes WHERE story_id IS NULL OR story_id = $1
        ORDER BY story_id NULLS LAST LIMIT 1
    """
    row = await db.fetchrow(query, story_id)
    return as_struct(row, PictureRoute) if row else None


async def put_route(db: Db, chosen: PictureRoute) -> None:
    query = f"""
        INSERT INTO picture_routes VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (story_id)
        DO UPDATE SET ({_ROUTE}) = ($2, $3, $4, $5, $6)
    """
    await db.execute(query, *astuple(chosen))


async def remove_route(db: Db, story_id: str | None) -> None:
    await db.execute("DELETE FROM picture_routes WHERE story_id IS NOT DISTINCT FROM $1", story_id)


async def inherit_route(db: Db, story_id: str, parent_id: str) -> None:
    query = (
        f"INSERT INTO picture_routes SELECT $1, {_ROUTE} FROM picture_routes WHERE story_id = $2"
    )
    await db.execute(query, story_id, parent_id)
