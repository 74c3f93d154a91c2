"""The player's actions, and undo."""

from datetime import datetime
from typing import Annotated

from litestar import Router, get, post
from litestar.params import FromPath
from msgspec import Meta, Struct

from canonry_api.http.callers import TheCaller, TheStory
from canonry_api.http.pages import Page, ThePage, page_of
from canonry_domain.company.events import PastGranted
from canonry_domain.log.event import Recorded
from canonry_domain.log.record import Placed
from canonry_domain.memory.events import AboutMemory
from canonry_engine import actions


class Action(Struct, kw_only=True):
    id: str
    type: Annotated[str, Meta(description="Its event's type, such as `memory.pinned`.")]
    at: datetime
    undone: bool
    memory_id: str | None
    character_id: str | None


def show_action(placed: Placed[Recorded]) -> Action:
    event = placed.event
    return Action(
        id=placed.record.id,
        type=event.type,
        at=placed.at,
        undone=placed.record.undone,
        memory_id=event.memory_id if isinstance(event, AboutMemory) else None,
        character_id=event.character_id if isinstance(event, PastGranted) else None,
    )


@get("/actions")
async def list_actions(story: TheStory, ordered_page: ThePage) -> Page[Action]:
    """What the player has done to memory, the scene, the world and the cast, on any branch."""
    return page_of(await actions.list_actions(story, ordered_page), show_action)


@post("/actions/{action_id:str}/undo", status_code=200)
async def undo(caller: TheCaller, story: TheStory, action_id: FromPath[str]) -> Action:
    """Take back an action, or a piece of evidence. Changes of cast and presence go newest first."""
    return show_action(await actions.undo(story, action_id, caller.user))


story_router = Router("/", tags=["Actions"], route_handlers=[list_actions, undo])
