"""What an edit or a deletion would take from the world."""

import asyncio

from canonry_domain.impact.effects import Withdrawn
from canonry_domain.log.event import Recorded
from canonry_domain.world.events import LoopReset
from canonry_domain.world.fold import advance
from canonry_domain.world.words import of_change
from canonry_engine.engine import Engine
from canonry_engine.inspection.foresight import Foresight


async def changes_withdrawn(engine: Engine, sight: Foresight) -> list[Withdrawn]:
    """Its own, and any later ones that could no longer happen."""
    if not (sight.view.story.scenario and sight.prospect.rows.messages):
        return []
    world, records = await engine.worlds.whole(sight.view)
    left = list(filter(sight.lens.path.holds, sight.prospect.of(records, Recorded)[: len(records)]))
    before = await asyncio.to_thread(advance, world.copy(), records)
    after = await asyncio.to_thread(advance, world.copy(), left)
    staying = {each.placed.record.id for each in after if not each.reason}
    staying |= {each.record.id for each in left if isinstance(each.event, LoopReset)}
    texts = {
        e.placed.record.id: of_change(world.scenario, e.change) for e in before if not e.reason
    }
    texts |= {p.record.id: "The loop's reset" for p in records if isinstance(p.event, LoopReset)}
    return [Withdrawn("world", id_, text) for id_, text in texts.items() if id_ not in staying]
