"""Starting stories, and reading them as a whole."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from canonry_domain.characters.card import Card
from canonry_domain.characters.macros import expand
from canonry_domain.jobs import JobKind
from canonry_domain.log.event import Event
from canonry_domain.stories import decide
from canonry_domain.stories.story import Participant, Story
from canonry_domain.timeline.decide import check_text
from canonry_domain.timeline.turn import Turn
from canonry_engine.ids import new_id
from canonry_engine.jobs.status import blocked_kinds
from canonry_engine.paging import Range, Slice, by_position, of_list, one_more
from canonry_engine.scope import Caller, Scope
from canonry_store import jobs, library, stories, timeline
from canonry_store.database import Db
from canonry_store.idempotency import first_id
from canonry_store.log import events, rebuild
from canonry_store.log.append import Author, append
from canonry_store.log.events import EventRow
from canonry_store.log.rebuild import Rebuilt

__all__ = ["EventRow", "Rebuilt"]


@dataclass(frozen=True, kw_only=True)
class Overview:
    id: str
    story: Story
    persona: Card
    with_portraits: set[str]
    played_at: datetime
    last_turn: Turn | None
    pending_jobs: int
    failed_jobs: int


async def create_story(
    caller: Caller, title: str, character_ids: Sequence[str], persona: Card
) -> Overview:
    engine, owner_id, proposed_id = caller.engine, caller.user.id, new_id()

    async def opening(db: Db, _: Story) -> list[Event]:
        cast = [await library.character(db, owner_id, id_) for id_ in dict.fromkeys(character_ids)]
        first, limits = cast[0].card, engine.settings.limits
        greeting = expand(first.first_message, limits, char=first.called, user=persona.name).strip()
        if greeting:
            check_text(greeting, limits, "first_message")
        return decide.create_story(
            title,
            [Participant(member.id, member.revision, member.card.name) for member in cast],
            await library.add(db, "persona", new_id(), owner_id, persona),
            greeting=greeting,
            at=engine.now(),
            new_id=new_id,
        )

    async with engine.database.transaction() as db:
        story_id = await first_id(db, caller.key, proposed_id)
        if story_id == proposed_id:
            await stories.add(db, story_id, owner_id)
            author = Author(owner_id, caller.correlation_id)
            await append(db, story_id, opening, author=author, at=engine.now())
    return await get_story(await Scope.of_caller(caller, story_id))


async def get_story(scope: Scope) -> Overview:
    blocked = await blocked_kinds(scope.engine)
    async with scope.engine.database.snapshot() as db:
        return await _overview(db, scope.story_id, blocked)


async def list_stories(caller: Caller, asked: Range) -> Slice[Overview]:
    blocked = await blocked_kinds(caller.engine)
    async with caller.engine.database.snapshot() as db:
        ids = of_list(await stories.owned_by(db, caller.user.id), asked)
        return Slice([await _overview(db, story_id, blocked) for story_id in ids.items], ids.next)


async def list_events(scope: Scope, asked: Range) -> Slice[EventRow]:
    async with scope.engine.database.connection() as db:
        rows = await events.read(db, scope.story_id, one_more(asked))
    return by_position(rows, asked, lambda row: row.version)


async def rebuild_story(scope: Scope) -> Rebuilt:
    rebuilt = await rebuild.rebuild(scope.engine.database, scope.story_id)
    scope.engine.indexes.forget(scope.story_id)
    return rebuilt


async def _overview(db: Db, story_id: str, blocked: Collection[JobKind]) -> Overview:
    story = await stories.head(db, story_id)
    pending, failed = await jobs.count(db, story_id, blocked)
    turn_id = story.last_turn_id
    return Overview(
        id=story_id,
        story=story,
        persona=await library.card(db, story.persona),
        with_portraits=await library.with_portraits(db, [member.id for member in story.cast]),
        played_at=story.head_at or await stories.created_at(db, story_id),
        last_turn=await timeline.turn(db, story_id, turn_id) if turn_id else None,
        pending_jobs=pending,
        failed_jobs=failed,
    )
