"""What each kind of part must be in itself."""

from collections.abc import Mapping

from canonry_domain.scenarios.flaws import Flaw, Flaws, Path, among, distinct
from canonry_domain.scenarios.parts import Board, Clock, Ladder, Ledger, Meter, Part
from canonry_domain.world.words import figure

# A skip of a year stops at every deadline.
LEAST_REPEAT_HOURS = 1


def of_a_part(at: Path, part: Part) -> Flaws:
    match part:
        case Meter():
            yield from _of_a_meter(at, part)
        case Ledger():
            yield from _of_a_ledger(at, part)
        case Clock() if part.repeats and part.hours < LEAST_REPEAT_HOURS:
            yield Flaw((*at, "hours"), "a clock that repeats takes an hour or more. Raise it.")
        case Ladder():
            stages = (((*at, "stages", n, "name"), s.name) for n, s in enumerate(part.stages))
            yield from distinct(stages, of_items=False)
        case Board():
            yield from _of_a_board(at, part)


def _of_a_meter(at: Path, meter: Meter) -> Flaws:
    least, most = figure(meter.least), figure(meter.most)
    if meter.least >= meter.most:
        advice = f"it is {most}, and must be above `least`, which is {least}. Change one of them."
        yield Flaw((*at, "most"), advice)
        return
    if meter.stride is not None and meter.stride <= 0:
        yield Flaw((*at, "stride"), "it must be above 0. Leave it out for no limit.")
    if meter.starts and meter.per == "story":
        yield Flaw((*at, "starts"), "this meter has one value. Use `start`, or set `per`.")
    starts = {(*at, "starts", name): amount for name, amount in meter.starts.items()}
    for path, amount in {(*at, "start"): meter.start, **starts}.items():
        if not meter.least <= amount <= meter.most:
            yield Flaw(path, f"it is {figure(amount)}. Put it between {least} and {most}.")
    if meter.per != "pair":
        yield from _keys((*at, "starts"), meter.starts)


def _of_a_ledger(at: Path, ledger: Ledger) -> Flaws:
    yield from _keys((*at, "start"), ledger.start)
    yield from _keys((*at, "per_day"), ledger.per_day)
    for name, amount in ledger.start.items():
        if amount < ledger.least:
            advice = f"it is below `least`. Raise it to {figure(ledger.least)} or more."
            yield Flaw((*at, "start", name), advice)
    if ledger.capacity is not None and (total := sum(ledger.start.values())) > ledger.capacity:
        yield Flaw(
            (*at, "start"),
            f"it comes to {figure(total)}, above the `capacity` of {figure(ledger.capacity)}. "
            "Start with less, or raise the capacity.",
        )


def _of_a_board(at: Path, board: Board) -> Flaws:
    states = (((*at, "states", n), each) for n, each in enumerate(board.states))
    yield from distinct(states, of_items=False)
    yield from distinct(((*at, "items", n, "name"), i.name) for n, i in enumerate(board.items))
    for number, item in enumerate(board.items):
        if item.state:
            yield from among((*at, "items", number, "state"), item.state, board.states, "state")


def _keys(at: Path, amounts: Mapping[str, float]) -> Flaws:
    return distinct(((*at, name), name) for name in amounts)
