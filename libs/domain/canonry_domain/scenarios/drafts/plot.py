"""Drafting secrets and endings. A model names a place or picks a number, and gets a condition."""

from collections.abc import Callable, Iterator
from itertools import cycle, product

from msgspec import Struct
from msgspec.structs import replace

from canonry_domain.quotes import mentions
from canonry_domain.recall.terms import terms
from canonry_domain.scenarios.drafts.section import Section, as_name, list_of, merged, namesake
from canonry_domain.scenarios.flaws import key_of
from canonry_domain.scenarios.parts import Board, Condition, Ladder
from canonry_domain.scenarios.references import references
from canonry_domain.scenarios.scenario import (
    CLUES,
    ENDINGS,
    HERE,
    SECRETS,
    TIME,
    Clue,
    Ending,
    Scenario,
    Secret,
)
from canonry_domain.world.words import of_condition

UNNAMED = "The truth"
GUESSES = 2
# Where there is no map, clues come with time.
HOURS_A_CLUE = 2
MOST_MILESTONES = 30


class Lead(Struct):
    text: str = ""
    place: str = ""
    misleading: bool = False


class Truth(Struct):
    question: str = ""
    truth: str = ""
    answer: str = ""
    wrong_answers: list[str] = []
    known_by: list[str] = []
    clues: list[Lead] = []


class Outcome(Struct):
    name: str = ""
    text: str = ""
    milestone: int = 0


def secrets(scenario: Scenario, new_id: Callable[[], str]) -> Section:
    about = [each for _, each in references(scenario) if each.part in (SECRETS, CLUES)]
    named = {key_of(each.item) for each in about if each.item}
    kept = [each.name for each in scenario.secrets if key_of(each.name) in named]
    can_fail = any(isinstance(each, Condition) and each.state == "failed" for each in about)

    def write(answer: list[Truth]) -> list[Secret]:
        drafted = (_secret(scenario, each, new_id(), can_fail=can_fail) for each in answer)
        return merged(scenario.secrets, drafted, kept)

    answer = list_of(Truth, 1, max(len(scenario.secrets), 1))
    return Section(SECRETS, SECRETS, answer, (SECRETS,), write, {"kept": kept})


def endings(scenario: Scenario, of_its_type: tuple[Ending, ...]) -> Section:
    """Those of its type stay, unless they are written anew under the same name."""
    milestones = list(_milestones(scenario))[:MOST_MILESTONES]
    named = [each.item for _, each in references(scenario) if each.part == ENDINGS]
    kept = [each.name for each in scenario.endings if each.name in named]
    kept += [e.name for e in scenario.endings if namesake(e.name, of_its_type)]

    def write(answer: list[Outcome]) -> list[Ending]:
        drafted = []
        for each in answer:
            if old := namesake(each.name, scenario.endings):
                drafted.append(replace(old, text=each.text))
            elif 1 <= each.milestone <= len(milestones):
                when = (milestones[each.milestone - 1],)
                drafted.append(Ending(name=as_name(each.name), text=each.text, when=when))
        return merged(scenario.endings, drafted, kept)

    told = {"milestones": [of_condition(scenario, each) for each in milestones]}
    return Section(ENDINGS, ENDINGS, list_of(Outcome, 1, 3), (ENDINGS,), write, told)


def _secret(scenario: Scenario, drafted: Truth, secret_id: str, *, can_fail: bool) -> Secret:
    """Nothing that is shown from the start may give it away: not its name, nor an order."""
    culprits = _people(scenario, [drafted.answer])
    answer = culprits[0] if len(culprits) == 1 else as_name(drafted.answer)
    wrong = [e.name for e in scenario.people] if culprits[:1] == [answer] else drafted.wrong_answers
    suspects = {key_of(each): each for each in (*map(as_name, wrong), answer) if each}
    accusable, name = bool(answer) and len(suspects) > 1, as_name(drafted.question)
    if not name or {*terms(name)} & {*terms(answer)}:
        name = UNNAMED
    old = namesake(name, scenario.secrets)
    return Secret(
        id=secret_id,
        name=name,
        text=drafted.truth.strip(),
        known_by=tuple(_people(scenario, drafted.known_by)),
        clues=tuple(_clues(scenario, drafted.clues)),
        answers=(answer,) if accusable else (),
        suspects=tuple(sorted(suspects.values(), key=str.casefold)) if accusable else (),
        # With as many guesses as suspects, nobody could fail.
        guesses=min(GUESSES, len(suspects) - 1) if accusable and can_fail else None,
        when=old.when if old else (),
    )


def _people(scenario: Scenario, names: list[str]) -> list[str]:
    """A model often gives half of a name."""
    return [
        person.name
        for person in scenario.people
        if any(mentions(person.name, each) or mentions(each, person.name) for each in names if each)
    ]


def _clues(scenario: Scenario, leads: list[Lead]) -> Iterator[Clue]:
    spare = cycle(scenario.places[::-1])
    for number, lead in enumerate((each for each in leads if each.text.strip()), 1):
        if place := namesake(lead.place, scenario.places) or next(spare, None):
            when = Condition(part=HERE, state=place.name)
        else:
            when = Condition(part=TIME, at_least=number * HOURS_A_CLUE)
        yield Clue(text=lead.text.strip(), when=(when,), red_herring=lead.misleading)


def _milestones(scenario: Scenario) -> Iterator[Condition]:
    """What can come about in play, and is not so at the start."""
    if scenario.secrets:  # By no name, so that they can be redrafted freely.
        yield Condition(part=SECRETS, state="revealed", at_least=len(scenario.secrets))
    for part in scenario.parts:
        if isinstance(part, Ladder):
            yield Condition(part=part.id, state=part.stages[-1].name)
        elif isinstance(part, Board):
            for item, state in product(part.items, part.states[1:]):
                if key_of(state) != key_of(item.state):
                    yield Condition(part=part.id, item=item.name, state=state)
