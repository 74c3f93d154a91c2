"""A story's background work, as its player sees it."""

from canonry_domain.jobs import JobKind
from canonry_engine.engine import Engine
from canonry_engine.paging import Range, Slice, by_offset
from canonry_engine.routes import find_route
from canonry_engine.scope import Scope
from canonry_store import jobs
from canonry_store.jobs import Job
from canonry_store.live.workers import last_heartbeat

__all__ = ["Job"]


async def blocked_kinds(engine: Engine) -> set[JobKind]:
    """The kinds that have no model. They stay owed, but do not count as pending."""
    blocked: set[JobKind] = set()
    async with engine.database.connection() as db:
        if not await find_route(db, "extract"):
            blocked.add("extract")
    heartbeat = await last_heartbeat(engine.redis)
    if heartbeat and heartbeat.embedding_trouble:
        blocked.add("embed")
    return blocked


async def list_jobs(scope: Scope, asked: Range) -> Slice[Job]:
    blocked = await blocked_kinds(scope.engine)
    async with scope.engine.database.connection() as db:
        found = await jobs.of_story(
            db, scope.story_id, blocked, offset=asked.after or 0, limit=asked.limit + 1
        )
    return by_offset(found, asked)


async def retry_jobs(scope: Scope) -> None:
    async with scope.engine.database.connection() as db:
        await jobs.retry(db, scope.story_id)
