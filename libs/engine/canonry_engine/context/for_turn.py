"""The context of a turn: built anew or, for a plain regenerate, the very one that was sent."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace

from msgspec import structs

from canonry_domain.context.budget import estimate_tokens
from canonry_domain.context.chat import ChatMessage
from canonry_domain.context.manifest import Item
from canonry_domain.proactive.events import THREADS_RAISED, ThreadRaised
from canonry_domain.problems import TooLarge
from canonry_domain.timeline.reply import ReplyGate
from canonry_domain.timeline.turn import Turn
from canonry_engine.context.build import PROMPT_VERSION, Context, build_context
from canonry_engine.context.cue import Direction
from canonry_engine.context.layout import Window
from canonry_engine.context.lore import revisions_of
from canonry_engine.context.wishes import Wishes
from canonry_engine.plugins.in_play import shape_replies
from canonry_engine.plugins.running import enabled
from canonry_engine.routes import Route
from canonry_engine.scope import Scope
from canonry_engine.threads import open_threads
from canonry_engine.tools.offer import offer_to
from canonry_store import lorebooks, memory, paths, records, stored_requests, stories, timeline
from canonry_store.database import Db
from canonry_store.view import View

BRIEF_TOKENS = 450
FEEDBACK_TOKENS = 250


@dataclass(frozen=True)
class Prepared:
    context: Context
    writer: str
    built_at: int
    """The version of the log."""
    recipe: str | None
    """All else that it was built from. None if it was made for one reply only."""
    wishes: Wishes = field(default_factory=Wishes)
    gate: Callable[[str], ReplyGate] = ReplyGate
    """Given the writer's name."""
    plans: bool = False
    holds: bool = False
    spare_tokens: int = 0
    """The room that was left for a brief and for feedback, in estimated tokens."""

    @property
    def streams(self) -> bool:
        return not (self.holds or self.context.plugins_change_it)

    def with_note(self, text: str, reason: str) -> "Prepared":
        """At the prompt's end, so that a server can reuse all before it for the next draft."""
        context, estimated = self.context, estimate_tokens(text)
        tokens = int(estimated * context.manifest.token_scale)
        *before, last = context.messages
        manifest = structs.replace(
            context.manifest,
            taken=(*context.manifest.taken, Item(part="note", tokens=tokens, reason=reason)),
            used_tokens=context.manifest.used_tokens + tokens,
            budget_tokens=context.manifest.budget_tokens + tokens,
        )
        messages = (*before, ChatMessage(last.role, f"{last.content}\n\n{text}"))
        noted = replace(context, messages=messages, manifest=manifest)
        return replace(self, context=noted, spare_tokens=self.spare_tokens - estimated)


Prepare = Callable[[Scope, Turn, Route, float | None], Awaitable[Prepared]]
"""The number is the scale of tokens to reckon with after an overflow."""


def recipe_for(speaker_id: str, route: Route) -> str:
    made_of = PROMPT_VERSION, speaker_id, route.provider_id, route.model, route.prompt_tokens
    return " ".join(map(str, made_of))


async def prepare(scope: Scope, turn: Turn, route: Route, scale: float | None) -> Prepared:
    story_id, task = scope.story_id, turn.task
    async with scope.engine.database.snapshot() as db:
        story = await stories.head(db, story_id)
        writer = story.names[task.speaker_id]
        plans = story.settings.planner and task.kind != "continue"
        holds = story.settings.verifier == "retry"
        spare = min(BRIEF_TOKENS * plans + FEEDBACK_TOKENS * holds, route.prompt_tokens // 4)
        plain = not (turn.feedback or task.kind == "continue" or spare)
        recipe = recipe_for(task.speaker_id, route) if plain else None
        if recipe and task.target_id and not scale:
            sent = await stored_requests.repeatable(db, story_id, task.target_id, recipe)
            reply = await timeline.message(db, story_id, task.target_id)
            was = await timeline.how_generated(db, story_id, reply) if sent else None
            stands = was and await _same_lore(db, story_id, was.manifest.lorebooks)
            if sent and was and stands and not await _is_extended(scope, db, task.speaker_id):
                messages, built_at = sent
                context = Context(messages, was.manifest, was.from_depth, was.timers)
                return Prepared(context, writer, built_at, recipe)
        path = await paths.to(db, story_id, task.after_id)
        view = await View.open(
            db, story_id, story, path, [task.speaker_id], continuing=task.kind == "continue"
        )
        direction = Direction(
            note=turn.feedback,
            trigger="normal" if task.kind == "reply" else task.kind,
            raises=await _raised(view) if task.kind == "regenerate" else "",
            is_reviewed=plans or holds,
            may_call_tools=True,
        )

        async def leaving(tokens: int) -> Context:
            window = Window(route.model, route.prompt_tokens - tokens, scale)
            return await build_context(scope.engine, view, window, direction)

        try:
            context = await leaving(spare)
        except TooLarge:
            if not spare:
                raise
            context, spare = await leaving(0), 0
    spare = int(spare / context.manifest.token_scale)
    recipe = recipe if context.repeatable else None
    return Prepared(
        context, writer, story.version, recipe, plans=plans, holds=holds, spare_tokens=spare
    )


async def _raised(view: View) -> str:
    """The thread that was brought up unasked just after the view's end, if it is open to them."""
    db, story_id = view.db, view.story_id
    raised = await records.about(db, story_id, ThreadRaised, [THREADS_RAISED])
    if not raised:
        return ""
    next_ids = {each.id for each in await timeline.children(db, story_id, view.lens.path.end_id)}
    if not (ids := {each.event.thread_id for each in raised if each.event.message_id in next_ids}):
        return ""
    known = await open_threads(view, await memory.withheld(view))
    return next((thread.text for thread in known if thread.id in ids), "")


async def _is_extended(scope: Scope, db: Db, writer_id: str) -> bool:
    """A tool may have been allowed since, or a plugin enabled, and the log shows neither."""
    offer = await offer_to(db, scope.story_id, writer_id)
    return bool(offer.tools) or shape_replies(await enabled(scope.engine, db))


async def _same_lore(db: Db, story_id: str, revisions: dict[str, int]) -> bool:
    """The log shows which books are attached, but not what is done to them."""
    books = await lorebooks.of_story(db, story_id, [*revisions])
    return revisions == revisions_of(revisions, books)
