"""The gate's rules for a hint that someone came or went."""

from canonry_domain.extraction import english
from canonry_domain.extraction.briefing import Briefing, Person
from canonry_domain.extraction.findings import PresenceHint
from canonry_domain.extraction.passage import Passage, Place
from canonry_domain.extraction.proposal import ProposedMove, Refusal, complete
from canonry_domain.extraction.subjects import Subject, people_called

_ARRIVES = english.any_of(
    r"arriv\w*+|enter\w*+|comes?|came|return\w*+|join\w*+|appear\w*+|in|into|inside|back|here"
)
_LEAVES = english.any_of(
    r"leav\w*+|left|go|goes|went|gone|exit\w*+|depart\w*+|vanish\w*+|disappear\w*+|flees?|fled"
    "|out|outside|off|away|upstairs|downstairs|goodbye|farewell"
)


def judge_move(
    proposal: ProposedMove, passage: Passage, briefing: Briefing
) -> list[PresenceHint] | Refusal:
    if not complete(proposal.who):
        return "incomplete"
    people = people_called(proposal.who, briefing.people)
    if len(people) != 1 or people[0].is_player:
        return "unknown_subject"
    if people[0].present == proposal.present:
        return "no_change"
    return passage.check(proposal.quote, proposal.who, lambda at: _check(people[0], at))


def _check(person: Person, place: Place) -> PresenceHint | Refusal:
    sentence = place.sentence
    if refusal := sentence.unreal(sentence.text):
        return refusal
    named = Subject(person.id, person.name, person.aliases).named_in(sentence.text)
    pronoun = english.SECOND_PERSON.search(sentence.text) or english.THIRD_PERSON.search(
        sentence.text
    )
    if place.line.english and not (named or pronoun or person.id == place.line.said.speaker_id):
        return "wrong_subject"
    if place.line.english and not (_LEAVES if person.present else _ARRIVES).search(sentence.text):
        return "wrong_kind"
    return PresenceHint(
        message_id=place.message_id,
        quote=place.quote,
        character_id=person.id,
        present=not person.present,
    )
