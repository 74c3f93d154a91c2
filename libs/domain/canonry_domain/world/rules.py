"""What each kind of part makes of a change. One that cannot happen raises Refused.

The player is held to a part's bounds, and to none of its other rules.
"""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from canonry_domain.recall.terms import normal
from canonry_domain.scenarios.parts import (
    MAX_AMOUNT,
    Board,
    BoardItem,
    Change,
    Clock,
    Ladder,
    Ledger,
    Meter,
)
from canonry_domain.scenarios.scenario import CLOCK_STATES, FIELDS, HERE, VALUES
from canonry_domain.world import echoes, setting
from canonry_domain.world.conditions import stage_number, unmet
from canonry_domain.world.state import Refused, World
from canonry_domain.world.words import as_number, figure, is_a_failure, of_condition

MAX_ITEMS = 500


def apply(world: World, change: Change, *, proposed: bool = False) -> None:
    """`proposed` is a model's. Otherwise it is the player's, or follows from the scenario."""
    part = world.parts.get(change.part)
    if isinstance(part, Meter | Ladder):
        change = replace(change, item=world.subject(part.per, change.item))
    match part:
        case Meter():
            _move(world, part, change, proposed=proposed)
        case Ledger():
            _book(world, part, change, proposed=proposed)
        case Ladder():
            _climb(world, part, change, proposed=proposed)
        case Board():
            _mark(world, part, change, proposed=proposed)
        case Clock() if not proposed:
            _wind(world, part, change)
        case None if change.part == HERE:
            setting.go(world, change.item or change.to, proposed=proposed)
        case None if change.part == VALUES:
            setting.set_value(world, change)
        case None if change.part in FIELDS:
            setting.describe(world, change)
        case _:
            raise Refused("fixed", "it cannot be changed that way")


def pay(world: World, changes: Sequence[Change], *, proposed: bool = False) -> None:
    """All or nothing. Balances are checked at the end, so their order does not matter."""
    with world.all_or_nothing():
        ledgers = [p for c in changes if isinstance(p := world.parts.get(c.part), Ledger)]
        before = {each.id: dict(world.cells.get(each.id, {})) for each in ledgers}
        for change in changes:
            apply(world, change, proposed=proposed)
        for ledger in ledgers:
            for key, cell in world.cells.get(ledger.id, {}).items():
                old = before[ledger.id].get(key)
                if cell != old and world.amount(ledger.id, cell.name) < ledger.least:
                    had = figure(float(old.value)) if old and isinstance(old.value, float) else "0"
                    raise Refused("too_little", f"the balance of {cell.name} is only {had}")
            if ledger.capacity is not None and _total(world, ledger) > ledger.capacity:
                raise Refused("no_room", f"{ledger.name} holds {figure(ledger.capacity)} at most")


def follow(world: World, changes: Sequence[Change]) -> None:
    """What a scenario says comes next goes as far as it can, since nothing can call it off."""
    for change in changes:
        if echoes.is_new(world, change, narrated=False):
            as_far_as_it_goes(world, change)


def as_far_as_it_goes(world: World, change: Change) -> None:
    if isinstance(ledger := world.parts.get(change.part), Ledger) and not change.to:
        had = world.amount(ledger.id, change.item)
        room = MAX_AMOUNT if ledger.capacity is None else ledger.capacity - _total(world, ledger)
        by = min(max(change.by, min(ledger.least - had, 0)), room)
        change = Change(part=change.part, item=change.item, by=by)
    with suppress(Refused):
        pay(world, [change])


def brought_by(world: World, change: Change) -> Sequence[Change]:
    """What would follow, if this sets a board's item under way for the first time."""
    board = world.parts.get(change.part)
    if not isinstance(board, Board) or change.field or change.to not in board.states:
        return ()
    taken = _taken_up(world, board, change.item, change.to)
    return taken.then if taken and not world.cell(board.id, change.item, "begun") else ()


def _taken_up(world: World, board: Board, item: str, state: str) -> BoardItem | None:
    """As its author wrote it, if going to `state` sets it under way.

    A contract that fails earns nothing. A seal that can only be "broken" is meant to be.
    """
    later = board.states[1:]
    under_way = [each for each in later if not is_a_failure(each)] or list(later)
    if state not in under_way or world.state(board.id, item) in under_way:
        return None
    return next((each for each in board.items if world.key(each.name) == world.key(item)), None)


def _total(world: World, ledger: Ledger) -> float:
    return round(sum(world.amount(ledger.id, each.name) for each in world.items(ledger.id)), 6)


def _wanted(had: float, change: Change) -> float:
    if not change.to:
        return round(had + change.by, 6)
    if (number := as_number(change.to)) is None:
        raise Refused("unknown", f'"{change.to}" is not a number')
    return number


def _make_room(world: World, part: Meter | Ledger | Ladder | Board, item: str) -> None:
    if bool(item) == (getattr(part, "per", "") == "story"):
        raise Refused("unknown", f"{part.name} has no items" if item else "it names no item")
    if not world.cell(part.id, item) and len(world.items(part.id)) >= MAX_ITEMS:
        raise Refused("no_room", f"{part.name} has {MAX_ITEMS} items already")


def _move(world: World, meter: Meter, change: Change, *, proposed: bool) -> None:
    _make_room(world, meter, change.item)
    known = world.cell(meter.id, change.item)
    had = world.amount(meter.id, change.item, default=meter.start)
    wanted = _wanted(had, change)
    # The first price of a thing can be anything.
    if proposed and meter.stride is not None and (known or meter.per != "item"):
        wanted = min(max(wanted, had - meter.stride), had + meter.stride)
    bounded = float(min(max(wanted, meter.least), meter.most))
    if bounded != wanted and (world.by_player or (proposed and bounded == had)):
        bounds = f"{figure(meter.least)} and {figure(meter.most)}"
        raise Refused("at_bound", f"{meter.name} stays between {bounds}")
    world.put(meter.id, change.item, "", bounded)


