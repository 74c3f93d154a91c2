import re

_MACRO = re.compile(r"\{\{\s*(char|user|original)\s*\}\}|<(bot|char|user)>", re.IGNORECASE)


def expand(text: str, *, char: str, user: str, original: str = "") -> str:
    """Fill in a card's macros. It is one pass, so what is filled in is never expanded again."""
    values = {"char": char, "bot": char, "user": user, "original": original}
    return _MACRO.sub(lambda found: values.get((found[1] or found[2]).lower(), found[0]), text)
