"""Getting a prompt answered: once more if it overflows, and by the fallback if that may help."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from canonry_domain.context.scale import after_overflow
from canonry_domain.problems import TooLarge
from canonry_engine.calls import Model
from canonry_engine.context.for_turn import Prepared
from canonry_models.failures import ModelFailure


async def fitted(
    first: Model,
    prepare: Callable[[Model, float | None], Awaitable[Prepared]],
    write: Callable[[Model, Prepared], Awaitable[None]],
    shown: Callable[[], bool],
) -> None:
    """`prepare` is given a scale of tokens after an overflow. Nothing is repeated once `shown`."""

    async def write_with(model: Model) -> None:
        prepared = await prepare(model, None)
        try:
            await write(model, prepared)
        except ModelFailure as failure:
            if failure.code != "context_overflow" or shown():
                raise
            # The window may be smaller than the route says, or the text denser than was reckoned.
            model, sent = await Model.of(model.scope, model.purpose), prepared.context
            scale = after_overflow(sent.manifest, model.route.prompt_tokens, failure.prompt_tokens)
            with suppress(TooLarge):
                prepared = await prepare(model, scale)
            if prepared.context.messages == sent.messages:
                raise
            await write(model, prepared)

    await first.or_fallback(write_with, shown)
