"""Following a story's log as it grows. A follower's whole state is the last version that it has."""

from collections.abc import AsyncIterator, Sequence

from canonry_domain.problems import Conflict, Unavailable
from canonry_engine.accounts import signing_in
from canonry_engine.paging import Range
from canonry_engine.scope import Caller, Scope
from canonry_engine.world.spoilers import event_without
from canonry_store.log import events
from canonry_store.log.events import EventRow

EVENTS_A_BATCH = 100
# How long a quiet story goes before its follower hears from us, and is checked again.
QUIET_SECONDS = 3


async def starting_version(scope: Scope, after: int | None) -> int:
    async with scope.engine.database.connection() as db:
        newest = await events.count(db, scope.story_id)
    if after is not None and after > newest:
        raise _ahead(after, newest)
    return newest if after is None else after


async def follow(caller: Caller, story_id: str, after: int) -> AsyncIterator[Sequence[EventRow]]:
    """Batches in order, and an empty one after each quiet spell, until this process stops.

    It raises what a new request would, once the caller may no longer open the story.
    """
    lookout = caller.engine.lookout
    while not lookout.is_closed:
        try:
            rows = await _next_batch(caller, story_id, after)
        except Unavailable as outage:
            if outage.code != "database_unavailable":
                raise
            rows = []
        yield rows
        after = rows[-1].version if rows else after
        if len(rows) < EVENTS_A_BATCH:
            await lookout.wait(story_id, after, QUIET_SECONDS)


async def _next_batch(caller: Caller, story_id: str, after: int) -> list[EventRow]:
    """In one snapshot, so that nothing written after the caller lost the story can be in it."""
    async with caller.engine.database.snapshot() as db:
        await Scope.of_caller(
            await signing_in.as_now(caller.on(caller.engine.within(db))), story_id
        )
        if after > (newest := await events.count(db, story_id)):
            raise _ahead(after, newest)
        rows = await events.read(db, story_id, Range(limit=EVENTS_A_BATCH, after=after))
    return list(map(event_without, rows))


def _ahead(after: int, newest: int) -> Conflict:
    return Conflict(
        "version_ahead",
        f"This story is at version {newest:,}, not yet {after:,}. If a backup was restored, read "
        "the story again and follow it from its `version`.",
    )
