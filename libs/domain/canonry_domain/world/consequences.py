"""What follows by itself: deadlines, daily use, clues, stages that need no model, and endings."""

from contextlib import suppress

from canonry_domain.scenarios.parts import Change, Clock, Ladder, Ledger
from canonry_domain.scenarios.scenario import CLUES, ENDINGS, SECRETS, TIME
from canonry_domain.world import rules
from canonry_domain.world.conditions import all_hold, stage_number
from canonry_domain.world.state import Refused, World

MAX_SKIP_HOURS = 366 * 24
# A scenario's consequences may feed one another, and must still come to rest.
MAX_ROUNDS = 20
SCENE_HOURS = 1


def pass_time(world: World, hours: float) -> None:
    """It stops at each midnight and each deadline, so that these come in their order."""
    if not 0 <= hours <= MAX_SKIP_HOURS:
        raise Refused("fixed", "time goes forward, by a year at most")
    end, start_hour = round(world.hours + hours, 6), round(world.scenario.start_hour, 6)
    while (now := world.hours) < end:
        midnight = round(((round(start_hour + now, 6)) // 24 + 1) * 24 - start_hour, 6)
        deadlines = (world.amount(each.id, "", "due") for each in _running(world))
        world.put(TIME, "", "", min(midnight, end, *(due for due in deadlines if due > now)))
        if world.hours == midnight:
            _use_a_day(world)
        settle(world)
    world.scene += hours >= SCENE_HOURS


def settle(world: World) -> None:
    by_player, world.by_player = world.by_player, False
    for _ in range(MAX_ROUNDS):
        world.commit()
        for part in world.scenario.parts:
            with suppress(Refused), world.all_or_nothing():  # It may be locked.
                if isinstance(part, Clock):
                    _tick(world, part)
                elif isinstance(part, Ladder) and part.automatic:
                    _rise(world, part)
        _come_to_light(world)
        if not world.commit():
            break
    world.by_player = by_player


def _running(world: World) -> list[Clock]:
    clocks = (each for each in world.scenario.parts if isinstance(each, Clock))
    return [each for each in clocks if world.state(each.id) == "running"]


def _use_a_day(world: World) -> None:
    by_player, world.by_player = world.by_player, False
    for ledger in (each for each in world.scenario.parts if isinstance(each, Ledger)):
        for item, by in ledger.per_day.items():
            had = world.amount(ledger.id, item)
            rules.as_far_as_it_goes(world, Change(part=ledger.id, item=item, by=by))
            if had > world.amount(ledger.id, item) <= ledger.least:
                world.tell("ran_out", item)
    world.by_player = by_player


def _tick(world: World, clock: Clock) -> None:
    state = world.state(clock.id)
    stops = bool(clock.stops_when) and all_hold(world, clock.stops_when)
    if state == "waiting" and not stops and all_hold(world, clock.starts_when):
        world.put(clock.id, "", "", "running")
        world.put(clock.id, "", "due", round(world.hours + clock.hours, 6))
    elif state == "running" and stops:
        world.put(clock.id, "", "", "waiting" if clock.repeats else "stopped")
    elif state == "running" and world.hours >= world.amount(clock.id, "", "due"):
        world.put(clock.id, "", "", "waiting" if clock.repeats else "due")
        world.tell("due", f"{clock.name}. {clock.text}".strip())
        rules.follow(world, clock.then)


def _rise(world: World, ladder: Ladder) -> None:
    """To the last stage whose conditions hold. It does not fall back."""
    for who in [each.name for each in world.items(ladder.id)]:
        at = stage_number(ladder, world.state(ladder.id, who)) or 0
        later = range(len(ladder.stages) - 1, at, -1)
        if reached := next((n for n in later if all_hold(world, ladder.stages[n].when, who)), 0):
            rules.enter(world, ladder, who, reached, climbing=True)


def _come_to_light(world: World) -> None:
    for secret in world.scenario.secrets:
        for number, clue in enumerate(secret.clues):
            if not world.cell(CLUES, f"{secret.id} {number}") and all_hold(world, clue.when):
                world.put(CLUES, f"{secret.id} {number}", "", secret.id)
                world.tell("clue", clue.text)
                rules.follow(world, clue.then)
        hidden = world.state(SECRETS, secret.id) != "revealed"
        if hidden and secret.when and all_hold(world, secret.when):
            world.put(SECRETS, secret.id, "", "revealed")
            world.tell("solved", secret.text)
    for ending in world.scenario.endings:
        if not world.items(ENDINGS) and all_hold(world, ending.when):
            world.put(ENDINGS, ending.name, "", "reached")
            world.tell("ending", f"{ending.name}. {ending.text}".strip())
