"""The numbers that English text gives, in digits or in words."""

import re
from itertools import combinations

from canonry_domain.recall.terms import terms

_SMALL = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = (
    {word: number for number, word in enumerate(_SMALL.split())}
    | {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
    | dict.fromkeys(("both", "pair", "couple", "brace", "twice"), 2)
)
_SCALES = {"dozen": 12, "score": 20, "hundred": 100, "thousand": 1_000, "million": 1_000_000}
_TOKEN = re.compile(r"\d{1,3}(?:,\d{3}){1,4}|\d{1,13}(?:\.\d{1,6})?|[^\W\d]+|[.,;:!?]")
MOST_MULTIPLIED = 12


def amounts_in(text: str) -> set[float]:
    """Each number, and each product of two, as in "three bolts at ten coins"."""
    numbers: list[float] = []
    total = group = 0.0
    for token in [*_TOKEN.findall(text.lower()), "."]:
        if token in _SCALES:
            group = (group or 1) * _SCALES[token]
            total, group = (total + group, 0) if _SCALES[token] > 100 else (total, group)
        elif token in _WORDS and _can_follow(group, _WORDS[token]):
            group += _WORDS[token]
        elif token != "and" or not (total or group >= 100):
            numbers += [total + group] * bool(total + group)
            total, group = (
                0,
                float(token.replace(",", "")) if token[0].isdigit() else _WORDS.get(token, 0),
            )
    products = (one * other for one, other in combinations(numbers[:MOST_MULTIPLIED], 2))
    return {round(each, 6) for each in (*numbers, *products)}


def is_counted(thing: str, text: str) -> bool:
    """As in "five coins", "five gold coins" and "five sacks of salt"."""
    tokens, names = _TOKEN.findall(text.lower()), set(terms(thing))
    for at in (at for at, token in enumerate(tokens) if not names.isdisjoint(terms(token))):
        before = tokens[: at - 1] if at and tokens[at - 1] == "of" else tokens[:at]
        if amounts_in(" ".join(before[-2:] if terms(" ".join(before[-1:])) else before[-1:])):
            return True
    return False


def _can_follow(group: float, number: int) -> bool:
    """ "Twenty-five" is one number, and "two five-pound notes" has two."""
    return group % 100 == 0 or (group % 10 == 0 and group % 100 >= 20 and number < 10)
