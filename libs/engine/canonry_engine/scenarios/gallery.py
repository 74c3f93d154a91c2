"""The scenarios that come with Canonry: one in `bundled/` for each type."""

from functools import cache

from canonry_domain.problems import NotFound
from canonry_domain.scenarios.documents import Document, resolve
from canonry_domain.scenarios.scenario import Scenario
from canonry_engine.ids import new_id
from canonry_engine.scenarios import catalog, shelf
from canonry_engine.scope import Caller
from canonry_store.imported_files import fact
from canonry_store.scenarios import Kept


@cache
def bundled() -> list[Scenario]:
    return [resolve(each, catalog.built_in(), new_id) for each in _documents().values()]


async def take(caller: Caller, type_id: str) -> Kept:
    """The caller's own copy, which is made the first time."""
    if not (document := _documents().get(type_id)):
        raise NotFound("scenario", "the `type` of one in GET /scenarios/bundled")
    kept, _ = await shelf.create_once(caller, document, fact("bundled", type_id))
    return kept


@cache
def _documents() -> dict[str, Document]:
    return catalog.shipped("bundled")
