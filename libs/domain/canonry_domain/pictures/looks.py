"""Finding, in English prose about someone, what a painter could use."""

import re
from collections.abc import Iterable

from canonry_domain.extraction.english import any_of
from canonry_domain.text import one_line

_SEEN = any_of(
    r"\w*haired|hair|\w*eyed|eyes?|skin(?:ned)?|complexion|face|beard(?:ed)?|moustache|mustache"
    r"|freckle[sd]|scar(?:s|red)?|tattoo(?:s|ed)?|tall|slender|slim|stocky|stout|plump|muscular"
    r"|wiry|lanky|petite|gaunt|bald|blonde?|brunette|redhead|braids?|curls|ponytail|horns?|wings"
    r"|tail|fur|scales|fangs|ears|nose|lips|cheeks|jaw|shoulder(?:s|ed)|wrinkle[sd]|years?[ -]old"
    r"|woman|man|girl|boy|elf|dwarf|orc|android|robot|appearance|looks(?=:)"
)
_UNSEEN = any_of(r"secret(?:s|ly)?|hidden|hides?|conceal(?:s|ed)?|(?:nobody|no one) knows")
_WEARS = re.compile(
    r"(?:,|\band\b)? ?\b(?:(?:always|often|usually) )?"
    r"(?:wears|wearing|dressed in|clad in|(?:clothes|clothing|outfit) ?[:=])",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s|\n")
_SPEECH = re.compile(r'"[^"\n]{0,2000}"|“[^”\n]{0,2000}”')
_MARKUP = re.compile(r"[*_`#\[\]]")


def looks_in(texts: Iterable[str], name: str) -> tuple[list[str], list[str]]:
    """The sentences about a body, and apart from them the clothes, which play may change."""
    looks, clothes = list[str](), list[str]()
    subject = re.compile(rf"\A(?:{re.escape(name)}|s?he|they) (?:is|are|has|have) ", re.IGNORECASE)
    for sentence in (each for text in texts for each in _SENTENCE_END.split(text)):
        if _UNSEEN.search(sentence):
            continue
        body, *worn = (_plain(part) for part in _WEARS.split(sentence, maxsplit=1))
        looks += [subject.sub("", body)] if _SEEN.search(body) else []
        clothes += filter(None, worn)
    return list(dict.fromkeys(looks)), clothes


def action_in(message: str) -> str:
    """Without its speech, which a picture model would letter into the picture."""
    return _plain(_SPEECH.sub("", message))


def _plain(text: str) -> str:
    return one_line(_MARKUP.sub("", text)).strip(" .,;:-")
