"""Skipping time, and resetting a loop. Each is a message, so deleting that takes it back."""

from collections.abc import Awaitable, Callable

from canonry_domain.log.event import Event, Source
from canonry_domain.problems import Conflict
from canonry_domain.scenarios.parts import Change
from canonry_domain.scenarios.scenario import TIME
from canonry_domain.stories.story import NARRATOR_ID
from canonry_domain.timeline import decide
from canonry_domain.timeline.decide import Line
from canonry_domain.world.events import ChangeText, LoopReset, WorldChanged
from canonry_domain.world.words import duration
from canonry_engine.ids import new_id
from canonry_engine.scope import Scope
from canonry_store.view import View


async def skip(scope: Scope, hours: float, text: str) -> str:
    """Gives the message's id."""
    said = f"{duration(hours).capitalize()} later."

    async def passed(view: View, source: Source) -> tuple[str, list[Event]]:
        change = ChangeText(Change(part=TIME, by=hours), said)
        changed = WorldChanged(sources=(source,), record_id=new_id(), extractor=None, text=change)
        return f"{said} {text}".strip(), [changed] if view.story.scenario else []

    return await _narrate(scope, passed)


async def reset(scope: Scope) -> str:
    """Gives the message's id."""

    async def begun_again(view: View, source: Source) -> tuple[str, list[Event]]:
        if not (loop := (await scope.engine.worlds.scenario(view)).loop):
            raise Conflict("no_loop", "This story's scenario has no loop to reset.")
        return loop.text or loop.name, [LoopReset(sources=(source,), record_id=new_id(), text="")]

    return await _narrate(scope, begun_again)


async def _narrate(
    scope: Scope, telling: Callable[[View, Source], Awaitable[tuple[str, list[Event]]]]
) -> str:
    message_id, engine = new_id(), scope.engine

    async def written(view: View) -> list[Event]:
        text, records = await telling(view, Source(message_id, 1))
        decide.check_text(text, engine.settings.limits)
        now = (await view.moment()).with_all_present()  # Time passes for everyone.
        line = Line(text=text, speaker_id=NARRATOR_ID)
        said = decide.add_message(now, line, message_id=message_id, at=engine.now(), new_id=new_id)
        return [*said, *records]

    return await scope.change(written, creates=message_id)
