"""Starting and forking stories, and reading them as wholes."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from canonry_domain.characters.card import Card
from canonry_domain.characters.macros import expand
from canonry_domain.company.company import Company
from canonry_domain.jobs import JobKind
from canonry_domain.limits import Limits
from canonry_domain.log.event import Event
from canonry_domain.log.fork import fork
from canonry_domain.stories import decide
from canonry_domain.stories.events import ForkPoint, SettingsChanged
from canonry_domain.stories.story import Story
from canonry_domain.timeline.decide import check_text
from canonry_domain.timeline.turn import Turn
from canonry_engine.ids import new_id
from canonry_engine.jobs.status import blocked_kinds
from canonry_engine.paging import Range, Slice, by_position, of_list, one_more
from canonry_engine.scope import NOW, Caller, Looking, Scope
from canonry_store import jobs, library, paths, recall, stories, timeline
from canonry_store.database import Db
from canonry_store.idempotency import first_id
from canonry_store.log import events, rebuild
from canonry_store.log.append import Author, append
from canonry_store.log.events import EventRow
from canonry_store.log.rebuild import Rebuilt
from canonry_store.view import View

__all__ = ["EventRow", "Rebuilt"]


@dataclass(frozen=True, kw_only=True)
class Overview:
    id: str
    story: Story
    company: Company
    persona: Card
    with_portraits: set[str]
    played_at: datetime
    last_turn: Turn | None
    pending_jobs: int
    failed_jobs: int


async def create_story(
    caller: Caller, title: str, character_ids: Sequence[str], persona: Card
) -> Overview:
    engine, owner_id = caller.engine, caller.user.id

    async def opening(db: Db) -> list[Event]:
        cast = [await library.character(db, owner_id, id_) for id_ in dict.fromkeys(character_ids)]
        return decide.create_story(
            title,
            [member.participant for member in cast],
            await library.add(db, "persona", new_id(), owner_id, persona),
            greetings=_greetings(cast[0].card, persona, engine.settings.limits),
            at=engine.now(),
            new_id=new_id,
        )

    return await _open(caller, opening)


async def fork_story(caller: Caller, scope: Scope, message_id: str, title: str | None) -> Overview:
    async with scope.view(Looking(as_of=message_id)) as view:
        path = await paths.message_ids(view.db, scope.story_id, view.lens.path)
        log = [entry.event async for entry in events.everything(view.db, scope.story_id)]

    async def opening(_: Db) -> list[Event]:
        point = ForkPoint(scope.story_id, message_id)
        return fork(log, path, point, title or f"{view.story.title} (fork)")

    return await _open(caller, opening, parent_id=scope.story_id)


async def get_story(scope: Scope, looking: Looking = NOW) -> Overview:
    blocked = await blocked_kinds(scope.engine)
    async with scope.view(looking) as view:
        return await _overview(view, blocked)


async def list_stories(caller: Caller, asked: Range) -> Slice[Overview]:
    blocked = await blocked_kinds(caller.engine)
    async with caller.engine.database.snapshot() as db:
        ids = of_list(await stories.owned_by(db, caller.user.id), asked)
        views = [View.bare(db, id_, await stories.head(db, id_)) for id_ in ids.items]
        return Slice([await _overview(view, blocked) for view in views], ids.next)


async def read_head(scope: Scope) -> Story:
    async with scope.engine.database.connection() as db:
        return await stories.head(db, scope.story_id)


async def change_settings(scope: Scope, **changes: Any) -> None:
    async def changed(_: Db, story: Story) -> list[Event]:
        settings = replace(story.settings, **changes)
        return [] if settings == story.settings else [SettingsChanged(settings=settings)]

    await scope.append(changed)


async def list_events(scope: Scope, asked: Range) -> Slice[EventRow]:
    async with scope.engine.database.connection() as db:
        rows = await events.read(db, scope.story_id, one_more(asked))
    return by_position(rows, asked, lambda row: row.version)


async def rebuild_story(scope: Scope) -> Rebuilt:
    rebuilt = await rebuild.rebuild(scope.engine.database, scope.story_id)
    if rebuilt.digest_after != rebuilt.digest_before:
        scope.engine.indexes.forget(scope.story_id)
    return rebuilt


async def _open(
    caller: Caller, opening: Callable[[Db], Awaitable[list[Event]]], parent_id: str | None = None
) -> Overview:
    engine, proposed_id = caller.engine, new_id()
    async with engine.database.transaction() as db:
        story_id = await first_id(db, caller.key, proposed_id)
        if story_id == proposed_id:
            await stories.add(db, story_id, caller.user.id)
            author = Author(caller.user.id, caller.correlation_id)
            await append(db, story_id, lambda db, _: opening(db), author=author, at=engine.now())
            if parent_id:
                await recall.inherit_vectors(db, story_id, parent_id, engine.embeddings.model)
    return await get_story(await Scope.of_caller(caller, story_id))


def _greetings(card: Card, persona: Card, limits: Limits) -> list[str]:
    written = (card.first_message, *card.alternate_greetings)
    filled = (expand(text, limits, char=card.called, user=persona.name).strip() for text in written)
    greetings = list(filter(None, filled))
    for greeting in greetings:
        check_text(greeting, limits, "first_message")
    return greetings


async def _overview(view: View, blocked: Collection[JobKind]) -> Overview:
    db, story_id, story = view.db, view.story_id, view.story
    pending, failed = await jobs.count(db, story_id, blocked)
    turn_id = story.last_turn_id
    return Overview(
        id=story_id,
        story=story,
        company=(await view.company_change()).event.company,
        persona=await library.card(db, story.persona),
        with_portraits=await library.with_portraits(db, [each.id for each in story.characters]),
        played_at=story.played_at or await stories.created_at(db, story_id),
        last_turn=await timeline.turn(db, story_id, turn_id) if turn_id else None,
        pending_jobs=pending,
        failed_jobs=failed,
    )
