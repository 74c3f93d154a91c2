"""Whom a fact is about, and whether its sentence agrees. The pronoun rules are English."""

import re
from collections.abc import Mapping

from msgspec import Struct

from canonry_domain.quotes import mentions
from canonry_domain.recall.terms import terms

_FIRST_PERSON = re.compile(r"\b(i|me|my|mine|myself|we|us|our|ours)\b", re.IGNORECASE)
_SECOND_PERSON = re.compile(r"\b(you|your|yours|yourself|thou|thee|thy)\b", re.IGNORECASE)
_THIRD_PERSON = re.compile(r"\b(he|him|his|she|her|hers|they|them|their|it|its)\b", re.IGNORECASE)
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+")


class Subject(Struct, frozen=True):
    id: str | None
    name: str


def resolve(name: str, speaker_id: str, people: Mapping[str, str], text: str) -> Subject | None:
    """One of `people` (ids to names), or else someone or something that `text` names."""
    others = [person for person in people if person != speaker_id]
    if _FIRST_PERSON.fullmatch(name):
        matches = [person for person in people if person == speaker_id]
    elif _SECOND_PERSON.fullmatch(name):
        matches = others
    elif not terms(name) and not any(mentions(full, name) for full in people.values()):
        return None
    else:
        matches = [person for person, full in people.items() if _is_short_for(name, full)]
        exact = [person for person in matches if mentions(name, people[person])]
        matches = exact or matches
        if not matches and set(terms(name)) <= set(terms(" ".join([text, *people.values()]))):
            return Subject(None, name)
    return Subject(matches[0], people[matches[0]]) if len(matches) == 1 else None


def named_in(text: str, subject: Subject) -> bool:
    """Whether `text` has the subject's name, or a telling word of it."""
    return mentions(text, subject.name) or not set(terms(subject.name)).isdisjoint(terms(text))


def agrees(subject: Subject, speaker_id: str, sentence: str, value: str) -> bool:
    """False when the sentence's "I", "you" or names show that it is about someone else."""
    if named_in(sentence, subject):
        return True
    first, second = _FIRST_PERSON.search(sentence), _SECOND_PERSON.search(sentence)
    third = _THIRD_PERSON.search(sentence)
    if subject.id is None:
        return bool(third)
    if first if subject.id == speaker_id else second:
        return True
    if first or second:
        return False
    if subject.id != speaker_id:
        return False
    # Characters narrate themselves as "she"; but "Jack hates football" is not about its speaker.
    names = {term for word in _CAPITALISED.findall(sentence) for term in terms(word)}
    return bool(third) or names <= set(terms(value))


def _is_short_for(name: str, full: str) -> bool:
    return mentions(full, name)
