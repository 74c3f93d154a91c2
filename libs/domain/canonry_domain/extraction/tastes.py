"""The gate's rules for a preference: it is the player's own, and says nothing of who they are."""

import re

from canonry_domain.extraction import english
from canonry_domain.extraction.briefing import Briefing
from canonry_domain.extraction.english import any_of
from canonry_domain.extraction.findings import Taste
from canonry_domain.extraction.passage import Passage, Place
from canonry_domain.extraction.proposal import ProposedPreference, Refusal, complete
from canonry_domain.extraction.wording import own_terms
from canonry_domain.preferences.events import PreferenceKind
from canonry_domain.recall.terms import terms
from canonry_domain.text import one_line

_WISHES = (
    r"lik\w*+|lov\w*+|enjoy\w*+|prefer\w*+|want\w*+|wish\w*+|rather|more|less|fewer|please"
    r"|favou?r\w*+|dislik\w*+|hat(?:e|es|ed)|avoid\w*+|no|never"
    r"|without|don['’]?t|do not|tired|bor(?:ed|es|ing)|enough|fun"
)
_BIDDINGS = "keep|let|skip|stop"
_WISH_WORD = any_of(rf"{_WISHES}|(?:{_BIDDINGS})(?:s|p?ed|[pt]?ing)?")
# "Keep it short" is a wish. "I keep bees" and "the cart stops" are the story.
_WISH = any_of(rf"{_WISHES}|(?<!\bI )(?<!\bthey )(?:{_BIDDINGS})")
_FILLER = frozenset(terms("player story scene reply content"))
_LABEL = re.compile(
    r"^(?:the player |\w++ )?(?:is|are|am|was|seems?|appears?|identif\w++|suffers?|has|have"
    r"|may be|might be|must be|probably|likely)\b"
    r"|\b(?:as an?|being an?|because (?:they|he|she)(?: is| are| has| have|['’]re|['’]s))\b",
    re.IGNORECASE,
)
_PRIVATE = any_of(
    r"sex\w*+|erotic\w*+|kink\w*+|fetish\w*+|nud\w++|intima\w++|roman(?:ce|tic)\w*+|kiss\w*+"
    r"|gay|lesbian|queer|trans|gender\w*+|religio\w++|faith|politic\w++|racial|ethnic\w*+"
    r"|trauma\w*+|abus\w++|suicid\w++|self-harm|depress\w++|anxiety|illness\w*+|disab\w++"
    r"|addict\w*+|therap\w++|pregnan\w++|grief"
)
_LIMIT = any_of(r"limit|never|trigger\w*+|uncomfortable|off the table|fade to black")


def judge_preference(
    proposal: ProposedPreference, passage: Passage, briefing: Briefing
) -> list[Taste] | Refusal:
    if not complete(proposal.text):
        return "incomplete"
    text = one_line(proposal.text)
    if _LABEL.search(text):
        return "identity_label"
    return passage.check(
        proposal.quote, text, lambda at: _check(text, proposal.kind, at, briefing), asides=True
    )


def _check(text: str, kind: PreferenceKind, place: Place, briefing: Briefing) -> Taste | Refusal:
    line, sentence = place.line, place.sentence
    if not any(each.is_player and each.id == line.said.speaker_id for each in briefing.people):
        return "wrong_subject"
    if line.english and not _WISH.search(sentence.text):
        return "wrong_kind"
    wanted = own_terms(_WISH_WORD.sub("", text), briefing) - _FILLER
    if not wanted or 2 * len(wanted & sentence.terms) < len(wanted):
        return "not_in_quote"
    if line.english and english.is_against(text) != english.is_against(
        sentence.clause_with(wanted).text
    ):
        return "negation_differs"
    # A model may ask for more care than code would, and never for less.
    if _LIMIT.search(sentence.text):
        kind = "limit"
    elif kind == "ordinary" and _PRIVATE.search(f"{text} {sentence.text}"):
        kind = "private"
    aside = sentence in line.asides
    return Taste(message_id=place.message_id, quote=place.quote, kind=kind, text=text, aside=aside)
