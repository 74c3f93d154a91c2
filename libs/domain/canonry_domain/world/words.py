"""A world's values in words, for players and models alike."""

import re

from canonry_domain.scenarios.parts import MAX_AMOUNT, Change, Condition
from canonry_domain.scenarios.scenario import HERE, TIME, Scenario
from canonry_domain.text import counted
from canonry_domain.world.state import Value

_NUMBER = re.compile(r"[-+]?\d[\d,]{0,16}(?:\.\d{1,6})?")
_FLAGS = {"yes": True, "true": True, "no": False, "false": False}
_A_FAILURE = re.compile(
    r"\b(?:failed|refused|declined|broken|lost|false|disproved|ruled out|abandoned|defaulted"
    r"|dead end)\b",
    re.IGNORECASE,
)


def figure(amount: float) -> str:
    return f"{amount + 0:,.15g}"


def as_text(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return "; ".join(value)
    return value if isinstance(value, str) else figure(value)


def as_number(text: str) -> float | None:
    number = float(text.replace(",", "")) if _NUMBER.fullmatch(text.strip()) else None
    return number if number is not None and abs(number) <= MAX_AMOUNT else None


def as_flag(text: str) -> bool | None:
    return _FLAGS.get(text.strip().lower())


def is_a_failure(state: str) -> bool:
    return bool(_A_FAILURE.search(state))


def time_of_day(scenario: Scenario, hours: float) -> str:
    days, minutes = divmod(round((scenario.start_hour + hours) * 60), 24 * 60)
    return f"Day {days + 1:,}, {minutes // 60:02}:{minutes % 60:02}"


def duration(hours: float) -> str:
    days, minutes = divmod(round(hours * 60), 24 * 60)
    units = {"day": days, "hour": minutes // 60, "minute": minutes % 60}
    said = [counted(number, unit) for unit, number in units.items() if number]
    return " and ".join(said[:2]) or "0 minutes"


def of_change(scenario: Scenario | None, change: Change) -> str:
    if change.part == TIME and not change.to:
        return f"{duration(change.by)} passing"
    if change.part == HERE:
        return f"going to {change.item or change.to}"
    what = ", ".join(filter(None, (_name(scenario, change.part), change.item, change.field)))
    if change.to:
        return f"{what}: {'no longer ' * (change.by < 0)}{change.to}"
    return f"{what}: {'+' * (change.by > 0)}{figure(change.by)}" if change.by else what


def of_condition(scenario: Scenario, condition: Condition) -> str:
    bounds = {"at least": condition.at_least, "at most": condition.at_most}
    within = " and ".join(f"{word} {figure(n)}" for word, n in bounds.items() if n is not None)
    what = ", ".join(filter(None, (_name(scenario, condition.part), condition.item)))
    return f"{what}: {within} {condition.state}".replace("  ", " ").strip()


def _name(scenario: Scenario | None, part_id: str) -> str:
    part = scenario.part(part_id) if scenario else None
    return part.name if part else part_id.capitalize()
