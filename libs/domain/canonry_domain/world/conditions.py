"""Whether a scenario's conditions hold."""

from collections.abc import Iterable

from canonry_domain.recall.terms import normal
from canonry_domain.scenarios.parts import Condition, Ladder, Meter
from canonry_domain.scenarios.scenario import CLUES, FIELDS, HERE, SECRETS
from canonry_domain.world.state import Value, World
from canonry_domain.world.words import as_text


def all_hold(world: World, conditions: Iterable[Condition], subject: str = "") -> bool:
    return not unmet(world, conditions, subject)


def unmet(world: World, conditions: Iterable[Condition], subject: str = "") -> Condition | None:
    """The first that does not hold. One that names no item is about `subject`, if it can be."""
    return next((each for each in conditions if not _holds(world, each, subject)), None)


def stage_number(ladder: Ladder, name: str) -> int | None:
    wanted = normal(name)
    return next((n for n, each in enumerate(ladder.stages) if normal(each.name) == wanted), None)


def _holds(world: World, condition: Condition, subject: str) -> bool:
    part, item = world.parts.get(condition.part), condition.item
    if isinstance(part, Meter | Ladder) and part.per != "story":
        item = world.subject(part.per, item) or subject
    if condition.part == CLUES:  # They are counted, for one secret or for all.
        ids = {s.id for s in world.scenario.secrets if normal(item) in ("", normal(s.name))}
        return _within(condition, sum(cell.value in ids for cell in world.items(CLUES)), least=1)
    if condition.part == SECRETS and item:
        item = next((s.id for s in world.scenario.secrets if normal(s.name) == normal(item)), item)
    cells = [world.cell(condition.part, item)] if item else world.items(condition.part)
    values = [cell.value if cell else _untouched(part) for cell in cells or [None]]
    if condition.state:
        count = sum(_is_in(world, condition, value) for value in values)
        return _within(condition, count, least=1)
    return any(isinstance(v, float | int) and _within(condition, v) for v in values)


def _untouched(part: object) -> Value:
    if isinstance(part, Ladder):
        return part.stages[0].name
    return part.start if isinstance(part, Meter) else 0.0


def _is_in(world: World, condition: Condition, value: Value) -> bool:
    """On a ladder, a later stage will do."""
    if isinstance(part := world.parts.get(condition.part), Ladder):
        return (stage_number(part, str(value)) or 0) >= (stage_number(part, condition.state) or 0)
    if condition.part in (HERE, *FIELDS):
        return world.key(as_text(value)) == world.key(condition.state)
    return normal(as_text(value)) == normal(condition.state)


def _within(condition: Condition, amount: float, least: float | None = None) -> bool:
    """`least` is for a condition that gives no bound."""
    low, high = condition.at_least, condition.at_most
    if low is None and high is None:
        low = least
    return (low is None or amount >= low) and (high is None or amount <= high)
