"""Which model does each task, for the server or for one story."""

from typing import Annotated

from litestar import Router, delete, get, put
from litestar.params import FromPath, JSONBody
from msgspec import Meta, Struct

from canonry_api.http.bodies import Body, Name, as_name, shown_as
from canonry_api.http.callers import TheCaller, TheStory
from canonry_api.http.pages import Page, ThePage, page_within
from canonry_api.routes.providers import Model
from canonry_domain.context.chat import Prices, Samplers
from canonry_domain.context.presets import PRESETS, PresetName
from canonry_engine import routes
from canonry_engine.engine import Engine
from canonry_engine.models import routing, suggestions
from canonry_engine.models.routing import MAX_TOKENS, MIN_CONTEXT_TOKENS
from canonry_engine.routes import Task

_THINKING = (
    "False sends the switch that turns it off, and true leaves it to the model. "
    "By default it is true for `narrate`, and false for all other work."
)


class ModelChoice(Body):
    provider_id: str
    model: Name
    context_tokens: Annotated[int, Meta(ge=MIN_CONTEXT_TOKENS, le=MAX_TOKENS)] | None = None


class NewRoute(ModelChoice):
    reply_tokens: Annotated[int, Meta(ge=1, le=MAX_TOKENS)] | None = None
    preset: Annotated[PresetName | None, Meta(description="`samplers` go on top of it.")] = None
    samplers: Samplers | None = None
    thinking: Annotated[bool | None, Meta(description=_THINKING)] = None
    fallback: ModelChoice | None = None


class KnownModel(Struct):
    """It belongs to the provider's model, and is the same on every route to that."""

    prices: Annotated[Prices | None, Meta(description="Those entered, or else those listed.")]
    entered_prices: Prices | None
    refused_fields: Annotated[
        dict[str, str | None], Meta(description="Each with what is sent instead, if anything.")
    ]
    overflows_at: Annotated[
        int | None, Meta(description="The smaller context size that its server turned out to have.")
    ]


class RoutedModel(Struct):
    provider_id: str
    model: str
    context_tokens: int
    known: KnownModel


class Route(RoutedModel):
    task: Task
    reply_tokens: int
    preset: PresetName | None
    samplers: Samplers
    thinking: bool | None
    fallback: RoutedModel | None


class SamplerPreset(Struct):
    name: PresetName
    description: str
    samplers: Samplers


class RouteSuggestion(Struct):
    """`model` is large, and both narrates and finds memories."""

    provider_id: str
    model: str
    detail: str
    candidate: Annotated[Model | None, Meta(description="A small model of the same provider.")]


async def _set(engine: Engine, story_id: str | None, task: Task, data: NewRoute) -> Route:
    def choice(of: ModelChoice, field: str) -> routing.Choice:
        return routing.Choice(of.provider_id, as_name(of.model, field), of.context_tokens)

    route = await routing.set_route(
        engine,
        story_id,
        task,
        choice(data, "model"),
        choice(data.fallback, "fallback.model") if data.fallback else None,
        reply_tokens=data.reply_tokens,
        samplers=data.samplers or Samplers(),
        preset=data.preset,
        thinking=data.thinking,
    )
    return shown_as(Route)(route)


@put("/routes/{task:str}")
async def set_route(caller: TheCaller, task: FromPath[Task], data: JSONBody[NewRoute]) -> Route:
    """Without a route, a finer task uses that of `background`, and that the one of `narrate`."""
    return await _set(caller.engine, None, task, data)


@get("/routes")
async def list_routes(caller: TheCaller, page: ThePage) -> Page[Route]:
    return page_within(await routes.list_routes(caller.engine), page, shown_as(Route))


@delete("/routes/{task:str}")
async def remove_route(caller: TheCaller, task: FromPath[Task]) -> None:
    await routing.remove_route(caller.engine, None, task)


@get("/route-suggestions")
async def suggest_routes(caller: TheCaller, page: ThePage) -> Page[RouteSuggestion]:
    return page_within(
        await suggestions.suggest(caller.engine, None), page, shown_as(RouteSuggestion)
    )


@get("/sampler-presets")
async def list_sampler_presets(page: ThePage) -> Page[SamplerPreset]:
    return page_within(list(PRESETS), page, shown_as(SamplerPreset))


@put("/routes/{task:str}")
async def set_story_route(story: TheStory, task: FromPath[Task], data: JSONBody[NewRoute]) -> Route:
    """Its `narrate` does background work only if neither it nor the server has a route for that."""
    return await _set(story.engine, story.story_id, task, data)


@get("/routes")
async def list_story_routes(story: TheStory, page: ThePage) -> Page[Route]:
    """The story's own, without the server's."""
    own = await routes.list_routes(story.engine, story.story_id)
    return page_within(own, page, shown_as(Route))


@delete("/routes/{task:str}")
async def remove_story_route(story: TheStory, task: FromPath[Task]) -> None:
    await routing.remove_route(story.engine, story.story_id, task)


@get("/route-suggestions")
async def suggest_story_routes(story: TheStory, page: ThePage) -> Page[RouteSuggestion]:
    found = await suggestions.suggest(story.engine, story.story_id)
    return page_within(found, page, shown_as(RouteSuggestion))


router = Router(
    "/",
    tags=["Models"],
    route_handlers=[set_route, list_routes, remove_route, suggest_routes, list_sampler_presets],
)
story_router = Router(
    "/",
    tags=["Models"],
    route_handlers=[set_story_route, list_story_routes, remove_story_route, suggest_story_routes],
)
