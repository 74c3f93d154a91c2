"""Which attribute a claim gets. A single value displaces the last, so its words must show it."""

import re

from canonry_domain.extraction.english import any_of
from canonry_domain.memory.claim import SINGLE_VALUED
from canonry_domain.recall.terms import terms

OTHER = "other"
ATTRIBUTES = (*SINGLE_VALUED, "likes", "dislikes", "fears", "owns", OTHER)

_MONTH = "jan|feb|march|april|may|june|july|aug|sept|oct|nov|dec"
_NUMBER = r"\d{1,4}|\w{3,5}teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-\w{3,5})?"
_IS = r"(?:am|is|are|m|s|re|become|became)(?: now| not| no| no longer| still)?"
_TRADES = (
    r"\w{0,12}(?:smith|wright|keeper|maker|monger|ologist)|baker|bard|captain|clerk|cook|courier"
    "|detective|doctor|driver|engineer|farmer|fisherman|guard|healer|hunter|knight|lawyer|librarian"
    "|mechanic|medic|mercenary|merchant|midwife|miller|miner|nurse|pilot|priest|sailor|scholar"
    "|scribe|soldier|student|surgeon|tailor|teacher|waiter|waitress|weaver|writer"
)
_SPECIES = (
    "human|elf|dwarf|orc|goblin|halfling|gnome|troll|tiefling|vampire|werewolf|demon|angel|dragon"
    "|fairy|fae|ghost|android|robot|alien|mermaid|kitsune"
)

# Words that leave no doubt, whatever the model chose. The value follows them.
_LEADS = {
    "home": any_of(
        r"(?:lives?|living|resides?|dwells?|settled)(?: now| alone)? (?:in|at|on)"
        r"|(?:moved|relocated)(?: house| back)? to|home is(?: now)?(?: in)?"
    ),
    "birthday": any_of(
        rf"birthday(?:['’]s| is| falls)(?: on| in)?|born (?:on|in(?= (?:{_MONTH})))"
    ),
    "birthplace": any_of(rf"born(?: and raised)? (?:in|at)(?! \d| (?:{_MONTH}))|birthplace is"),
    "occupation": any_of(r"(?:works?|working) as|(?:job|trade|occupation|profession) is"),
    "partner": any_of(r"(?:married|engaged) to|(?:wife|husband|partner|girlfriend|boyfriend) is"),
}
# Words that bear out the model's choice.
_SIGNS = {
    "age": any_of(
        rf"(?:years|winters|summers) old|aged?|(?:{_IS}|turned) (?:{_NUMBER})(?! (?!now|today)\w)"
    ),
    "birthday": any_of("birthday"),
    "birthplace": any_of(f"(?:{_IS}|comes?|hails?) from"),
    "home": any_of("lives?|(?:my|your|his|her|our|their) home"),
    "occupation": any_of(rf"by trade|for a living|{_IS} (?:\w++[ '’]){{0,4}}(?:{_TRADES})"),
    "species": any_of(rf"{_IS} (?:\w++[ -]){{0,3}}(?:{_SPECIES})"),
    "partner": any_of("wife|husband|spouse|married|girlfriend|boyfriend|fianc[eé]e?|dating"),
    "likes": any_of("likes?|loves?|adores?|enjoys?|fond|favou?rite|prefers?"),
    "dislikes": any_of("dislikes?|hates?|loathes?|detests?|despises?|stand"),
    "fears": any_of("fears?|afraid|scared|terrif\\w++|frighten\\w*+|dreads?"),
    "owns": any_of("owns?|have|has|got|keeps?|bought|my|mine|belongs?"),
}
_PAST = any_of("used to|once|formerly|will|ll|wants? to|going to")
_PREPOSITION = re.compile(r"\A(?:in|at|on|to|from) ", re.IGNORECASE)


def settle(proposed: str, value: str, clause: str) -> tuple[str, str]:
    """The attribute that an English clause supports, and the value without the words for it."""
    if _PAST.search(clause):
        return OTHER, value
    for attribute, lead in _LEADS.items():
        found = lead.search(clause)
        bare = _PREPOSITION.sub("", lead.split(value)[-1].strip())
        if found and set(terms(clause[found.end() :])[:2]) & set(terms(bare)[:1]):
            return attribute, bare
    if proposed in _SIGNS and _SIGNS[proposed].search(clause):
        return proposed, _PREPOSITION.sub("", value) if proposed in SINGLE_VALUED else value
    return OTHER, value
