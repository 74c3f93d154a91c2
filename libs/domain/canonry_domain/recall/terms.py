"""The words that keyword search compares."""

import unicodedata
from functools import lru_cache

import regex
from Stemmer import Stemmer

# Scripts that put no space between words, or (Korean) attach particles to them.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー]"
_WORD = regex.compile(rf"({UNSPACED}+)|[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}]+", regex.VERSION1)

_STOP_WORDS = """
a about after again all also am an and any are as at be because been before being both but by can
could d did didn do does doesn doing don for from had has have having he her here hers him his how
i if in into is isn it its just ll m me more my myself no nor not now of off on once only or other
our ours out over re s same she should so some such t than that the their them then there these
they this those through to too up us ve very was wasn we were what when where which while who whom
why will with would you your yours yourself
"""
_IGNORED = frozenset(_STOP_WORDS.split())


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    return [_stem(word) for word in _words(text) if word not in _IGNORED]


@lru_cache(maxsize=10_000)
def normal(text: str) -> str:
    """The same for phrases that differ only in case, punctuation, articles and word endings."""
    return " ".join(_stem(word) for word in _words(text) if word not in ("a", "an", "the"))


def has_phrase(text: str, phrase: str) -> bool:
    """Its words in a row, whatever their case, articles and endings."""
    return bool(wanted := normal(phrase)) and f" {wanted} " in f" {normal(text)} "


def _words(text: str) -> list[str]:
    words: list[str] = []
    for found in _WORD.finditer(unicodedata.normalize("NFKC", text).casefold()):
        if run := found[1]:
            words += [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
        else:
            words.append(found[0])
    return words


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer is not safe to share between threads, and is cheap beside the cache.
    stem: str = Stemmer("english", 0).stemWord(word)
    return stem
