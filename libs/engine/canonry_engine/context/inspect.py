"""What a turn would send, and what one did send."""

from canonry_domain.context.chat import ChatMessage
from canonry_domain.context.manifest import Manifest
from canonry_domain.problems import NotFound
from canonry_domain.timeline.decide import check_text
from canonry_domain.timeline.witnesses import choose_responder
from canonry_engine.context.build import Context, build_context
from canonry_engine.providers import DEFAULT_REPLY_TOKENS
from canonry_engine.routes import DEFAULT_CONTEXT_TOKENS, find_route
from canonry_engine.scope import Scope
from canonry_store import stored_requests, stories, timeline


async def preview_context(scope: Scope, speaker_id: str | None, text: str | None) -> Context:
    """With no model connected, it is built for the default window."""
    if text:
        check_text(text, scope.engine.settings.limits)
    async with scope.engine.database.connection() as db:
        story = await stories.head(db, scope.story_id)
        route = await find_route(db, "narrate")
    budget_tokens = DEFAULT_CONTEXT_TOKENS - DEFAULT_REPLY_TOKENS
    if route:
        budget_tokens = route.context_tokens - route.reply_tokens
    responder_id = choose_responder(story, speaker_id, story.present)
    return await build_context(scope, responder_id, budget_tokens, text or None)


async def context_of_reply(
    scope: Scope, reply_id: str
) -> tuple[tuple[ChatMessage, ...] | None, Manifest]:
    """The exact prompt, if the reply is recent enough to have it still, and its manifest."""
    async with scope.engine.database.connection() as db:
        turn = await timeline.turn_of_reply(db, scope.story_id, reply_id)
        if turn is None or turn.manifest is None:
            raise NotFound("reply", "a message that a model wrote")
        return await stored_requests.find(db, scope.story_id, reply_id), turn.manifest
