"""Drafting what a part starts with. Its rules stay as the type or the author has them."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from canonry_domain.scenarios.drafts.section import (
    Section,
    as_name,
    list_of,
    merged,
    namesake,
    spoken_of,
)
from canonry_domain.scenarios.flaws import key_of
from canonry_domain.scenarios.parts import (
    Board,
    BoardItem,
    Clock,
    Ladder,
    Ledger,
    Loop,
    Meter,
    Part,
    Stage,
)
from canonry_domain.scenarios.scenario import Scenario


class Item(Struct):
    name: str = ""
    note: str = ""


class Sum(Struct):
    name: str = ""
    amount: float = 0


def is_particular(part: Part) -> bool:
    """Whether a first draft fills it. A ladder or a lone meter suits any story of its type."""
    match part:
        case Board():
            return not part.takes_choices
        case Meter():
            return part.per in ("faction", "place", "item")
    return isinstance(part, Ledger | Loop)


def of_a_part(scenario: Scenario, part: Part) -> Section:
    at = "parts", scenario.parts.index(part)

    def section(
        ask: str, field: str, answer: Any, write: Callable[[Any], Any], **told: Any
    ) -> Section:
        return Section(part.id, ask, answer, (*at, field), write, {"part": part, **told})

    match part:
        case Board():
            names = spoken_of(scenario, (*at, "items"), (each.name for each in part.items))
            kept = [e.name for e in part.items if e.name in names or e.needs or e.then]
            answer = list_of(Item, 0, 4)
            return section("board", "items", answer, lambda a: _items(part, a, kept), kept=kept)
        case Ledger():
            answer = list_of(Sum, 0, 5)
            held = spoken_of(scenario, (*at, "start"), part.start)
            kept = [n for n in part.start if n in held or n in part.per_day or not part.open]
            return section("ledger", "start", answer, lambda a: _sums(part, a, kept), kept=kept)
        case Meter() if part.per == "story":
            return section("amount", "start", float, lambda amount: _within(part, amount))
        case Meter():
            return section("amounts", "starts", list_of(Sum, 0, 5), lambda a: _starts(part, a))
        case Ladder():
            return section("ladder", "stages", list[Item], lambda a: _stages(part, a))
        case Clock():
            return section("clock", "text", str, str.strip)
        case Loop():
            return section("loop", "text", str, str.strip)


def _items(board: Board, answer: list[Item], kept: list[str]) -> list[BoardItem]:
    drafted = (
        replace(namesake(e.name, board.items) or BoardItem(name=as_name(e.name)), note=e.note)
        for e in answer
    )
    return merged(board.items, drafted, kept)


def _sums(ledger: Ledger, answer: list[Sum], kept: list[str]) -> dict[str, float]:
    """A closed ledger keeps its accounts, and a full one takes no more."""
    spelt = {key_of(name): name for name in (*ledger.per_day, *ledger.start)}
    start = {name: ledger.start[name] for name in (kept if answer else ledger.start)}
    for each in answer:
        name = spelt.get(key_of(each.name), as_name(each.name))
        wanted = start | {name: each.amount}
        fits = ledger.capacity is None or sum(wanted.values()) <= ledger.capacity
        if name and fits and (ledger.open or name in start or not spelt):
            start = wanted
    return start


def _starts(meter: Meter, answer: list[Sum]) -> dict[str, float]:
    return {as_name(each.name): _within(meter, each.amount) for each in answer if each.name}


def _within(meter: Meter, amount: float) -> float:
    return min(max(amount, meter.least), meter.most)


def _stages(ladder: Ladder, answer: list[Item]) -> list[Stage]:
    return [
        replace(stage, description=told.note) if (told := namesake(stage.name, answer)) else stage
        for stage in ladder.stages
    ]
