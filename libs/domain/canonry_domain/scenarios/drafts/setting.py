"""Drafting places, people, factions, lore and values."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from canonry_domain.scenarios.drafts.section import (
    Section,
    as_name,
    list_of,
    merged,
    namesake,
    spoken_of,
)
from canonry_domain.scenarios.scenario import (
    FACTIONS,
    PEOPLE,
    PLACES,
    VALUES,
    Scenario,
    ScenarioFaction,
    ScenarioLore,
    ScenarioPerson,
    ScenarioPlace,
    ScenarioValue,
)
from canonry_domain.world.words import as_flag, as_number

LORE = "lore"


class Place(Struct):
    name: str = ""
    description: str = ""
    leads_to: list[str] = []
    hazard: str = ""


class Person(Struct):
    name: str = ""
    profile: str = ""
    voice: str = ""
    goals: str = ""
    looks: str = ""


class Faction(Struct):
    name: str = ""
    description: str = ""
    goals: str = ""


class Entry(Struct):
    name: str = ""
    text: str = ""


def places(scenario: Scenario) -> Section:
    kept = _kept(scenario, PLACES)

    def write(answer: list[Place]) -> list[ScenarioPlace]:
        drafted = (
            replace(
                namesake(each.name, scenario.places) or ScenarioPlace(name=as_name(each.name)),
                description=each.description,
                connections=tuple(each.leads_to),
                hazards=tuple(filter(None, [as_name(each.hazard)[:200]])),
            )
            for each in answer
        )
        return _joined(merged(scenario.places, drafted, kept))

    return Section(PLACES, PLACES, list_of(Place, 4, 6), (PLACES,), write, {"kept": kept})


def people(scenario: Scenario) -> Section:
    kept = _kept(scenario, PEOPLE)

    def write(answer: list[Person]) -> list[ScenarioPerson]:
        """All are in the cast, since only a character can be told a secret."""
        drafted = []
        for each in (each for each in answer if "{{" not in each.name):
            person = namesake(each.name, scenario.people)
            person = person or ScenarioPerson(name=as_name(each.name), cast="away")
            drafted.append(replace(person, **asdict(each) | {"name": person.name}))
        listed = merged(scenario.people, drafted, kept)
        if listed and all(each.cast != "present" for each in listed):
            listed[0] = replace(listed[0], cast="present")
        return listed

    return Section(PEOPLE, PEOPLE, list_of(Person, 2, 4), (PEOPLE,), write, {"kept": kept})


def factions(scenario: Scenario) -> Section:
    kept = _kept(scenario, FACTIONS)

    def write(answer: list[Faction]) -> list[ScenarioFaction]:
        drafted = (
            ScenarioFaction(**asdict(each) | {"name": as_name(each.name)}) for each in answer
        )
        return merged(scenario.factions, drafted, kept)

    return Section(FACTIONS, FACTIONS, list_of(Faction, 2, 4), (FACTIONS,), write, {"kept": kept})


def lore(_: Scenario) -> Section:
    def write(answer: list[Entry]) -> list[ScenarioLore]:
        named = ((as_name(each.name), each.text) for each in answer)
        return merged((), (ScenarioLore(name=n, keys=(n,), text=text) for n, text in named), ())

    return Section(LORE, LORE, list_of(Entry, 2, 5), (LORE,), write)


def values(scenario: Scenario) -> Section:
    kept = _kept(scenario, VALUES)

    def write(answer: list[Entry]) -> list[ScenarioValue]:
        drafted = []
        for each in answer:
            typed = as_flag(each.text), as_number(each.text), each.text
            start = next(value for value in typed if value is not None)
            old = namesake(each.name, scenario.values)
            drafted.append(
                replace(old, start=start)
                if old
                else ScenarioValue(name=as_name(each.name), start=start)
            )
        return merged(scenario.values, drafted, kept)

    return Section(VALUES, VALUES, list_of(Entry, 1, 4), (VALUES,), write, {"kept": kept})


def _kept(scenario: Scenario, field: str) -> list[str]:
    return spoken_of(scenario, (field,), (each.name for each in getattr(scenario, field)))


def _joined(listed: list[ScenarioPlace]) -> list[ScenarioPlace]:
    """Every way leads to a place, and each place has a way to one before it, so none is cut off."""
    joined: list[ScenarioPlace] = []
    for place in listed:
        found = (namesake(way, listed) for way in place.connections)
        ways = [each.name for each in found if each and each.name != place.name]
        if joined and not any(e.name in ways or place.name in e.connections for e in joined):
            ways.append(joined[-1].name)
        joined.append(replace(place, connections=tuple(dict.fromkeys(ways))))
    return joined
