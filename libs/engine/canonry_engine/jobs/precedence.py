"""The local model takes one call at a time, each perhaps for minutes: the player goes first."""

from canonry_domain.jobs import JobKind
from canonry_engine.engine import Engine
from canonry_engine.providers import LOCAL_PROVIDER_ID
from canonry_engine.routes import Task, find_route
from canonry_store import turn_leases

CHECK_SECONDS = 0.5

_TASKS: dict[JobKind, Task] = {"extract": "extract", "merge": "background"}


class PlayerWaiting(Exception):
    """A turn needs the model that this job is using."""


async def shares_players_model(engine: Engine, kind: JobKind) -> bool:
    if kind not in _TASKS:
        return False
    async with engine.database.connection() as db:
        routes = [await find_route(db, "narrate"), await find_route(db, _TASKS[kind])]
    return all(route and route.provider_id == LOCAL_PROVIDER_ID for route in routes)


async def player_is_waiting(engine: Engine) -> bool:
    async with engine.database.connection() as db:
        return await turn_leases.any_held(db)
