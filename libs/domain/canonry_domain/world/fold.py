"""A world is its scenario and the records that a lens shows, taken in timeline order.

Nothing here is stored. So after any swipe, edit or deletion, every rule still holds.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby

from msgspec import Struct

from canonry_domain.log.event import Recorded
from canonry_domain.log.record import Placed
from canonry_domain.scenarios.parts import Change, Ladder, Ledger, Meter
from canonry_domain.scenarios.scenario import BUILT_IN, CLUES, ENDINGS, FIELDS, SECRETS, TIME
from canonry_domain.world import echoes, rules
from canonry_domain.world.beginning import rewind
from canonry_domain.world.consequences import pass_time, settle
from canonry_domain.world.events import (
    Edit,
    LoopReset,
    SecretMissed,
    SecretRevealed,
    WorldChanged,
    WorldEdited,
)
from canonry_domain.world.state import Cause, Reason, Refused, World
from canonry_domain.world.words import as_number, of_change

Order = tuple[int, int, int]


class Outcome(Struct, frozen=True):
    """What became of one change. With no `reason`, it took effect."""

    placed: Placed[WorldChanged | WorldEdited]
    reason: Reason | None = None
    why: str = ""

    @property
    def change(self) -> Change:
        event = self.placed.event
        return event.text if isinstance(event, WorldEdited) else event.text.change


def order(placed: Placed[Recorded]) -> Order:
    """At one place: what its message shows, then a reset, then what the player did."""
    rank = 2 if placed.source is None else isinstance(placed.event, LoopReset)
    return placed.record.position, int(rank), placed.record.version


def advance(world: World, records: Iterable[Placed[Recorded]]) -> list[Outcome]:
    """`records` come after all that `world` has taken, and have all of a message's or none."""
    outcomes: list[Outcome] = []
    for _, run in groupby(sorted(records, key=order), key=lambda each: order(each)[:2]):
        step = list(run)
        if source := step[0].source:
            world.scene += world.session not in (0, source.session)
            world.session = source.session
        shown = [
            Placed(p.record, e, p.at, p.message)
            for p in step
            if isinstance(e := p.event, WorldChanged)
        ]
        for together in _transactions(world, shown):
            outcomes += _take(world, together)
        for placed in () if shown else step:
            outcomes += _act(world, placed)
    return outcomes


def edit(world: World, kind: Edit, change: Change) -> None:
    """The player's own. Raises Refused."""
    part = world.parts.get(change.part)
    if not (part or change.part in BUILT_IN) or change.part in (SECRETS, CLUES, ENDINGS):
        raise Refused("unknown", f'there is no part "{change.part}" to edit')
    item = world.subject(getattr(part, "per", ""), change.item)
    lock = change.part, item and world.key(item), change.field
    world.by_player = True
    try:
        if kind in ("lock", "unlock"):
            world.locks = world.locks | {lock} if kind == "lock" else world.locks - {lock}
        elif kind == "remove" and item and world.cell(change.part, item):
            world.remove(change.part, item)
        elif kind == "remove":
            raise Refused("unknown", "only an item that is there can be removed")
        elif change.part == TIME or (part and part is world.scenario.loop):
            _set_a_count(world, change)
        else:
            rules.pay(world, [change])
    finally:
        world.by_player = False
    settle(world)


def _set_a_count(world: World, change: Change) -> None:
    """Putting the time right uses nothing up, as a skip would."""
    number = as_number(change.to) if change.to else world.amount(change.part) + change.by
    if number is None or number < 0:
        raise Refused("at_bound", "it is a number, and not below 0")
    world.put(change.part, "", "", number)


def _transactions(
    world: World, shown: Sequence[Placed[WorldChanged]]
) -> list[list[Placed[WorldChanged]]]:
    """One message's changes. Its trade is one, with whatever else the same sentences show."""
    kinds = {p.record.id: world.parts.get(p.event.text.change.part) for p in shown}
    traded = {p.event.quote for p in shown if isinstance(kinds[p.record.id], Ledger)}
    trade: list[Placed[WorldChanged]] = []
    rest: list[Placed[WorldChanged]] = []
    moved: set[tuple[str, str]] = set()
    # Narration tells of what an item costs or earns, and the item sees to that itself.
    priced = {
        (each.part, world.key(each.item), each.by < 0)
        for placed in shown
        for each in rules.brought_by(world, placed.event.text.change)
    }
    for placed in shown:
        change, part = placed.event.text.change, kinds[placed.record.id]
        if isinstance(part, Ledger) and (part.id, world.key(change.item), change.by < 0) in priced:
            continue
        if isinstance(part, Meter | Ladder):  # A message moves each of these once.
            if (subject := (part.id, world.key(world.subject(part.per, change.item)))) in moved:
                continue
            moved.add(subject)
        bound = part is not None and placed.event.quote in traded
        (trade if bound else rest).append(placed)
    groups = [[each] for each in rest] + [trade] * bool(trade)
    return sorted(groups, key=lambda group: group[0].record.version)


def _take(world: World, together: Sequence[Placed[WorldChanged]]) -> list[Outcome]:
    changes = [each.event.text.change for each in together]
    world.cause = _cause(together[0])
    try:
        if changes[0].part != TIME:
            rules.pay(world, changes, proposed=True)
        elif _is_more_time(world, together[0].event):
            pass_time(world, changes[0].by)
    except Refused as refused:
        # That the player holds on to a description is nothing for a narrator to mend.
        if changes[0].part not in FIELDS:
            what = "; ".join(of_change(world.scenario, each) for each in changes)
            world.tell("refused", f"{what} ({refused.why})")
        return [Outcome(each, refused.reason, refused.why) for each in together]
    settle(world)
    return [Outcome(each) for each in together]


def _is_more_time(world: World, event: WorldChanged) -> bool:
    """The reply to a skip tells of it again. A skip itself is always meant."""
    if event.extractor:
        return not echoes.was_booked(world, event.text.change, narrated=True)
    echoes.book(world, event.text.change, narrated=False)
    return True


def _act(world: World, placed: Placed[Recorded]) -> list[Outcome]:
    world.cause = _cause(placed)
    match event := placed.event:
        case WorldEdited():
            edited = Placed(placed.record, event, placed.at, placed.message)
            try:
                edit(world, event.edit, event.text)
            except Refused as refused:
                return [Outcome(edited, refused.reason, refused.why)]
            return [Outcome(edited)]
        case LoopReset() if loop := world.scenario.loop:
            rewind(world, loop)
        case SecretRevealed():
            world.put(SECRETS, event.memory_id, "", "revealed")
            world.put(SECRETS, event.memory_id, "pinned", True)
            if event.accused:
                world.tell("solved", event.text)
        case SecretMissed():
            _miss(world, event)
    settle(world)
    return []


def _miss(world: World, event: SecretMissed) -> None:
    missed = (*world.lines(SECRETS, event.secret_id, "missed"), event.text)
    world.put(SECRETS, event.secret_id, "missed", missed)
    world.tell("missed", event.text)
    allowed = next((s.guesses for s in world.scenario.secrets if s.id == event.secret_id), None)
    if allowed and len(missed) >= allowed and world.state(SECRETS, event.secret_id) == "hidden":
        world.put(SECRETS, event.secret_id, "", "failed")


def _cause(placed: Placed[Recorded]) -> Cause:
    return Cause(
        record_id=placed.record.id,
        version=placed.record.version,
        position=placed.record.position,
        message_id=placed.source.id if placed.source else None,
        quote=placed.event.quote,
    )
