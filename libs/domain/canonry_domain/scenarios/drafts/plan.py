"""Which sections are drafted, and which go into one call."""

from collections.abc import Callable
from typing import Any, get_type_hints

from canonry_domain.problems import Invalid
from canonry_domain.scenarios.drafts import parts, plot, setting
from canonry_domain.scenarios.drafts.section import Section, namesake
from canonry_domain.scenarios.flaws import choose
from canonry_domain.scenarios.scenario import (
    ENDINGS,
    FACTIONS,
    PEOPLE,
    PLACES,
    SECRETS,
    VALUES,
    Scenario,
    ScenarioType,
)
from canonry_domain.text import one_line

PARTS_A_CALL = 4
_LISTS = {
    PLACES: setting.places,
    PEOPLE: setting.people,
    FACTIONS: setting.factions,
    setting.LORE: setting.lore,
    VALUES: setting.values,
}
_TYPES = get_type_hints(Scenario)
SECTIONS = tuple(field for field in _TYPES if field != "type")


def first_draft(scenario: Scenario) -> list[list[str]]:
    """The secret comes late, so that nothing public is written by one who knows it."""
    has_factions = any(getattr(part, "per", "") == "faction" for part in scenario.parts)
    return [
        ["title", "premise", "role"],
        [PLACES, "start_place", *[FACTIONS] * has_factions],
        [PEOPLE, "opening"],
        *_in_calls([part.id for part in scenario.parts if parts.is_particular(part)]),
        [SECRETS],
        [ENDINGS],
    ]


def redraft(scenario: Scenario, key: str) -> list[list[str]]:
    ids = [part.id for part in scenario.parts]
    if key not in (*SECTIONS, *ids) or (key == "parts" and not ids):
        advice = choose(key, [*ids, *(each for each in SECTIONS if each != "parts")])
        raise Invalid("no_such_section", f"`section` names nothing to redraft. {advice}")
    return _in_calls(ids) if key == "parts" else [[key]]


def section(
    scenario: Scenario, key: str, kind: ScenarioType | None, new_id: Callable[[], str]
) -> Section:
    if part := scenario.part(key):
        return parts.of_a_part(scenario, part)
    if key in _LISTS:
        return _LISTS[key](scenario)
    if key == SECRETS:
        return plot.secrets(scenario, new_id)
    if key == ENDINGS:
        return plot.endings(scenario, kind.endings if kind else ())

    def write(answer: Any) -> Any:
        if key == "start_place":
            place = namesake(answer, scenario.places) or next(iter(scenario.places), None)
            return place.name if place else ""
        if isinstance(answer, str):
            return one_line(answer) if key == "title" else answer.strip()
        return answer

    return Section(key, key, _TYPES[key], (key,), write)


def _in_calls(ids: list[str]) -> list[list[str]]:
    return [ids[at : at + PARTS_A_CALL] for at in range(0, len(ids), PARTS_A_CALL)]
