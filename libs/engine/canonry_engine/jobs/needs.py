"""What each kind of job needs before it can run."""

from collections.abc import Sequence
from typing import Literal, get_args

from canonry_domain.owed import JobKind
from canonry_engine.routes import TASKS, Task
from canonry_store import providers
from canonry_store.database import Db
from canonry_store.jobs import Lane
from canonry_store.providers import Provider
from canonry_store.routes import Routes

_Calling = Literal["extract", "merge", "summarise", "learn", "verify", "initiate", "rate", "check"]
_CALL_A_MODEL: tuple[_Calling, ...] = get_args(_Calling)

TASK_OF: dict[JobKind, Task] = {kind: TASKS[kind] for kind in _CALL_A_MODEL}
Served = dict[JobKind, Provider]


async def providers_by_kind(db: Db, story_id: str | None) -> Served:
    """For the kinds that call a chat model and have one, in a story or by the server's routes."""
    return (await _served(db, {story_id}))[story_id]


async def with_providers(db: Db, lanes: Sequence[Lane]) -> list[tuple[Lane, Served]]:
    served = await _served(db, {lane.story_id for lane in lanes}) if lanes else {}
    return [(lane, served[lane.story_id]) for lane in lanes]


def kinds_without_a_model(served: Served, *, embeds: bool) -> set[JobKind]:
    """With no model to ask, a merge has nothing to do, and so can always run."""
    needing: set[JobKind] = {kind for kind in _CALL_A_MODEL if kind != "merge"}
    return (needing - served.keys()) | (set() if embeds else {"embed"})


async def _served(db: Db, story_ids: set[str | None]) -> dict[str | None, Served]:
    routes = await Routes.read(db, story_ids)
    by_id = {provider.id: provider for provider in await providers.every(db)}
    return {
        story_id: {
            kind: by_id[route.provider_id]
            for kind, task in TASK_OF.items()
            if (route := routes.choose(story_id, task)) and route.provider_id in by_id
        }
        for story_id in story_ids
    }
