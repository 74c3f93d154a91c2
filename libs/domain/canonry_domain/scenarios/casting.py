"""Fitting a scenario to the people who will play it."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from canonry_domain.characters.card import Card
from canonry_domain.characters.macros import fill_names
from canonry_domain.limits import Limits
from canonry_domain.lore.book import Book, Entry
from canonry_domain.scenarios import shapes
from canonry_domain.scenarios.checks import flaws_of
from canonry_domain.scenarios.flaws import Flaw, refuse, spell
from canonry_domain.scenarios.scenario import FIELDS, PEOPLE, Scenario, ScenarioPerson
from canonry_domain.stories.story import Participant, bare_name
from canonry_domain.text import one_line
from canonry_domain.world.people import card_of


def player_of(person: ScenarioPerson, cast: Sequence[Participant]) -> Participant | None:
    """The character who goes by this person's name, and so takes their part."""
    wanted = bare_name(person.name)
    return next((m for m in cast if wanted in map(bare_name, (m.name, *m.aliases))), None)


def card_for(person: ScenarioPerson) -> Card:
    """Its macros stay, since the next story may have another player."""
    return card_of(one_line(person.name), {f: getattr(person, f) for f in FIELDS[PEOPLE]})


def book_for(scenario: Scenario) -> Book:
    entries = (
        Entry(name=each.name, keys=each.keys, constant=not each.keys, content=each.text)
        for each in scenario.lore
    )
    return Book(name=scenario.title, entries=tuple(entries))


def with_names(scenario: Scenario, user: str, char: str, limits: Limits) -> Scenario:
    """In what is said of one of its people, {{char}} is that person, as on a card."""

    def filler(name: str) -> Callable[[str], str]:
        return lambda text: fill_names(text, limits, char=name, user=user)

    document = msgspec.to_builtins(scenario)
    document[PEOPLE] = [_filled(p, filler(filler(char)(p["name"]))) for p in document[PEOPLE]]
    filled = shapes.read(_filled(document, filler(char)), Scenario)
    flaws = [filled] if isinstance(filled, Flaw) else flaws_of(filled)
    refuse(flaws, lambda path: f"The scenario's {spell(path)}, with the names filled in")
    assert isinstance(filled, Scenario)
    return filled


def _filled(value: Any, fill: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {fill(key): _filled(each, fill) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_filled(each, fill) for each in value]
    return fill(value) if isinstance(value, str) else value
