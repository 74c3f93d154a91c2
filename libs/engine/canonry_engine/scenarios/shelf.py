"""The library of scenarios. A story has a copy of its own, which no edit here reaches."""

import asyncio

from msgspec.structs import replace

from canonry_domain.problems import Invalid
from canonry_domain.revisions import require_current
from canonry_domain.scenarios.documents import Document, as_document, resolve
from canonry_domain.scenarios.scenario import Scenario
from canonry_domain.text import clean
from canonry_engine.ids import new_id
from canonry_engine.paging import Range, Slice, by_offset
from canonry_engine.scenarios.catalog import types_of
from canonry_engine.scope import Caller
from canonry_formats.scenarios import Format, write_document
from canonry_store import imported_files, library, scenarios
from canonry_store.database import Db
from canonry_store.idempotency import first_id
from canonry_store.scenarios import Kept

__all__ = ["Format", "Kept"]


async def create(caller: Caller, document: Document) -> Kept:
    async with caller.engine.database.transaction() as db:
        return await add(caller, db, await _resolved(caller, db, document))


async def add(caller: Caller, db: Db, scenario: Scenario) -> Kept:
    proposed_id, owner_id = new_id(), caller.user.id
    if (scenario_id := await first_id(db, caller.key, proposed_id)) == proposed_id:
        return await scenarios.save(db, owner_id, scenario_id, scenario)
    return await scenarios.get(db, owner_id, scenario_id)


async def create_once(caller: Caller, document: Document, digest: bytes) -> tuple[Kept, bool]:
    """The same digest again gives what it gave before, restored if need be, and False."""
    owner_id = caller.user.id
    async with caller.engine.database.transaction() as db:
        await library.lock(db, owner_id)
        if known_id := await imported_files.became(db, owner_id, digest):
            kept = await scenarios.set_deleted(db, owner_id, known_id, deleted=False)
            return kept, known_id == await first_id(db, caller.key, new_id())
        kept = await add(caller, db, await _resolved(caller, db, document))
        await imported_files.keep(db, owner_id, digest, kept.id)
        return kept, True


async def get(caller: Caller, scenario_id: str) -> Kept:
    async with caller.engine.database.connection() as db:
        return await scenarios.get(db, caller.user.id, scenario_id)


async def listed(
    caller: Caller, asked: Range, *, search: str, type_id: str, deleted: bool
) -> Slice[Kept]:
    async with caller.engine.database.connection() as db:
        found = await scenarios.listed(
            db,
            caller.user.id,
            search=clean(search),
            type_id=clean(type_id),
            deleted=deleted,
            offset=asked.after or 0,
            limit=asked.limit + 1,
        )
    return by_offset(found, asked)


async def edit(caller: Caller, scenario_id: str, document: Document) -> Kept:
    async with caller.engine.database.transaction() as db:
        new = await _resolved(caller, db, document, keeps_ids=True)
        old = await to_revise(caller, db, scenario_id, document.get("revision"))
        return old if new == old.scenario else await scenarios.save(db, caller.user.id, old.id, new)


async def to_revise(caller: Caller, db: Db, scenario_id: str, revision: object) -> Kept:
    """It stays as it is until the transaction ends. With no `revision`, any will do."""
    await library.lock(db, caller.user.id)
    kept = await scenarios.get(db, caller.user.id, scenario_id)
    if not isinstance(revision, int | None):
        raise Invalid("invalid_request", "`$.revision`: expected a whole number. Correct it.")
    require_current("scenario", kept.revision, revision)
    return kept


async def set_deleted(caller: Caller, scenario_id: str, *, deleted: bool) -> Kept:
    async with caller.engine.database.transaction() as db:
        return await scenarios.set_deleted(db, caller.user.id, scenario_id, deleted=deleted)


async def export(caller: Caller, scenario_id: str, file_format: Format) -> tuple[str, bytes]:
    """Its title and its file. Characters are named, since their ids mean nothing elsewhere."""
    async with caller.engine.database.snapshot() as db:
        scenario = (await scenarios.get(db, caller.user.id, scenario_id)).scenario
        kind, loop = (await types_of(db, caller)).get(scenario.type), scenario.loop
        knowers = [who for each in scenario.secrets for who in each.known_by]
        names = await library.names(
            db, caller.user.id, [*knowers, *(loop.remembered_by if loop else ())]
        )

    def named(people: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(names.get(each, each) for each in people)

    portable = replace(
        scenario,
        secrets=tuple(replace(s, known_by=named(s.known_by)) for s in scenario.secrets),
        parts=tuple(
            replace(loop, remembered_by=named(loop.remembered_by)) if loop and p is loop else p
            for p in scenario.parts
        ),
    )
    return scenario.title, write_document(as_document(portable, kind), file_format)


async def _resolved(
    caller: Caller, db: Db, document: Document, *, keeps_ids: bool = False
) -> Scenario:
    types = await types_of(db, caller)
    return await asyncio.to_thread(resolve, document, types, new_id, keeps_ids=keeps_ids)
