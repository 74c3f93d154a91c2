"""Picture services, and the model that draws for the server or for one story."""

from typing import Annotated

from litestar import Router, delete, get, patch, post, put
from litestar.params import FromPath, JSONBody
from msgspec import Meta, Struct

from canonry_api.http.bodies import Body, Name, as_name, given, shown_as
from canonry_api.http.callers import TheCaller, TheStory
from canonry_api.http.pages import Page, ThePage, page_within
from canonry_engine.engine import Engine
from canonry_engine.pictures import services
from canonry_engine.pictures.services import ServiceKind

ONE = "/picture-services/{service_id:str}"
ROUTE = "/routes/picture"

_SAFE = "Only such a service draws for a child. For `openai` it is assumed only of OpenAI's own."
HasSafeMode = Annotated[bool, Meta(description=_SAFE)]
References = Annotated[int, Meta(ge=0, le=100, description="How many pictures go with a prompt.")]
Price = Annotated[
    float, Meta(ge=0, le=1_000, description="US dollars, unless a call tells its own.")
]


class NewPictureService(Body, kw_only=True):
    name: Name
    kind: ServiceKind
    base_url: str
    api_key: Annotated[str, Meta(description="For `automatic1111`, user:password.")] | None = None
    has_safe_mode: HasSafeMode | None = None


class PictureServiceChange(Body):
    name: Name | None = None
    base_url: str | None = None
    api_key: Annotated[str, Meta(description="An empty one removes the key.")] | None = None
    has_safe_mode: HasSafeMode | None = None


class PictureService(Struct):
    id: str
    name: str
    kind: ServiceKind
    base_url: str
    has_key: bool
    has_safe_mode: bool


class PictureModel(Struct):
    id: str
    references: int
    price: float | None
    prompt_chars: int | None


class NewPictureRoute(Body, kw_only=True):
    service_id: str
    model: Name
    references: References | None = None
    price: Price | None = None


class PictureRoute(Struct):
    service_id: str
    model: str
    references: int
    price: float | None
    prompt_chars: int | None


class OwnPictureRoute(Struct):
    route: PictureRoute | None


@post("/picture-services")
async def add_picture_service(
    caller: TheCaller, data: JSONBody[NewPictureService]
) -> PictureService:
    """The key is encrypted at rest and never returned."""
    name = as_name(data.name, "name")
    added = await services.add_service(
        caller, name, data.kind, data.base_url, data.api_key, data.has_safe_mode
    )
    return shown_as(PictureService)(added)


@get("/picture-services")
async def list_picture_services(caller: TheCaller, page: ThePage) -> Page[PictureService]:
    return page_within(await services.list_services(caller.engine), page, shown_as(PictureService))


@patch(ONE)
async def change_picture_service(
    caller: TheCaller, service_id: FromPath[str], data: JSONBody[PictureServiceChange]
) -> PictureService:
    changes = given(data)
    if data.name:
        changes["name"] = as_name(data.name, "name")
    changed = await services.change_service(caller.engine, service_id, **changes)
    return shown_as(PictureService)(changed)


@delete(ONE)
async def remove_picture_service(caller: TheCaller, service_id: FromPath[str]) -> None:
    """Its routes go with it. The pictures that it made stay."""
    await services.remove_service(caller.engine, service_id)


@get(f"{ONE}/models")
async def list_picture_models(
    caller: TheCaller, service_id: FromPath[str], page: ThePage
) -> Page[PictureModel]:
    models = await services.list_models(caller.engine, service_id)
    return page_within(models, page, shown_as(PictureModel))


async def _set(engine: Engine, story_id: str | None, data: NewPictureRoute) -> PictureRoute:
    model = as_name(data.model, "model")
    route = await services.set_route(
        engine, story_id, data.service_id, model, references=data.references, price=data.price
    )
    return shown_as(PictureRoute)(route)


async def _own(engine: Engine, story_id: str | None) -> OwnPictureRoute:
    route = await services.own_route(engine, story_id)
    return OwnPictureRoute(shown_as(PictureRoute)(route) if route else None)


@put(ROUTE)
async def set_picture_route(caller: TheCaller, data: JSONBody[NewPictureRoute]) -> PictureRoute:
    """What is left out comes from the service's list. No other route stands in for this one."""
    return await _set(caller.engine, None, data)


@get(ROUTE)
async def get_picture_route(caller: TheCaller) -> OwnPictureRoute:
    return await _own(caller.engine, None)


@delete(ROUTE)
async def remove_picture_route(caller: TheCaller) -> None:
    await services.remove_route(caller.engine, None)


@put(ROUTE)
async def set_story_picture_route(story: TheStory, data: JSONBody[NewPictureRoute]) -> PictureRoute:
    """It goes before the server's, and a fork keeps it."""
    return await _set(story.engine, story.story_id, data)


@get(ROUTE)
async def get_story_picture_route(story: TheStory) -> OwnPictureRoute:
    return await _own(story.engine, story.story_id)


@delete(ROUTE)
async def remove_story_picture_route(story: TheStory) -> None:
    await services.remove_route(story.engine, story.story_id)


router = Router(
    "/",
    tags=["Pictures"],
    route_handlers=[
        add_picture_service,
        list_picture_services,
        change_picture_service,
        remove_picture_service,
        list_picture_models,
        set_picture_route,
        get_picture_route,
        remove_picture_route,
    ],
)
story_router = Router(
    "/",
    tags=["Pictures"],
    route_handlers=[set_story_picture_route, get_story_picture_route, remove_story_picture_route],
)
