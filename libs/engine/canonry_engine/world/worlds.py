"""Folding a view's world. A process keeps where each fold had got to, so a turn folds little."""

from bisect import bisect_left
from dataclasses import dataclass, field

from canonry_domain.log.event import Recorded
from canonry_domain.log.record import Placed
from canonry_domain.problems import Conflict
from canonry_domain.scenarios.scenario import Scenario
from canonry_domain.stories.story import Playing, Story
from canonry_domain.world.beginning import begin
from canonry_domain.world.events import WORLD_ACTS
from canonry_domain.world.fold import Order, advance, order
from canonry_domain.world.state import World
from canonry_engine.open_stories import OpenStories
from canonry_store import world as stored
from canonry_store.view import View

MAX_BYTES = 50_000_000
BYTES_A_STEP = 120
BYTES_A_CELL = 500
BYTES_A_SCENARIO = 100_000
# The newest are folded afresh each time, since those are the ones that a swipe takes away.
UNSETTLED_STEPS = 24
MAX_VIEWS = 16


@dataclass(frozen=True)
class _Settled:
    steps: list[Order]
    world: World


@dataclass
class _Entry:
    scenario: Scenario | None = None
    settled: dict[tuple[str, ...], _Settled] = field(default_factory=dict)

    @property
    def size_bytes(self) -> int:
        return BYTES_A_SCENARIO + sum(
            len(each.steps) * BYTES_A_STEP + sum(map(len, each.world.cells.values())) * BYTES_A_CELL
            for each in self.settled.values()
        )


class Worlds(OpenStories[_Entry]):
    def __init__(self) -> None:
        super().__init__(_Entry, MAX_BYTES)

    async def scenario(self, view: View) -> Scenario:
        require_scenario(view.story)
        async with self.holding(view.story_id, view.story) as entry:
            entry.scenario = entry.scenario or await stored.scenario(view.db, view.story_id)
            return entry.scenario

    async def read(self, view: View) -> World:
        """The caller's own copy."""
        scenario, people = await self.scenario(view), (view.story.persona, *view.story.characters)
        seen, others = await _records(view, scenario)
        steps = sorted([*((at, 0, version) for at, version in seen), *map(order, others)])
        async with self.holding(view.story_id, view.story) as entry:
            kept = entry.settled.pop(view.lens.viewers, None)
        if not kept or kept.world.people != people or not _begins_with(steps, kept.steps):
            kept = _Settled([], begin(scenario, people))
        world, done = kept.world.copy(), len(kept.steps)
        wanted = set(steps[done:])
        changes = [(at, version) for at, version in seen if (at, 0, version) in wanted]
        rest = [*await stored.changes_at(view, changes), *(p for p in others if order(p) in wanted)]
        if len(steps) - done > 2 * UNSETTLED_STEPS:
            position = steps[-UNSETTLED_STEPS][0]
            advance(world, (each for each in rest if each.record.position < position))
            rest = [each for each in rest if each.record.position >= position]
            kept = _Settled(steps[: bisect_left(steps, (position, 0, 0))], world.copy())
        advance(world, rest)
        entry.settled = dict([*entry.settled.items()][1 - MAX_VIEWS :]) | {view.lens.viewers: kept}
        self.make_room()
        return world

    async def whole(self, view: View) -> tuple[World, list[Placed[Recorded]]]:
        """The beginning, and every record to fold into it. It is not for a turn."""
        scenario, people = await self.scenario(view), (view.story.persona, *view.story.characters)
        seen, others = await _records(view, scenario)
        return begin(scenario, people), [*await stored.changes_at(view, seen), *others]


def require_scenario(story: Story) -> Playing:
    if not story.scenario:
        raise Conflict(
            "no_scenario", "This story has no scenario, and so no world. POST its /scenario first."
        )
    return story.scenario


def _begins_with(steps: list[Order], start: list[Order]) -> bool:
    """And has nothing more at the place where that ends, since a message is taken whole."""
    after = steps[len(start) : len(start) + 1]
    return steps[: len(start)] == start and not (start and after and after[0][0] == start[-1][0])


async def _records(
    view: View, scenario: Scenario
) -> tuple[list[tuple[int, int]], list[Placed[Recorded]]]:
    """Where the changes stand, and all the rest."""
    lens = view.lens
    acts = await view.holding(Recorded, WORLD_ACTS, *(each.id for each in scenario.secrets))
    others = [each for each in acts if each.event.anchor and lens.sees(each)]
    first = await view.before_the_scenario() if scenario.loop else 0
    # Whoever remembers feels a reset, wherever they were. The rest begin after the last.
    if lens.loops and lens.remembers(*lens.viewers):
        others += lens.loops.resets
    elif lens.loops:
        first = lens.loops.past().stop - 1
    return await stored.changes_seen(view, first), others
