"""What a turn would send, and what one did send."""

from dataclasses import replace

from canonry_domain.company.responder import choose_responder
from canonry_domain.context.chat import ChatMessage
from canonry_domain.problems import NotFound
from canonry_domain.timeline.decide import Line, check_text
from canonry_domain.timeline.events import Generated
from canonry_engine.context.build import Context, build_context
from canonry_engine.context.cue import Direction
from canonry_engine.context.layout import Window
from canonry_engine.providers import DEFAULT_REPLY_TOKENS
from canonry_engine.routes import DEFAULT_CONTEXT_TOKENS
from canonry_engine.scope import Looking, Scope
from canonry_engine.timeline.reasoning import may_be_shown
from canonry_engine.world.spoilers import prompt_without
from canonry_store import routes, stored_requests, timeline


async def preview_context(
    scope: Scope, speaker_id: str | None, draft: Line, as_of: str | None, *, spoilers: bool = False
) -> tuple[str, Context]:
    """Who would answer, and with what. With no model connected, it is for the default window."""
    if draft.text:
        check_text(draft.text, scope.engine.settings.limits)
    async with scope.view(Looking(as_of=as_of)) as players:
        db, story = players.db, players.story
        if speaker_id is None:
            now, last_id = await players.moment(), await players.last_responder_id()
            witnesses = now.stamp(story.persona.id, draft.audience)
            speaker_id = choose_responder(now, None, witnesses, draft.text, last_id)
        writer_id = story.person(speaker_id, "speaker_id")
        view = await players.of(writer_id)
        route = await routes.find(db, scope.story_id, "narrate")
        window = Window("", DEFAULT_CONTEXT_TOKENS - DEFAULT_REPLY_TOKENS)
        if route:
            window = Window(route.model, route.prompt_tokens)
        written = draft.as_played(story.settings).written if draft.text else None
        direction = Direction(draft=written, may_call_tools=True)
        context = await build_context(scope.engine, view, window, direction)
    shown = context.messages if spoilers else prompt_without(context.messages)
    return writer_id, replace(context, messages=shown)


async def context_of_reply(
    scope: Scope, reply_id: str, *, spoilers: bool
) -> tuple[tuple[ChatMessage, ...] | None, Generated]:
    """The exact prompt, if the reply is recent enough to have it still, and how it came."""
    async with scope.engine.database.snapshot() as db:
        reply = await timeline.message(db, scope.story_id, reply_id)
        generated = await timeline.how_generated(db, scope.story_id, reply)
        if generated is None:
            raise NotFound("reply", "a message that a model wrote")
        # Another front end's prompt has its summaries and history, which no rating has checked.
        hidden = generated.manifest.is_a_front_ends and not await may_be_shown(db, scope.story_id)
        sent = None if hidden else await stored_requests.find(db, scope.story_id, reply_id)
    return prompt_without(sent) if sent and not spoilers else sent, generated
