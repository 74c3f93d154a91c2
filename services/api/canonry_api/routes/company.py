"""The cast, who is present, and what they are told of the past."""

from typing import Annotated

from litestar import Router, delete, get, post, put
from litestar.params import FromPath, JSONBody
from msgspec import Meta, Struct

from canonry_api.http.bodies import Body
from canonry_api.http.callers import TheStory
from canonry_api.http.looking import TheLook
from canonry_api.http.pages import MAX_LIMIT
from canonry_api.routes.actions import Action, show_action
from canonry_engine import actions, company


class NewMember(Body):
    character_id: str
    present: bool = True


class NewPresence(Body):
    character_ids: list[str]


class Grant(Body):
    character_id: str
    message_ids: Annotated[list[str], Meta(min_length=1, max_length=MAX_LIMIT)] | None = None


class Suggestion(Struct):
    character_id: str
    present: bool
    message_id: str
    quote: str


class Presence(Struct):
    character_ids: tuple[str, ...]
    suggestions: Annotated[
        list[Suggestion], Meta(description="The extractor's. They change nothing.")
    ]


class PresenceSet(Struct):
    character_ids: tuple[str, ...]
    action_id: str


@post("/cast")
async def add_to_cast(story: TheStory, data: JSONBody[NewMember]) -> Action:
    """They know nothing of what came before, unless they are granted it."""
    action_id = await company.add_to_cast(story, data.character_id, present=data.present)
    return show_action(await actions.get_action(story, action_id))


@delete("/cast/{character_id:str}", status_code=200)
async def remove_from_cast(story: TheStory, character_id: FromPath[str]) -> Action:
    action_id = await company.remove_from_cast(story, character_id)
    return show_action(await actions.get_action(story, action_id))


@get("/presence")
async def get_presence(story: TheStory, looking: TheLook) -> Presence:
    here, suggested = await company.get_presence(story, looking)
    events = (each.event for each in suggested)
    return Presence(
        here.present,
        [Suggestion(e.character_id, e.present, e.sources[0].message_id, e.quote) for e in events],
    )


@put("/presence")
async def set_presence(story: TheStory, data: JSONBody[NewPresence]) -> PresenceSet:
    """Who witnesses the messages from here on."""
    action_id = await company.set_presence(story, data.character_ids)
    here, _ = await company.get_presence(story)
    return PresenceSet(here.present, action_id)


@post("/grants")
async def grant_past(story: TheStory, data: JSONBody[Grant]) -> Action:
    """Let a character know these messages or, with none named, all so far but whispers."""
    action_id = await company.grant_past(story, data.character_id, data.message_ids)
    return show_action(await actions.get_action(story, action_id))


story_router = Router(
    "/",
    tags=["Cast"],
    route_handlers=[add_to_cast, remove_from_cast, get_presence, set_presence, grant_past],
)
