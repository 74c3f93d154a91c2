"""A world as its scenario sets it up, which is also what a loop goes back to."""

from collections.abc import Sequence

from canonry_domain.scenarios.parts import Board, Clock, Ladder, Ledger, Loop, Meter, Part
from canonry_domain.scenarios.scenario import (
    CLUES,
    ENDINGS,
    FACTIONS,
    FIELDS,
    PEOPLE,
    PLACES,
    SECRETS,
    TIME,
    VALUES,
    Scenario,
    ScenarioFaction,
    ScenarioPerson,
    ScenarioPlace,
)
from canonry_domain.stories.story import Participant
from canonry_domain.text import one_line
from canonry_domain.world import setting
from canonry_domain.world.consequences import settle
from canonry_domain.world.state import Cell, World

# What was learned of places and people is still true in the next loop.
_PASSING_FIELDS = ("hazards", "objects", "wearing")


def begin(scenario: Scenario, people: Sequence[Participant]) -> World:
    world = World(scenario, people)
    world.put(TIME, "", "", 0.0)
    entities: dict[str, Sequence[ScenarioPlace | ScenarioPerson | ScenarioFaction]] = {
        PLACES: scenario.places,
        PEOPLE: scenario.people,
        FACTIONS: scenario.factions,
    }
    for part, written in entities.items():
        for entity in written:
            world.put(part, entity.name, "", "known")
            for field in FIELDS[part]:
                value = getattr(entity, field)
                lines = value if isinstance(value, tuple) else (value,)
                world.put(part, entity.name, field, tuple(filter(None, map(one_line, lines))))
    for place in scenario.places:
        for way in place.connections:
            setting.connect(world, place.name, way)
    if scenario.start_place:
        setting.go(world, scenario.start_place, proposed=False)
    for each in scenario.values:
        world.put(VALUES, each.name, "", each.start)
    for secret in scenario.secrets:
        world.put(SECRETS, secret.id, "", "hidden")
    for typed in scenario.parts:
        _set_up(world, typed)
    settle(world)
    return world


def rewind(world: World, loop: Loop) -> None:
    """What has come to light stays, as does whatever the player has locked."""
    start = begin(world.scenario, world.people)
    kept_values = {world.key(each.name) for each in world.scenario.values if not each.rewinds}
    for part in {*world.cells, *start.cells} - {SECRETS, CLUES, ENDINGS, loop.id}:
        if part in world.parts and not world.parts[part].rewinds:
            continue
        cells, first = world.cells.setdefault(part, {}), start.cells.get(part, {})
        for key in [*cells, *first]:
            item, field = key
            lasts = (
                field not in _PASSING_FIELDS
                if part in FIELDS
                else part == VALUES and item in kept_values
            )
            old, new = cells.get(key), first.get(key)
            if lasts or world.is_locked(part, (old or new or Cell("", "")).name, field):
                continue
            if not new:
                del cells[key]
            elif not old or old.value != new.value:
                cells[key] = Cell(new.name, new.value, world.cause)
    by_player, world.by_player = world.by_player, True
    world.put(loop.id, "", "", world.amount(loop.id) + 1)
    world.by_player, world.notices, world.scene = by_player, (), world.scene + 1
    world.bookings = ()
    world.tell("reset", loop.text)


def _set_up(world: World, part: Part) -> None:
    match part:
        case Meter():
            for name in _subjects(world, part):
                world.put(part.id, name, "", float(part.start))
            for name, amount in part.starts.items():
                world.put(part.id, world.subject(part.per, name), "", float(amount))
        case Ledger():
            for name, amount in (dict.fromkeys(part.per_day, 0.0) | part.start).items():
                world.put(part.id, name, "", float(amount))
        case Clock():
            world.put(part.id, "", "", "waiting")
        case Ladder():
            for name in _subjects(world, part):
                world.put(part.id, name, "", part.stages[0].name)
        case Board():
            for item in part.items:
                world.put(part.id, item.name, "", item.state or part.states[0])
                world.put(part.id, item.name, "note", item.note)
        case Loop():
            world.put(part.id, "", "", 1.0)


def _subjects(world: World, part: Meter | Ladder) -> list[str]:
    """Those that it is kept for from the start. Play may add others."""
    if part.per in ("faction", "place"):
        return [each.name for each in world.items(FACTIONS if part.per == "faction" else PLACES)]
    if part.per in ("character", "pair"):
        return [world.subject(part.per, each.name) for each in world.people[1:]]
    return [""] if part.per == "story" else []
