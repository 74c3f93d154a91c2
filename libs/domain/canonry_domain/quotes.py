"""Finding a model's quote in the message that it claims to come from."""

import unicodedata

import regex

from canonry_domain.recall.terms import UNSPACED

# A quote is matched word by word, so quotation marks, Markdown, case and spacing may all differ.
_WORD = regex.compile(rf"{UNSPACED}|[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}]+", regex.VERSION1)


def find_quote(quote: str, text: str) -> tuple[int, int] | None:
    """The span of `text` that has the words of `quote`, in order and with none between."""
    wanted = [_fold(word) for word in _WORD.findall(quote)]
    if not wanted:
        return None
    found = list(_WORD.finditer(text))
    words = [_fold(word[0]) for word in found]
    for start, word in enumerate(words):
        if word == wanted[0] and words[start : start + len(wanted)] == wanted:
            return found[start].start(), found[start + len(wanted) - 1].end()
    return None


def mentions(text: str, name: str) -> bool:
    return find_quote(name, text) is not None


def _fold(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()
