"""Drafting the player's next line."""

from canonry_domain.timeline.decide import check_text
from canonry_domain.timeline.reply import ReplyGate
from canonry_engine.calls import Model
from canonry_engine.context.build import build_context
from canonry_engine.context.cue import Direction
from canonry_engine.context.for_turn import Prepared
from canonry_engine.context.layout import Window
from canonry_engine.scope import Scope
from canonry_engine.timeline.fitting import fitted


async def impersonate(scope: Scope, hint: str) -> str:
    """Nothing is stored: it becomes part of the story only if the player sends it."""
    engine = scope.engine
    if hint:
        check_text(hint, engine.settings.limits, "hint")

    pieces: list[str] = []

    async def prepare(model: Model, scale: float | None) -> Prepared:
        window = Window(model.route.model, model.route.prompt_tokens, scale)
        async with scope.view() as view:
            direction = Direction(note=hint, trigger="impersonate")
            context = await build_context(engine, view, window, direction)
        return Prepared(context, view.story.persona.name, view.story.version, None)

    async def draft(model: Model, prepared: Prepared) -> None:
        gate = ReplyGate(prepared.writer)
        text, _ = await model.text(model.request(prepared.context.messages))
        pieces[:] = gate.feed(text), gate.close()

    await fitted(await Model.of(scope, "impersonate"), prepare, draft, shown=lambda: False)
    return "".join(pieces).strip()
