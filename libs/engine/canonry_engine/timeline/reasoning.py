"""What a model thought before a reply. It is for the player alone, and no rating has checked it."""

from collections.abc import Sequence

from canonry_domain.problems import NotFound
from canonry_engine.scope import Looking, Scope
from canonry_store import players, stored_requests, stories, timeline
from canonry_store.database import Db


async def may_be_shown(db: Db, story_id: str) -> bool:
    """A cap may have been enforced since it was written."""
    return (await players.caps(db, story_id)).enforced == "Unrated"


async def readable_among(db: Db, story_id: str, message_ids: Sequence[str]) -> set[str]:
    found = await stored_requests.with_reasoning(db, story_id, message_ids)
    return found if found and await may_be_shown(db, story_id) else set()


async def get_reasoning(scope: Scope, message_id: str, looking: Looking) -> str:
    """It can give away all that its writer knew, so no character's viewpoint has it."""
    async with scope.engine.database.snapshot() as db:
        story = await stories.head(db, scope.story_id)
        await timeline.message(db, scope.story_id, message_id)
        text = await stored_requests.reasoning(db, scope.story_id, message_id)
        is_players = story.viewpoint(looking.viewpoint) == story.persona.id
        if text and is_players and await may_be_shown(db, scope.story_id):
            return text
    raise NotFound("reasoning", "a message with `has_reasoning`")
