"""The rules for places, people, factions and values."""

from canonry_domain.recall.terms import normal
from canonry_domain.scenarios.parts import Change
from canonry_domain.scenarios.scenario import FIELDS, HERE, PEOPLE, PLACES, VALUES
from canonry_domain.text import one_line
from canonry_domain.world.state import Refused, Value, World
from canonry_domain.world.words import as_flag, as_number

# What a field has beyond this drops out, but for the first line, which is usually the author's.
LINES_KEPT = 12
MAX_ENTITIES = 2_000


def go(world: World, place: str, *, proposed: bool) -> None:
    if not place:
        raise Refused("unknown", "it names no place")
    here, known = world.here, world.cell(PLACES, place)
    if here and world.key(here) == world.key(place):
        return
    joined = world.key(place) in map(world.key, world.lines(PLACES, here, "connections"))
    # A type may ask for a map that its scenario does not draw.
    bound = world.scenario.bound_to_map and world.scenario.places
    if proposed and here and bound and not joined:
        ways = ", ".join(world.lines(PLACES, here, "connections")) or "nowhere"
        raise Refused("no_way", f"the ways from {here} lead to {ways}")
    world.put(HERE, "", "", known.name if known else one_line(place))
    world.scene += 1
    if not world.is_locked(PLACES, place):
        _meet(world, PLACES, place, "visited")
        if proposed and here and not world.is_locked(PLACES, here, "connections"):
            connect(world, here, world.here)


def connect(world: World, one: str, other: str) -> None:
    for place, way in (one, other), (other, one):
        _meet(world, PLACES, place)
        ways = world.lines(PLACES, place, "connections")
        if world.key(way) not in map(world.key, ways):
            world.put(PLACES, place, "connections", (*ways, one_line(way)))


def describe(world: World, change: Change) -> None:
    """In play a line is added, or with a negative `by` taken away. The player gives them all."""
    part, item, field = change.part, change.item, change.field
    if not item or (field and field not in FIELDS[part]):
        raise Refused("unknown", f"it needs a name, and takes {', '.join(FIELDS[part])}")
    _meet(world, part, item, "met" if part == PEOPLE and not world.by_player else "")
    if not field:
        return
    had, line = world.lines(part, item, field), one_line(change.to)
    others = tuple(each for each in had if normal(each) != normal(line))
    if world.by_player:
        lines = tuple(filter(None, map(one_line, change.to.splitlines())))
        world.put(part, item, field, lines)
        for way in lines if field == "connections" else ():
            connect(world, item, way)
    elif change.by < 0:
        world.put(part, item, field, others)
    elif field == "connections":
        connect(world, item, line)
    elif field == "wearing":
        world.put(part, item, field, (line,))
    elif others == had:
        world.put(part, item, field, (*had[:1], *had[1:][2 - LINES_KEPT :], line))


def set_value(world: World, change: Change) -> None:
    """A value keeps its type. Only the player adds one, whose type is that of what they wrote."""
    old, number, flag = world.cell(VALUES, change.item), as_number(change.to), as_flag(change.to)
    if not change.item or not (old or world.by_player):
        raise Refused("unknown", f'there is no value called "{change.item}"')
    like = old.value if old else flag if flag is not None else number if number is not None else ""
    value: Value | None = one_line(change.to)
    if isinstance(like, bool):
        value = flag
    elif isinstance(like, float | int):
        value = number if change.to else round(like + change.by, 6)
    if value is None:
        kind = "yes or no" if isinstance(like, bool) else "a number"
        raise Refused("unknown", f"{change.item} is {kind}")
    world.put(VALUES, change.item, "", value)


def _meet(world: World, part: str, name: str, state: str = "") -> None:
    known = world.cell(part, name)
    if not known and len(world.items(part)) >= MAX_ENTITIES:
        raise Refused("no_room", f"a world has {MAX_ENTITIES:,} {part} at most")
    if not known or (state and not world.is_locked(part, name)):
        world.put(part, name, "", state or "known")
