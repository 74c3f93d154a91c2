"""Scenarios, as revisions that never change, and the types that their owners have added."""

import msgspec

from canonry_domain.problems import NotFound
from canonry_domain.scenarios.scenario import Scenario, ScenarioType
from canonry_store.database import Db, as_struct, as_structs

_OWNED = """
    SELECT id, revision, deleted, scenario
    FROM scenarios JOIN scenario_revisions USING (owner_id, id, revision) WHERE owner_id = $1
"""


class Kept(msgspec.Struct, frozen=True):
    """A scenario at its newest revision."""

    id: str
    revision: int
    deleted: bool
    scenario: Scenario


async def save(db: Db, owner_id: str, scenario_id: str, scenario: Scenario) -> Kept:
    """As its next revision, or its first."""
    query = """
        INSERT INTO scenarios (owner_id, id, revision) VALUES ($1, $2, 1)
        ON CONFLICT (owner_id, id) DO UPDATE SET revision = scenarios.revision + 1
        RETURNING revision, deleted
    """
    ((revision, deleted),) = await db.fetch(query, owner_id, scenario_id)
    query = "INSERT INTO scenario_revisions VALUES ($1, $2, $3, $4)"
    await db.execute(query, owner_id, scenario_id, revision, scenario)
    return Kept(scenario_id, revision, deleted, scenario)


async def get(db: Db, owner_id: str, scenario_id: str) -> Kept:
    if row := await db.fetchrow(f"{_OWNED} AND id = $2", owner_id, scenario_id):
        return as_struct(row, Kept)
    raise NotFound("scenario", "GET /scenarios")


async def listed(
    db: Db, owner_id: str, *, search: str, type_id: str, deleted: bool, offset: int, limit: int
) -> list[Kept]:
    """Newest first. Secrets are not searched, or a search would tell what they say."""
    query = f"""
        {_OWNED} AND deleted = $2 AND $3 IN ('', scenario ->> 'type') AND NOT EXISTS (
            SELECT FROM unnest($4::text[]) word,
            concat_ws(' ', scenario ->> 'title', scenario ->> 'premise') told
            WHERE strpos(lower(told), lower(word)) = 0
        ) ORDER BY created_at DESC, id OFFSET $5 LIMIT $6
    """
    rows = await db.fetch(query, owner_id, deleted, type_id, search.split(), offset, limit)
    return as_structs(rows, Kept)


async def set_deleted(db: Db, owner_id: str, scenario_id: str, *, deleted: bool) -> Kept:
    query = "UPDATE scenarios SET deleted = $3 WHERE (owner_id, id) = ($1, $2)"
    await db.execute(query, owner_id, scenario_id, deleted)
    return await get(db, owner_id, scenario_id)


async def types(db: Db, owner_id: str) -> list[ScenarioType]:
    query = "SELECT type FROM scenario_types WHERE owner_id = $1 ORDER BY id"
    return [msgspec.convert(row[0], ScenarioType) for row in await db.fetch(query, owner_id)]


async def put_type(db: Db, owner_id: str, kind: ScenarioType) -> None:
    query = """
        INSERT INTO scenario_types VALUES ($1, $2, $3)
        ON CONFLICT (owner_id, id) DO UPDATE SET type = $3
    """
    await db.execute(query, owner_id, kind.id, kind)


async def remove_type(db: Db, owner_id: str, type_id: str) -> None:
    query = "DELETE FROM scenario_types WHERE (owner_id, id) = ($1, $2) RETURNING id"
    if not await db.fetchval(query, owner_id, type_id):
        raise NotFound("type", "those in GET /scenario-types that are your `own`")
