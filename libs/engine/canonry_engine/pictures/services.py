"""Picture services and the `picture` route, as admins set them up."""

from contextlib import suppress
from typing import cast
from urllib.parse import urlsplit

from canonry_domain.problems import Invalid
from canonry_engine.engine import Engine
from canonry_engine.ids import new_id
from canonry_engine.providers import key_for, seal_key
from canonry_engine.scope import Caller
from canonry_models.calls import check_base_url
from canonry_models.failures import ModelFailure
from canonry_models.pictures.calls import PictureModel, Service, ServiceKind
from canonry_models.pictures.client import DIALECTS
from canonry_models.pictures.failures import PictureFailure
from canonry_store import picture_services as stored
from canonry_store.idempotency import first_id
from canonry_store.picture_services import PictureRoute, StoredService

__all__ = ["PictureModel", "PictureRoute", "ServiceKind", "StoredService"]


async def add_service(
    caller: Caller,
    name: str,
    kind: ServiceKind,
    base_url: str,
    api_key: str | None,
    has_safe_mode: bool | None,
) -> StoredService:
    url = check_base_url(base_url)
    sealed_key, safe = seal_key(caller.engine, api_key), _has_safe_mode(kind, url, has_safe_mode)
    service = StoredService(new_id(), name, kind, url, sealed_key, safe)
    async with caller.engine.database.transaction() as db:
        service_id = await first_id(db, caller.key, service.id)
        if service_id == service.id:
            await stored.put(db, service)
        return await stored.get(db, service_id)


async def change_service(
    engine: Engine,
    service_id: str,
    *,
    name: str | None = None,
    base_url: str | None = None,
    api_key: str | None = None,
    has_safe_mode: bool | None = None,
) -> StoredService:
    """What was said of one host's safe mode does not hold for another."""
    async with engine.database.transaction() as db:
        old = await stored.get(db, service_id)
        url = old.base_url if base_url is None else check_base_url(base_url)
        if has_safe_mode is None and url == old.base_url:
            has_safe_mode = old.has_safe_mode
        sealed_key = key_for(engine, url, api_key, old.base_url, old.sealed_key)
        safe = _has_safe_mode(cast(ServiceKind, old.kind), url, has_safe_mode)
        service = StoredService(old.id, name or old.name, old.kind, url, sealed_key, safe)
        await stored.put(db, service)
    return service


async def remove_service(engine: Engine, service_id: str) -> None:
    async with engine.database.connection() as db:
        await stored.remove(db, (await stored.get(db, service_id)).id)


async def list_services(engine: Engine) -> list[StoredService]:
    async with engine.database.connection() as db:
        return await stored.every(db)


async def list_models(engine: Engine, service_id: str) -> list[PictureModel]:
    async with engine.database.connection() as db:
        service = await stored.get(db, service_id)
    try:
        return await engine.models.pictures.list_models(opened(engine, service))
    except PictureFailure as failure:
        raise failure.quoted() from None


async def set_route(
    engine: Engine,
    story_id: str | None,
    service_id: str,
    model: str,
    *,
    references: int | None,
    price: float | None,
) -> PictureRoute:
    """What is left out is taken from the service's list, if that can be had."""
    listed = PictureModel(model)
    with suppress(ModelFailure):
        listed = next((m for m in await list_models(engine, service_id) if m.id == model), listed)
    async with engine.database.transaction() as db:
        kind = cast(ServiceKind, (await stored.get(db, service_id)).kind)
        if (references or 0) > (most := DIALECTS[kind].most_references):
            raise Invalid(
                "too_many_references",
                f"A service of kind {kind} takes {most} `references` at most.",
            )
        references = listed.references if references is None else references
        price = listed.price if price is None else price
        route = PictureRoute(story_id, service_id, model, references, price, listed.prompt_chars)
        await stored.put_route(db, route)
    return route


async def own_route(engine: Engine, story_id: str | None) -> PictureRoute | None:
    async with engine.database.connection() as db:
        route = await stored.route(db, story_id)
    return route if route and route.story_id == story_id else None


async def remove_route(engine: Engine, story_id: str | None) -> None:
    async with engine.database.connection() as db:
        await stored.remove_route(db, story_id)


def opened(engine: Engine, service: StoredService) -> Service:
    key = engine.vault.unseal(service.sealed_key) if service.sealed_key else None
    return Service(cast(ServiceKind, service.kind), service.base_url, key, service.has_safe_mode)


def _has_safe_mode(kind: ServiceKind, url: str, said: bool | None) -> bool:
    dialect = DIALECTS[kind]
    if dialect.safe_mode == "some_servers":
        return urlsplit(url)[:2] == urlsplit(dialect.usual_address)[:2] if said is None else said
    if said and dialect.safe_mode == "never":
        raise Invalid("no_safe_mode", f"A service of kind {kind} has no safe mode to switch on.")
    return dialect.safe_mode == "always" and said is not False
