"""Whom a proposal is about, and whether its sentence agrees."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from canonry_domain.extraction.briefing import Briefing, Person
from canonry_domain.extraction.english import FIRST_PERSON, SECOND_PERSON, THIRD_PERSON, any_of
from canonry_domain.extraction.passage import Clause, Line, Sentence
from canonry_domain.quotes import mentions
from canonry_domain.recall.terms import normal, terms
from canonry_domain.text import one_line

# "I think that Jack lies" is about Jack.
_FRAME = any_of(
    "(?:i|you|we|they) (?:think|know|knew|heard?|believe|suspect|reckon|guess|swear|say|said|bet)"
    "(?: that)?(?= +(?-i:[A-Z])| (?:the|my|your|his|her|he|she|they|you)\\b)"
)
_POSSESSED = re.compile(r"\b(?:my|our|your|thy|yer) ((?:\w++ ?){1,3})", re.IGNORECASE)
_NAME = re.compile(r"\b[A-Z][a-z]++")
_VERB_FIRST = re.compile(r"\W*+(?:[a-z]|\w{2,20}(?:ed|ing)\b|Born\b|Been\b|Name['’]s\b|Am\b)")
_THING_FIRST = re.compile(r"\W*+(?:(?:and|but|so) )?(?:the|an?|this|that|there)\b", re.IGNORECASE)


class Subject(Struct, frozen=True):
    id: str | None
    name: str
    aliases: tuple[str, ...] = ()

    @property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(" ".join((self.name, *self.aliases))))

    def named_in(self, text: str) -> bool:
        return not self.terms.isdisjoint(terms(text)) or mentions(text, self.name)


def people_called(name: str, people: Sequence[Person]) -> list[Person]:
    """Those whose name or alias this is, or else those of whose name it is a part."""
    called = [(person, each) for person in people for each in (person.name, *person.aliases)]
    exact = [person for person, each in called if normal(each) == normal(name)]
    partly = [person for person, each in called if terms(name) and mentions(each, name)]
    return list(dict.fromkeys(exact or partly))


def resolve(name: str, line: Line, briefing: Briefing) -> Subject | None:
    """A person, a subject that is already known, or something that the message itself names."""
    name, speaker_id = one_line(name), line.said.speaker_id
    if FIRST_PERSON.fullmatch(name):
        people = [each for each in briefing.people if each.id == speaker_id]
    elif SECOND_PERSON.fullmatch(name):
        people = [each for each in briefing.people if each.present and each.id != speaker_id]
    elif not (people := people_called(name, briefing.people)):
        return _other(name, line, briefing)
    return Subject(people[0].id, people[0].name, people[0].aliases) if len(people) == 1 else None


def _other(name: str, line: Line, briefing: Briefing) -> Subject | None:
    wanted = frozenset(terms(name))
    known = {normal(each.subject): each.subject for each in briefing.known if not each.subject_id}
    if normal(name) in known:
        return Subject(None, known[normal(name)])
    # "Jack" is short for "Jack Marlow", but not for "Jack's boat".
    longer = [
        full
        for full in known.values()
        if wanted and mentions(full, name) and all(word.istitle() for word in full.split())
    ]
    if len(longer) == 1:
        return Subject(None, longer[0])
    names = {term for person in briefing.people for term in terms(person.name)}
    return Subject(None, name) if wanted and wanted - names <= line.terms else None


def agrees(
    subject: Subject, sentence: Sentence, clause: Clause, told: str, briefing: Briefing
) -> bool:
    """Whether `clause` is about `subject`, given what the model `told` of it."""
    if not sentence.line.english:
        return True
    speaks = subject.id == sentence.line.said.speaker_id
    for text in _leading_to(clause, sentence, briefing):
        if subject.named_in(text):
            return True
        first, second = FIRST_PERSON.search(text), SECOND_PERSON.search(text)
        if own := first if speaks else second if subject.id else None:
            # "My sister lives in Harrow" does not say where the speaker lives.
            owned = _POSSESSED.match(text, own.start())
            return not owned or not set(terms(owned[1])[:2]).isdisjoint(terms(told))
        if THIRD_PERSON.search(text):
            return _is_antecedent(subject, sentence)
        if first or second:
            return False
    return speaks and bool(_VERB_FIRST.match(clause.text)) and not _THING_FIRST.match(clause.text)


def _leading_to(clause: Clause, sentence: Sentence, briefing: Briefing) -> Iterator[str]:
    """The clause, then those before it, whose subject it may share. An address is passed over."""
    before = [each for each in sentence.clauses if each.start <= clause.start]
    pronouns = FIRST_PERSON.search(sentence.text) or SECOND_PERSON.search(sentence.text)
    for each in reversed(before):
        if not (pronouns and people_called(each.text, briefing.people)):
            yield _FRAME.sub("", each.text)


def _is_antecedent(subject: Subject, sentence: Sentence) -> bool:
    """Whether "he" or "she" can be the subject: one just named, or a speaker who narrates."""
    line = sentence.line
    earlier = (
        sentence.previous or (line.previous.sentences[-1:] or [None])[0]
        if line.previous
        else sentence.previous
    )
    if subject.named_in(sentence.text) or (earlier and subject.named_in(earlier.text)):
        return True
    if subject.id != line.said.speaker_id:
        return subject.id is None and subject.terms <= line.terms
    return not (
        sentence.previous
        and FIRST_PERSON.search(sentence.previous.text)
        and _NAME.search(sentence.previous.text)
    )
