import re

from canonry_domain.limits import Limits
from canonry_domain.problems import TooLarge

_MACRO = re.compile(r"\{\{ *(char|user|original) *\}\}|<(bot|char|user)>", re.IGNORECASE | re.ASCII)


def expand(text: str, limits: Limits, *, char: str, user: str, original: str = "") -> str:
    """Fill in a card's macros. It is one pass, so what is filled in is never expanded again."""
    values = {"char": char, "bot": char, "user": user, "original": original}
    added = 0

    def fill(macro: re.Match[str]) -> str:
        nonlocal added
        value = values[(macro[1] or macro[2]).lower()]
        added += len(value)
        if added > limits.message_chars:
            raise TooLarge(
                "macros_too_long",
                "The card's macros fill in more characters than the limit of "
                f"{limits.name('message_chars')}. Use fewer, or shorter names.",
            )
        return value

    return _MACRO.sub(fill, text)
