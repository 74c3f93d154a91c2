"""Under an enforced cap, rating the replies that a front end's history brings from elsewhere."""

from collections.abc import Sequence
from dataclasses import replace

from canonry_domain.front_ends.history import Ask
from canonry_domain.front_ends.lines import Sent
from canonry_engine.calls import Model
from canonry_engine.front_ends.aligning import aligned
from canonry_engine.scope import Scope
from canonry_models.failures import ModelFailure
from canonry_store import players


async def check_history(scope: Scope, sent: Sequence[Sent], asks: Ask | None) -> None:
    """It aligns the history by itself, since no model is called while a story is locked."""
    async with scope.engine.database.connection() as db:
        if (cap := (await players.caps(db, scope.story_id)).enforced) == "Unrated":
            return
    async with scope.view() as view:
        plan, persona_id = (await aligned(view, sent, asks)).plan, view.story.persona.id
    texts = [each.text for each in plan.written if not each.by_player]
    texts += [text for message, text in plan.edited if message.speaker_id != persona_id]
    if plan.kind == "unrecorded" or not texts:
        return
    if await replace(await Model.of(scope, "rate"), awaited=True).rating_above(cap, texts):
        raise ModelFailure(
            "over_rating",
            f"A reply in this chat is not fit for {cap}, so nothing was taken into the story. "
            "Edit or delete that reply in the front end, or play another story.",
        )
