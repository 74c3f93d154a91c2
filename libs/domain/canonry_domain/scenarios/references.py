"""Conditions and changes: that what they name is there, and that they make sense for its kind."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec import Struct

from canonry_domain.scenarios import scenario as built_in
from canonry_domain.scenarios.flaws import Flaw, Flaws, Path, among, choose, key_of
from canonry_domain.scenarios.parts import (
    Board,
    Change,
    Clock,
    Condition,
    Ladder,
    Ledger,
    Loop,
    Meter,
)
from canonry_domain.scenarios.scenario import BUILT_IN, FIELDS, Scenario
from canonry_domain.world.words import as_flag, as_number, figure

_MET = {built_in.PLACES: ("visited",), built_in.PEOPLE: ("met",), built_in.FACTIONS: ()}


@dataclass(frozen=True)
class Target:
    """What can be said of one part."""

    noun: str = ""
    """What its items are called. With none, it has one value."""
    items: Sequence[str] | None = None
    """None if any name will do."""
    states: Sequence[str] | None = None
    """None if it is a number. Empty if any text will do."""
    changes: bool = True


def references(value: object, at: Path = ()) -> Iterator[tuple[Path, Condition | Change]]:
    if isinstance(value, Condition | Change):
        yield at, value
    elif isinstance(value, Struct):
        for field in value.__struct_fields__:
            yield from references(getattr(value, field), (*at, field))
    elif isinstance(value, tuple):
        for number, each in enumerate(value):
            yield from references(each, (*at, number))


def of_references(scenario: Scenario) -> Flaws:
    ids = [*(each.id for each in scenario.parts), *BUILT_IN]
    for at, each in references(scenario):
        if not (target := target_of(scenario, each.part, each.item)):
            yield Flaw((*at, "part"), f'there is no part "{each.part}". {choose(each.part, ids)}')
        elif isinstance(each, Condition):
            yield from _of_a_condition(at, each, target, scenario)
        else:
            yield from _of_a_change(at, each, target, scenario)


def target_of(scenario: Scenario, part_id: str, item: str = "") -> Target | None:
    match part := scenario.part(part_id):
        case Meter() | Ladder():
            stages = [each.name for each in part.stages] if isinstance(part, Ladder) else None
            listed = part.per in ("faction", "place")
            names = [each.name for each in getattr(scenario, f"{part.per}s")] if listed else None
            return Target("" if part.per == "story" else part.per, names, stages)
        case Ledger():
            return Target("balance", None if part.open else [*part.start | part.per_day])
        case Clock():
            return Target(states=built_in.CLOCK_STATES)
        case Board():
            names = None if part.open else [each.name for each in part.items]
            return Target("thing on this board", names, part.states)
        case Loop():
            return Target(changes=False)
    if part_id in FIELDS:
        noun = "person" if part_id == built_in.PEOPLE else part_id.removesuffix("s")
        return Target(noun, [e.name for e in getattr(scenario, part_id)], ("known", *_MET[part_id]))
    if part_id == built_in.VALUES:
        start = next((v.start for v in scenario.values if key_of(v.name) == key_of(item)), "")
        states = (
            ("yes", "no") if isinstance(start, bool) else () if isinstance(start, str) else None
        )
        return Target("value", [each.name for each in scenario.values], states)
    secrets = [each.name for each in scenario.secrets if each.name]
    endings = [each.name for each in scenario.endings]
    return {
        built_in.TIME: Target(changes=False),
        built_in.HERE: Target(states=[each.name for each in scenario.places]),
        built_in.SECRETS: Target("secret named", secrets, built_in.SECRET_STATES, changes=False),
        built_in.CLUES: Target("secret named", secrets, changes=False),
        built_in.ENDINGS: Target("named ending", endings, ("reached",), changes=False),
    }.get(part_id)


def _of_a_condition(at: Path, condition: Condition, target: Target, scenario: Scenario) -> Flaws:
    low, high, part = condition.at_least, condition.at_most, scenario.part(condition.part)
    if condition.item or condition.part == built_in.VALUES:
        yield from _of_an_item(at, condition, target)
    if target.states is not None:
        yield from _of_a_state((*at, "state"), condition.part, condition.state, target.states)
    elif condition.state:
        yield Flaw((*at, "state"), f'"{condition.part}" is a number. Use `at_least` or `at_most`.')
    elif low is None and high is None and condition.part != built_in.CLUES:
        yield Flaw(at, f'"{condition.part}" is a number. Add `at_least` or `at_most`.')
    if low is not None and high is not None and low > high:
        yield Flaw((*at, "at_least"), "it is above `at_most`, so this never holds. Lower it.")
    if isinstance(part, Meter) and low is not None and low > part.most:
        yield Flaw((*at, "at_least"), f"{part.name} stops at {figure(part.most)}. Lower it.")
    if isinstance(part, Meter | Ledger) and high is not None and high < part.least:
        yield Flaw((*at, "at_most"), f"{part.name} stops at {figure(part.least)}. Raise it.")


def _of_a_change(at: Path, change: Change, target: Target, scenario: Scenario) -> Flaws:
    part, to = scenario.part(change.part), (*at, "to")
    if not target.changes:
        yield Flaw((*at, "part"), f'no change can set "{change.part}". Take this out.')
        return
    if change.part == built_in.HERE:
        where = (*at, "item") if change.item else to
        yield from among(where, change.item or change.to, target.states or (), "place")
        return
    if change.item or target.noun:
        yield from _of_an_item(at, change, target)
    fields = FIELDS.get(change.part, ("note",) if isinstance(part, Board) else ())
    if change.field and change.field not in fields:
        advice = choose(change.field, fields) if fields else "Take it out."
        yield Flaw((*at, "field"), f'"{change.part}" has no field "{change.field}". {advice}')
    elif change.field:
        yield from () if change.to else [Flaw(to, "it is missing. Write the text to add.")]
    elif change.part in FIELDS:
        yield from [Flaw((*at, "field"), choose("", fields))] if change.to else ()
    elif target.states is None:
        if as_number(change.to) is None and (change.to or not change.by):
            yield Flaw(to if change.to else at, "it takes a number, in `by` or in `to`. Give one.")
    elif isinstance(part, Clock) and change.to and change.to not in target.states:
        yield Flaw(to, f'a clock is never "{change.to}". {choose(change.to, target.states)}')
    elif change.part == built_in.VALUES and target.states and as_flag(change.to) is None:
        yield Flaw(to, 'this value is true or false. Write "yes" or "no".')
    elif part and (change.to or not (isinstance(part, Board) or change.by)):
        yield from _of_a_state(to, change.part, change.to, target.states)


def _of_an_item(at: Path, reference: Condition | Change, target: Target) -> Flaws:
    if not target.noun:
        yield Flaw((*at, "item"), f'"{reference.part}" has no items. Take it out.')
    elif target.items is not None:
        yield from among((*at, "item"), reference.item, target.items, target.noun)
    elif not reference.item.strip():
        yield Flaw((*at, "item"), f"it is missing. Say which {target.noun} is meant.")


def _of_a_state(at: Path, part_id: str, state: str, states: Sequence[str]) -> Flaws:
    if states or part_id == built_in.HERE:
        yield from among(at, state, states, "place" if part_id == built_in.HERE else "state")
    elif not state:
        yield Flaw(at, "it is missing. Write the text that this value must have.")
