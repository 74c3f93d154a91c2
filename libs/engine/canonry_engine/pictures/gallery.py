"""A story's pictures, as one account may see them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from canonry_domain.accounts import User
from canonry_domain.log.event import Anchor, Event
from canonry_domain.log.record import Placed
from canonry_domain.pictures.events import PictureMade, PictureRemoved
from canonry_domain.problems import NotFound
from canonry_engine.ids import new_id
from canonry_engine.scope import Looking, Scope
from canonry_models.pictures.failures import with_quote
from canonry_store import accounts, picture_orders, pictures, timeline
from canonry_store.picture_orders import Order
from canonry_store.view import View

State = Literal["waiting", "drawing", "failed", "done"]


@dataclass(frozen=True)
class Cause:
    code: str
    detail: str


@dataclass(frozen=True, kw_only=True)
class Picture:
    id: str
    message_id: str
    state: State
    at: datetime
    prompt: str | None
    model: str | None
    progress: float | None = None
    failure: Cause | None = None
    safe: bool | None = None
    width: int | None = None
    height: int | None = None
    reference_ids: tuple[str, ...] = ()


async def list_pictures(scope: Scope, looking: Looking) -> list[Picture]:
    """Those that are made, in the story's order, and then those that are not yet."""
    async with scope.view(looking) as view:
        made = [each for each in await permitted(scope, view) if view.lens.sees(each)]
        shown = [_made(each, with_prompt=view.lens.is_players) for each in made]
        return shown + (await _ordered(scope, view) if view.lens.is_players else [])


async def get_picture(scope: Scope, picture_id: str) -> Picture:
    """On any branch."""
    async with scope.view() as view:
        if order := await picture_orders.find(view.db, view.story_id, picture_id):
            return _unmade(order, await _account(scope, view))
        return _made(await _one(scope, view, picture_id), with_prompt=True)


async def get_image(scope: Scope, picture_id: str, looking: Looking) -> bytes:
    """The player can read every branch, unless they ask for one path or another's eyes."""
    async with scope.view(looking) as view:
        placed = await _one(scope, view, picture_id)
        if (looking.as_of or not view.lens.is_players) and not view.lens.sees(placed):
            raise _not_found()
        return await pictures.file(view.db, view.story_id, picture_id)


async def remove(scope: Scope, picture_id: str) -> str:
    """Gives the id of the action."""
    action_id = new_id()

    async def removed(view: View) -> list[Event]:
        source = (await _one(scope, view, picture_id)).source
        assert source
        anchor = Anchor(source.id, source.depth, source.witnesses)
        return [PictureRemoved(record_id=action_id, anchor=anchor, picture_id=picture_id)]

    return await scope.change(removed, creates=action_id)


async def permitted(scope: Scope, view: View) -> list[Placed[PictureMade]]:
    """On any branch. A child has only those that were made in a safe mode."""
    found = await pictures.kept(view.db, view.story_id)
    is_child = found and (await _account(scope, view)).role == "child"
    return [each for each in found if each.event.safe or not is_child]


async def _one(scope: Scope, view: View, picture_id: str) -> Placed[PictureMade]:
    for each in await permitted(scope, view):
        if each.record.id == picture_id:
            return each
    raise _not_found()


async def _ordered(scope: Scope, view: View) -> list[Picture]:
    if not (orders := await picture_orders.of_story(view.db, view.story_id)):
        return []
    messages = await timeline.messages(view.db, view.story_id, (o.message_id for o in orders))
    here = {id_ for id_, each in messages.items() if view.lens.path.has(each) and not each.deleted}
    user = await _account(scope, view)
    return [_unmade(each, user) for each in orders if each.message_id in here]


async def _account(scope: Scope, view: View) -> User:
    return await accounts.get(view.db, scope.author.actor)


def _made(placed: Placed[PictureMade], *, with_prompt: bool) -> Picture:
    event = placed.event
    return Picture(
        id=event.record_id,
        message_id=event.sources[0].message_id,
        state="done",
        at=placed.at,
        prompt=event.text.prompt if with_prompt else None,
        model=event.model,
        safe=event.safe,
        width=event.width,
        height=event.height,
        reference_ids=event.reference_ids,
    )


def _unmade(order: Order, user: User) -> Picture:
    """No rating has checked another's prompt yet, or a service's words."""
    capped, cause = user.sees_up_to != "Unrated", order.failure
    detail = with_quote(cause.detail, "" if capped else cause.said) if cause else ""
    return Picture(
        id=order.id,
        message_id=order.message_id,
        state=order.state,
        at=order.at,
        prompt=None if capped and order.actor != user.id else order.prompt,
        model=order.sending.model if order.sending else None,
        progress=order.progress,
        failure=Cause(cause.code, detail) if cause else None,
    )


def _not_found() -> NotFound:
    return NotFound("picture", "the story's /pictures")
