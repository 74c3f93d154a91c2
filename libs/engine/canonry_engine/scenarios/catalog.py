"""The types that a user can write in: those in `types/`, and their own."""

from functools import cache
from importlib.resources import files

from canonry_domain.problems import Invalid
from canonry_domain.scenarios.documents import Document, resolve_type
from canonry_domain.scenarios.scenario import ScenarioType
from canonry_engine.scope import Caller
from canonry_formats.scenarios import read_toml
from canonry_store import scenarios
from canonry_store.database import Db

FREE_FORM = "free-form"
# As they are listed. A file that is not named here comes after them.
_ORDER = (
    *(FREE_FORM, "mystery", "time-loop", "heist", "intrigue", "settlement", "first-contact"),
    *("expedition", "monster-hunt", "merchant", "dating", "adventure"),
)


def shipped(folder: str) -> dict[str, Document]:
    """The TOML files in one of this package's folders, by the type that each is named for."""
    found = {
        each.name.removesuffix(".toml"): each
        for each in (files(__package__) / folder).iterdir()
        if each.name.endswith(".toml")
    }
    names = dict.fromkeys((*_ORDER, *sorted(found)))
    return {name: read_toml(found[name].read_bytes()) for name in names if name in found}


@cache
def built_in() -> dict[str, ScenarioType]:
    return {each.id: each for each in map(resolve_type, shipped("types").values())}


async def types_of(db: Db, owner_id: str) -> dict[str, ScenarioType]:
    own = await scenarios.types(db, owner_id)
    return built_in() | {each.id: each for each in own if each.id not in built_in()}


async def list_types(caller: Caller) -> list[ScenarioType]:
    async with caller.engine.database.connection() as db:
        return list((await types_of(db, caller.user.id)).values())


async def put_type(caller: Caller, document: Document) -> ScenarioType:
    """It takes the place of the caller's own with that id. No scenario changes with it."""
    kind = resolve_type(document)
    if kind.id in built_in():
        raise Invalid("built_in_type", f'`$.id`: "{kind.id}" is built in. Choose another id.')
    async with caller.engine.database.connection() as db:
        await scenarios.put_type(db, caller.user.id, kind)
    return kind


async def remove_type(caller: Caller, type_id: str) -> None:
    async with caller.engine.database.connection() as db:
        await scenarios.remove_type(db, caller.user.id, type_id)
