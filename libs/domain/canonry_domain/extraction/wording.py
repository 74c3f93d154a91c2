"""The sentence that is stored with a finding. It may say nothing that its message does not."""

from canonry_domain.extraction.briefing import Briefing
from canonry_domain.extraction.passage import Place
from canonry_domain.memory.claim import Claim
from canonry_domain.recall.terms import terms
from canonry_domain.text import one_line

# Words that any retelling may need, and that give nothing away.
_RETELLING = frozenset(
    terms("says said told asks claims believes thinks promises longer never cannot")
)
# Words that may stand for one another.
_ALIKE = [
    frozenset(terms(words))
    for words in (
        "lives moved home resides",
        "fears afraid scared terrified",
        "likes loves enjoys adores",
        "dislikes hates despises",
        "named called",
        "owes repay debt",
    )
]
_SPEECH_MARKS = '"“”„«»「」『』'
_PHRASES = {
    "age": ("is", "is not"),
    "birthday": ("has a birthday on", "does not have a birthday on"),
    "birthplace": ("was born in", "was not born in"),
    "home": ("lives in", "does not live in"),
    "occupation": ("works as", "does not work as"),
    "species": ("is", "is not"),
    "partner": ("is the partner of", "is not the partner of"),
    "likes": ("likes", "does not like"),
    "dislikes": ("dislikes", "does not dislike"),
    "fears": ("fears", "does not fear"),
    "owns": ("has", "does not have"),
}


def own_terms(text: str, briefing: Briefing) -> frozenset[str]:
    """The terms of a retelling, less its small change and the names of those who were there."""
    names = " ".join(person.name for person in briefing.people if person.present)
    return frozenset(terms(text)) - _RETELLING - set(terms(names))


def borne_out(text: str, place: Place, briefing: Briefing, subject: str = "") -> bool:
    said = place.line.terms - place.line.said.withdrawn
    said = said.union(*(alike for alike in _ALIKE if alike & place.sentence.terms))
    return own_terms(text, briefing) - set(terms(subject)) <= said


def compose(claim: Claim, place: Place) -> str:
    if phrases := _PHRASES.get(claim.attribute):
        return f"{claim.subject} {phrases[claim.denied]} {claim.value}."
    # A value with no attribute is no sentence, and the speaker's own is safer than a guess.
    return quoted(place, about=claim.subject)


def quoted(place: Place, about: str = "") -> str:
    speaker = place.line.said.speaker
    of = f", of {about}" if about not in ("", speaker) else ""
    return f"{speaker}{of}: “{_unquoted(one_line(place.sentence.text))}”"


def _unquoted(sentence: str) -> str:
    """A sentence that opens or closes a speech comes with its marks, which would be doubled."""
    inner = sentence.strip(_SPEECH_MARKS)
    return inner if set(inner).isdisjoint(_SPEECH_MARKS) else sentence
