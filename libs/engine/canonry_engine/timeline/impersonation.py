"""Drafting the player's next line."""

from canonry_domain.timeline.decide import check_text
from canonry_domain.timeline.reply import ReplyGate
from canonry_engine.calls import Model
from canonry_engine.context.build import build_context
from canonry_engine.context.cue import Direction
from canonry_engine.context.layout import Window
from canonry_engine.scope import Scope


async def impersonate(scope: Scope, hint: str) -> str:
    """Nothing is stored: it becomes part of the story only if the player sends it."""
    engine = scope.engine
    if hint:
        check_text(hint, engine.settings.limits, "hint")

    async def draft(model: Model) -> str:
        window = Window(model.route.model, model.route.prompt_tokens)
        async with scope.view() as view:
            direction = Direction(note=hint, trigger="impersonate")
            context = await build_context(engine, view, window, direction)
        gate = ReplyGate(view.story.persona.name)
        stream = model.stream(model.request(context.messages))
        pieces = [gate.feed(piece) async for piece in stream if isinstance(piece, str)]
        return "".join([*pieces, gate.close()]).strip()

    return await (await Model.of(scope, "impersonate")).or_fallback(draft)