def _book(world: World, ledger: Ledger, change: Change, *, proposed: bool) -> None:
    _make_room(world, ledger, change.item)
    if proposed and not (ledger.open or world.cell(ledger.id, change.item)):
        raise Refused("unknown", f"{ledger.name} has no {change.item}")
    if proposed and change.to:
        raise Refused("fixed", "a balance changes only by what is gained or spent")
    if not proposed or echoes.is_new(world, change, narrated=True):
        world.put(ledger.id, change.item, "", _wanted(world.amount(ledger.id, change.item), change))


def _climb(world: World, ladder: Ladder, change: Change, *, proposed: bool) -> None:
    _make_room(world, ladder, who := change.item)
    at = stage_number(ladder, world.state(ladder.id, who)) or 0
    step = -1 if change.by < 0 else 1
    wanted = stage_number(ladder, change.to) if change.to and step > 0 else at + step
    if wanted is None:
        raise Refused("unknown", f'{ladder.name} has no stage "{change.to}"')
    if world.by_player and not world.cell(ladder.id, who):  # Even at the first stage, it is added.
        world.put(ladder.id, who, "", ladder.stages[0].name)
    if not 0 <= wanted < len(ladder.stages) or wanted == at:
        return
    if proposed and ladder.automatic:
        raise Refused("fixed", f"{ladder.name} moves only by its own rules")
    if not proposed or _earned(world, ladder, who, at, wanted, step):
        enter(world, ladder, who, wanted, climbing=wanted > at)


def _earned(world: World, ladder: Ladder, who: str, at: int, wanted: int, step: int) -> bool:
    scene = str(world.scene)
    if step < 0:  # One quarrel is one step, however many messages it takes.
        return world.state(ladder.id, who, "fell") != scene
    if wanted < at:
        return False
    stage = ladder.stages[at + 1]
    if wanted > at + 1:
        now = ladder.stages[at].name
        raise Refused("too_soon", f'the stage is "{now}", and only "{stage.name}" can come next')
    if lacking := unmet(world, stage.when, who):
        raise Refused("unmet", f"it needs {of_condition(world.scenario, lacking)}")
    if stage.scenes > 1 and scene == world.state(ladder.id, who, "entered"):
        return False
    scenes = tuple(dict.fromkeys((*world.lines(ladder.id, who, "shown"), scene)))
    world.put(ladder.id, who, "", ladder.stages[at].name)
    world.put(ladder.id, who, "shown", scenes)
    return len(scenes) >= stage.scenes


def enter(world: World, ladder: Ladder, who: str, number: int, *, climbing: bool) -> None:
    stage = ladder.stages[number]
    world.put(ladder.id, who, "", stage.name)
    world.put(ladder.id, who, "shown", ())
    world.put(ladder.id, who, "entered", str(world.scene))
    world.put(ladder.id, who, "fell", "" if climbing else str(world.scene))
    # What a stage brings comes once, however often it is lost and won.
    if climbing and number > world.amount(ladder.id, who, "highest"):
        world.put(ladder.id, who, "highest", float(number))
        follow(world, () if world.by_player else stage.then)


def _mark(world: World, board: Board, change: Change, *, proposed: bool) -> None:
    _make_room(world, board, change.item)
    had, states = world.state(board.id, change.item), [normal(each) for each in board.states]
    if not had and proposed and not board.open:
        raise Refused("unknown", f"{board.name} has no {change.item}")
    if change.field == "note":
        world.put(board.id, change.item, "", had or board.states[0])
        world.put(board.id, change.item, "note", change.to)
        return
    if change.to and normal(change.to) not in states:
        raise Refused("unknown", f"the states of {board.name} are {', '.join(board.states)}")
    at = states.index(normal(had)) if had else 0
    wanted = states.index(normal(change.to)) if change.to else at
    if proposed and wanted < at and not board.reversible:
        raise Refused("fixed", f"it is {had} already")
    leaves = None if world.by_player else _taken_up(world, board, change.item, board.states[wanted])
    if leaves and proposed and (lacking := unmet(world, leaves.needs)):
        raise Refused("unmet", f"it needs {of_condition(world.scenario, lacking)}")
    world.put(board.id, change.item, "", board.states[wanted])
    if leaves and not world.cell(board.id, change.item, "begun"):
        world.put(board.id, change.item, "begun", True)
        costs = [c for c in leaves.then if isinstance(world.parts.get(c.part), Ledger) and c.by < 0]
        pay(world, [each for each in costs if echoes.is_new(world, each, narrated=False)])
        follow(world, [each for each in leaves.then if each not in costs])


def _wind(world: World, clock: Clock, change: Change) -> None:
    """`by` moves its deadline by so many hours, and `to` sets its state."""
    if change.to and change.to not in CLOCK_STATES:
        raise Refused("unknown", f"the states of a clock are {', '.join(CLOCK_STATES)}")
    running = world.state(clock.id) == "running"
    due = world.amount(clock.id, "", "due") if running else world.hours + clock.hours
    due = world.hours if change.to == "due" else max(due + change.by, world.hours)
    if change.to:
        world.put(clock.id, "", "", "running" if change.to == "due" else change.to)
    if world.state(clock.id) == "running":
        world.put(clock.id, "", "due", due)
