"""The cast, presence and grants. Each change gives the id of its action, for undoing it."""

from collections.abc import Awaitable, Callable, Collection, Sequence

from canonry_domain.company import decide
from canonry_domain.company.company import Company
from canonry_domain.company.events import SUGGESTIONS, PresenceSuggested
from canonry_domain.log.event import Event
from canonry_domain.log.record import Placed
from canonry_domain.problems import Forbidden, NotFound
from canonry_domain.stories.story import NARRATOR_ID
from canonry_domain.timeline.moment import Moment
from canonry_engine.ids import new_id
from canonry_engine.scope import NOW, Looking, Scope
from canonry_store import library, reports, stories, timeline
from canonry_store.database import Db
from canonry_store.view import View


async def known_company(view: View) -> Company:
    """A character knows of those who were last with them, and those whom they have heard."""
    (viewer_id,) = view.lens.viewers
    if view.lens.is_players or viewer_id == NARRATOR_ID:
        return (await view.company_change()).event.company
    around = await view.company_around(viewer_id)
    present = around.present if around else ()
    met = {viewer_id, *present, *await reports.speaker_ids(view)}
    return Company(tuple(each for each in view.story.characters if each.id in met), present)


async def get_known_company(scope: Scope, looking: Looking) -> Company:
    async with scope.view(looking) as view:
        return await known_company(view)


async def get_presence(
    scope: Scope, looking: Looking = NOW
) -> tuple[Company, list[Placed[PresenceSuggested]]]:
    async with scope.view(looking) as view:
        change = await view.company_change()
        heard = list(filter(view.lens.sees, await view.holding(PresenceSuggested, SUGGESTIONS)))
    company = change.event.company
    return company, decide.open_suggestions(heard, company, change.record.position)


async def add_to_cast(scope: Scope, character_id: str, *, present: bool) -> str:
    async def joined(view: View, now: Moment, action_id: str) -> list[Event]:
        # One who returns is played at the revision that the story knew.
        character = next((each for each in now.story.characters if each.id == character_id), None)
        if character is None:
            owner_id = await owner_bringing_in(scope, view.db, "someone new")
            character = (
                await library.get(view.db, "character", owner_id, character_id)
            ).participant
        return decide.join(now, character, action_id, present=present)

    action_id = await _act(scope, joined)
    async with scope.engine.database.connection() as db:
        await scope.owe_lore(db)
    return action_id


async def owner_bringing_in(scope: Scope, db: Db, whom: str) -> str:
    """The owner's id, if it is they who ask. A newcomer comes from their library, or enters it."""
    owner_id, _ = await stories.origin(db, scope.story_id)
    if owner_id != scope.author.actor:
        raise Forbidden("owner_only", f"Only the story's owner can bring in {whom}.")
    return owner_id


async def remove_from_cast(scope: Scope, character_id: str) -> str:
    async def left(_: View, now: Moment, action_id: str) -> list[Event]:
        if all(member.id != character_id for member in now.company.cast):
            raise NotFound("character", "the story's `cast`")
        return decide.leave(now, character_id, action_id)

    return await _act(scope, left)


async def set_presence(scope: Scope, character_ids: Collection[str]) -> str:
    async def changed(_: View, now: Moment, action_id: str) -> list[Event]:
        return decide.set_presence(now, character_ids, action_id)

    return await _act(scope, changed)


async def grant_past(scope: Scope, character_id: str, message_ids: Sequence[str] | None) -> str:
    async def granted(view: View, now: Moment, action_id: str) -> list[Event]:
        for message_id in message_ids or ():
            await timeline.message(view.db, view.story_id, message_id)
        return decide.grant_past(now, character_id, message_ids, action_id)

    return await _act(scope, granted)


async def _act(scope: Scope, act: Callable[[View, Moment, str], Awaitable[list[Event]]]) -> str:
    action_id = new_id()

    async def decided(view: View) -> list[Event]:
        return await act(view, await view.moment_to_act(), action_id)

    return await scope.change(decided, creates=action_id)
