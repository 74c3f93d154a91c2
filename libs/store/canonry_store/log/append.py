"""The one way that anything enters a story."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime

from msgspec import Struct

from canonry_domain.jobs import JobKind, owed_for
from canonry_domain.log.event import Entry, Event
from canonry_domain.log.fold import evolve, touched_by
from canonry_domain.log.state import State
from canonry_domain.stories.story import Story
from canonry_store import jobs, stories
from canonry_store.database import Db
from canonry_store.idempotency import IdempotencyKey, first_id
from canonry_store.log import events
from canonry_store.log.tables import MEMORIES, TABLES, TURNS

Decide = Callable[[Db, Story], Awaitable[Sequence[Event]]]


class Author(Struct, frozen=True):
    actor: str
    correlation_id: str
    key: IdempotencyKey | None = None


class Appended(Struct, frozen=True):
    created_id: str
    """The id that was proposed or, for a repeated request, the one from the first time."""
    owed: frozenset[JobKind] = frozenset()


async def append(
    db: Db, story_id: str, decide: Decide, *, author: Author, at: datetime, creates: str = ""
) -> Appended:
    """Commit what `decide` returns together with its projections and jobs, or nothing.

    `decide` runs under the story's lock, and what it writes itself shares the transaction.
    """
    async with db.transaction():
        await stories.lock(db, story_id)
        if (created_id := await first_id(db, author.key, creates)) != creates:
            return Appended(created_id)
        story = await stories.head(db, story_id)
        decided = await decide(db, story)
        entries = [
            Entry(
                version=version,
                at=at,
                actor=author.actor,
                correlation_id=author.correlation_id,
                event=event,
            )
            for version, event in enumerate(decided, story.version + 1)
        ]
        await events.insert(db, story_id, entries)
        await _project(db, story_id, story, entries)
        owed = list(owed_for(decided))
        await jobs.add(db, story_id, owed, author.correlation_id)
    return Appended(creates, frozenset(kind for kind, _ in owed))


async def _project(db: Db, story_id: str, story: Story, entries: Sequence[Entry]) -> None:
    touched = touched_by(entry.event for entry in entries)
    state = State(
        story=story,
        turns={row.id: row for row in await TURNS.with_ids(db, story_id, touched.turns)},
        memories={row.id: row for row in await MEMORIES.with_ids(db, story_id, touched.memories)},
    )
    loaded = [set(table.rows_of(state)) for table in TABLES]
    for entry in entries:
        evolve(state, entry)
    for table, unchanged in zip(TABLES, loaded, strict=True):
        await table.write(db, story_id, (r for r in table.rows_of(state) if r not in unchanged))
