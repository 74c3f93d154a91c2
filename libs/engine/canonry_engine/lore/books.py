"""The library of lorebooks. Each change is a new revision, which all stories see at once."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import json
from msgspec.structs import replace

from canonry_domain.limits import Limits
from canonry_domain.lore.book import Book, Entry
from canonry_domain.problems import NotFound, TooLarge
from canonry_domain.revisions import require_current
from canonry_engine.ids import new_id
from canonry_engine.paging import Range, Slice, by_offset
from canonry_engine.scope import Caller
from canonry_store import library, lore_vectors, lorebooks
from canonry_store.database import Db
from canonry_store.idempotency import first_id
from canonry_store.lorebooks import Shelved, Wording

__all__ = ["Shelved", "Wording"]

_Entries = Sequence[Entry | int]
_Change = Callable[[Book, dict[int, Entry]], tuple[Book, _Entries]]


async def create(caller: Caller, book: Book) -> Shelved:
    _check_size(len(book.entries), caller.engine.settings.limits)
    proposed_id = new_id()
    async with caller.engine.database.transaction() as db:
        if (book_id := await first_id(db, caller.key, proposed_id)) == proposed_id:
            await add(db, caller.user.id, book, book_id)
        return await whole(db, caller.user.id, book_id)


async def add(db: Db, owner_id: str, book: Book, book_id: str) -> str:
    entries = tuple(replace(entry, id=new_id()) for entry in book.entries)
    return (await lorebooks.add(db, owner_id, book_id, replace(book, entries=entries))).id


async def get(caller: Caller, book_id: str) -> Shelved:
    async with caller.engine.database.connection() as db:
        return await whole(db, caller.user.id, book_id)


async def whole(db: Db, owner_id: str, book_id: str) -> Shelved:
    """With its entries."""
    shelved = await lorebooks.get(db, owner_id, book_id)
    entries = await lorebooks.entries(db, shelved)
    book = replace(shelved.book, entries=tuple(entries.values()))
    return replace(shelved, book=book, numbers=tuple(entries))


async def listed(caller: Caller, asked: Range, *, deleted: bool) -> Slice[Shelved]:
    offset, limit = asked.after or 0, asked.limit + 1
    async with caller.engine.database.connection() as db:
        found = await lorebooks.listed(
            db, caller.user.id, deleted=deleted, offset=offset, limit=limit
        )
    return by_offset(found, asked)


async def require(db: Db, owner_id: str, book_ids: Iterable[str]) -> tuple[str, ...]:
    """These ids, each once, if all are the owner's."""
    return tuple([(await lorebooks.get(db, owner_id, id_)).id for id_ in dict.fromkeys(book_ids)])


async def set_deleted(caller: Caller, book_id: str, *, deleted: bool) -> Shelved:
    async with caller.engine.database.transaction() as db:
        shelved = await lorebooks.get(db, caller.user.id, book_id)
        await lorebooks.set_deleted(db, shelved, deleted=deleted)
        await owe_vectors(caller, db)
    return replace(shelved, deleted=deleted)


async def edit(
    caller: Caller, book_id: str, changes: dict[str, Any], revision: int | None
) -> Shelved:
    return await _revise(
        caller, book_id, lambda book, old: (replace(book, **changes), [*old]), revision
    )


async def replace_with(caller: Caller, book_id: str, new: Book) -> None:
    """With a newer file's. An entry that is the same keeps its id, timers and vectors."""

    def unnamed(entry: Entry) -> bytes:
        as_stored = json.decode(json.encode(entry), type=Entry)  # There, 100 is 100.0.
        return json.encode(replace(as_stored, id=""), order="sorted")

    def replaced(book: Book, old: dict[int, Entry]) -> tuple[Book, _Entries]:
        same = {unnamed(entry): number for number, entry in old.items()}
        entries: _Entries = [
            same.pop(unnamed(e), 0) or replace(e, id=new_id()) for e in new.entries
        ]
        return replace(new, by_meaning=book.by_meaning, entries=()), entries

    await _revise(caller, book_id, replaced)


async def add_entry(caller: Caller, book_id: str, entry: Entry) -> Wording:
    proposed = replace(entry, id=new_id())
    async with caller.engine.atomically() as (engine, db):
        if (entry_id := await first_id(db, caller.key, proposed.id)) == proposed.id:
            await _revise(caller.on(engine), book_id, lambda book, old: (book, [*old, proposed]))
        shelved = await lorebooks.get(db, caller.user.id, book_id)
        return await lorebooks.last_wording(db, shelved, entry_id)


async def edit_entry(
    caller: Caller, book_id: str, entry_id: str, changes: dict[str, Any], revision: int | None
) -> Wording:
    """`revision` is the entry's own, so a change to another entry does not make it stale."""

    def changed(book: Book, old: dict[int, Entry]) -> tuple[Book, _Entries]:
        number = _number_of(entry_id, old)
        require_current("entry", number, revision)
        edited = replace(old[number], **changes)
        return book, [edited if n == number and edited != old[n] else n for n in old]

    async with caller.engine.atomically() as (engine, db):
        shelved = await _revise(caller.on(engine), book_id, changed)
        return await lorebooks.last_wording(db, shelved, entry_id)


async def remove_entry(caller: Caller, book_id: str, entry_id: str) -> None:
    def removed(book: Book, old: dict[int, Entry]) -> tuple[Book, _Entries]:
        number = _number_of(entry_id, old)
        return book, [n for n in old if n != number]

    await _revise(caller, book_id, removed)


async def restore_entry(caller: Caller, book_id: str, entry_id: str) -> Wording:
    def restored(book: Book, old: dict[int, Entry]) -> tuple[Book, _Entries]:
        numbers = [*old]
        if last.number not in old:
            places = (n for n, entry in enumerate(old.values(), 1) if entry.id in ahead)
            numbers.insert(max(places, default=0), last.number)
        return book, numbers

    async with caller.engine.atomically() as (engine, db):
        await library.lock(db, caller.user.id)
        shelved = await lorebooks.get(db, caller.user.id, book_id)
        last = await lorebooks.last_wording(db, shelved, entry_id)
        ahead = await lorebooks.ids_before(db, shelved, last.number)
        await _revise(caller.on(engine), book_id, restored)
    return last


async def owe_vectors(caller: Caller, db: Db) -> None:
    model = caller.engine.embeddings.model
    await lore_vectors.owe(db, model, caller.correlation_id, owner_id=caller.user.id)


async def _revise(
    caller: Caller, book_id: str, change: _Change, revision: int | None = None
) -> Shelved:
    async with caller.engine.database.transaction() as db:
        await library.lock(db, caller.user.id)
        shelved = await lorebooks.get(db, caller.user.id, book_id)
        require_current("lorebook", shelved.revision, revision)
        old = await lorebooks.entries(db, shelved)
        book, entries = change(shelved.book, old)
        if len(entries) > len(old):
            _check_size(len(entries), caller.engine.settings.limits)
        if (book, entries) != (shelved.book, [*old]):
            await lorebooks.revise(db, shelved, book, entries)
            await owe_vectors(caller, db)
        return await lorebooks.get(db, caller.user.id, book_id)


def _number_of(entry_id: str, entries: dict[int, Entry]) -> int:
    for number, entry in entries.items():
        if entry.id == entry_id:
            return number
    raise NotFound("entry", "the lorebook's `entries`")


def _check_size(entries: int, limits: Limits) -> None:
    if entries > limits.lore_entries:
        raise TooLarge(
            "too_many_entries",
            f"A lorebook holds at most {limits.name('lore_entries')} entries. "
            "Split it, or raise the limit.",
        )
