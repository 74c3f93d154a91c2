"""The library of characters and personas."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import IO, Any

from msgspec.structs import replace

from canonry_domain.characters.card import Card
from canonry_domain.problems import NotFound
from canonry_domain.revisions import require_current
from canonry_domain.stories import decide
from canonry_domain.stories.story import Participant
from canonry_engine.ids import new_id
from canonry_engine.lore import books
from canonry_engine.paging import Range, Slice, by_offset
from canonry_engine.scope import Caller, Scope
from canonry_formats.portraits import make_portrait
from canonry_store import library, stories
from canonry_store.database import Db
from canonry_store.idempotency import first_id
from canonry_store.library import Kind, Person
from canonry_store.log.append import Author

__all__ = ["Kind", "Person"]


async def create(
    caller: Caller,
    kind: Kind,
    card: Card,
) -> Person:
    proposed_id, owner_id = new_id(), caller.user.id
    async with caller.engine.database.transaction() as db:
        person_id = await first_id(db, caller.key, proposed_id)
        if person_id == proposed_id:
            await library.add(db, kind, person_id, owner_id, await _with_books(db, owner_id, card))
        return await library.get(db, kind, owner_id, person_id)


async def persona_with(db: Db, owner_id: str, card: Card) -> Participant:
    """The one who is described just so, or else a new one."""
    card = await _with_books(db, owner_id, card)
    known = await library.with_card(db, "persona", owner_id, card)
    if known and not known.deleted:
        return known.participant
    return await library.add(db, "persona", new_id(), owner_id, card)


async def get(caller: Caller, kind: Kind, person_id: str) -> Person:
    async with caller.engine.database.connection() as db:
        return await library.get(db, kind, caller.user.id, person_id)


async def listed(caller: Caller, kind: Kind, asked: Range, *, deleted: bool) -> Slice[Person]:
    offset, limit = asked.after or 0, asked.limit + 1
    async with caller.engine.database.connection() as db:
        found = await library.listed(
            db, kind, caller.user.id, deleted=deleted, offset=offset, limit=limit
        )
    return by_offset(found, asked)


async def set_deleted(caller: Caller, kind: Kind, person_id: str, *, deleted: bool) -> Person:
    async with caller.engine.database.transaction() as db:
        person = await library.get(db, kind, caller.user.id, person_id)
        await library.set_deleted(db, person, deleted=deleted)
    return replace(person, deleted=deleted)


async def edit(
    caller: Caller, kind: Kind, person_id: str, changes: dict[str, Any], revision: int | None
) -> Person:
    async def edited(db: Db, person: Person) -> None:
        require_current(kind, person.revision, revision)
        card = await _with_books(db, person.owner_id, replace(person.card, **changes))
        if card != person.card:
            await library.revise(db, person, card, await library.portrait(db, person))

    return await revise(caller, kind, person_id, edited)


async def get_portrait(caller: Caller, kind: Kind, person_id: str) -> bytes:
    async with caller.engine.database.connection() as db:
        owner_id = await library.owner_as_met_by(db, person_id, caller.user.id)
        person = await library.get(db, kind, owner_id, person_id)
        if picture := await library.portrait(db, person):
            return picture
    raise NotFound("portrait", f"a {kind} whose `has_portrait` is true")


async def set_portrait(
    caller: Caller, kind: Kind, person_id: str, picture: IO[bytes] | None
) -> Person:
    portrait = await asyncio.to_thread(lambda: make_portrait(picture.read())) if picture else None

    async def redrawn(db: Db, person: Person) -> None:
        if portrait != await library.portrait(db, person):
            await library.revise(db, person, person.card, portrait)

    return await revise(caller, kind, person_id, redrawn)


async def take_up_edits(caller: Caller, db: Db, story_id: str) -> None:
    """Last in the transaction that makes a story, which edits made meanwhile could not see."""
    owner_id, _ = await stories.origin(db, story_id)
    await library.lock(db, owner_id)
    story = await stories.head(db, story_id)
    author = Author(caller.user.id, caller.correlation_id)
    scope = Scope(caller.engine.within(db), story_id, author)
    if revised := await library.revised_since(db, story_id, story.people.values()):
        await scope.decide(lambda story: decide.take_up(story, [p.participant for p in revised]))
    await scope.owe_lore(db)


async def revise(
    caller: Caller, kind: Kind, person_id: str, change: Callable[[Db, Person], Awaitable[None]]
) -> Person:
    """Every story that they are in takes up the new revision, in the same transaction."""
    owner_id, author = caller.user.id, Author(caller.user.id, caller.correlation_id)
    async with caller.engine.atomically() as (engine, db):
        await library.lock(db, owner_id)
        await change(db, await library.get(db, kind, owner_id, person_id))
        person = await library.get(db, kind, owner_id, person_id)
        for story_id in await stories.starring(db, owner_id, person_id):
            await Scope(engine, story_id, author).decide(
                lambda story: decide.take_up(story, [person.participant])
            )
        if person.card.books:
            await books.owe_vectors(caller, db)
    return person


async def _with_books(db: Db, owner_id: str, card: Card) -> Card:
    """With each of its books once, if all are the owner's."""
    own_id = card.lorebook_id or None
    book_ids = await books.require(db, owner_id, card.books)
    return replace(card, lorebook_id=own_id, lorebook_ids=tuple(b for b in book_ids if b != own_id))
