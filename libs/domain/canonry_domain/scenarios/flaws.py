"""What is wrong with a scenario, and where."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

from canonry_domain.problems import Invalid
from canonry_domain.recall.terms import normal
from canonry_domain.text import one_line
from canonry_domain.world.state import PAIRED

Path = tuple[str | int, ...]

FLAWS_TOLD = 5
NAMES_TOLD = 12
_PLAIN = re.compile(r"[\w-]+")


class Flaw(NamedTuple):
    path: Path
    text: str
    """What to do about it. It never quotes a secret."""


Flaws = Iterator[Flaw]


def spell(path: Path) -> str:
    """Such as `$.parts[2].start["ship's biscuit"]`, between backticks."""

    def step(each: str | int) -> str:
        if isinstance(each, int):
            return f"[{each}]"
        return f".{each:.100}" if _PLAIN.fullmatch(each) else f'["{one_line(each):.100}"]'

    return f"`${''.join(map(step, path))}`"


def refuse(
    flaws: Iterable[Flaw], where: Callable[[Path], str] = spell, code: str = "invalid_scenario"
) -> None:
    """Raises Invalid with the first few, if there are any."""
    if told := [f"{where(each.path)}: {each.text}" for each in islice(flaws, FLAWS_TOLD)]:
        raise Invalid(code, " ".join(told))


def key_of(name: str) -> str:
    """Two names with one key are one thing to a world."""
    return normal(name) or one_line(name)


def choose(given: str, names: Sequence[str]) -> str:
    """Advice for someone who named a thing that is not there."""
    if not names:
        return "Add it, or take this out."
    if near := get_close_matches(given[:200], names, n=1, cutoff=0.8):
        return f'Did you mean "{near[0]}"?'
    more = ", …" if len(names) > NAMES_TOLD else ""
    return f"Use one of: {', '.join(names[:NAMES_TOLD])}{more}."


def among(path: Path, given: str, names: Iterable[str], noun: str) -> Flaws:
    known = list(names)
    if not given:
        yield Flaw(path, f"it has to name a {noun}. {choose(given, known)}")
    elif key_of(given) not in map(key_of, known):
        yield Flaw(path, f'there is no {noun} "{given}". {choose(given, known)}')


def distinct(named: Iterable[tuple[Path, str]], *, of_items: bool = True) -> Flaws:
    """A world finds a thing by its name, whatever the case, articles and endings."""
    seen: dict[str, str] = {}
    for path, name in named:
        if not name.strip():
            yield Flaw(path, "it is blank. Write a name.")
        elif of_items and PAIRED in f" {one_line(name)} ":
            yield Flaw(path, f'"{PAIRED.strip()}" marks a pair of names. Write "and" instead.')
        elif not (of_items or normal(name)):
            yield Flaw(path, "it needs a word other than an article. Add one.")
        elif key_of(name) in seen:
            yield Flaw(path, f'it cannot be told from "{seen[key_of(name)]}". Rename one of them.')
        seen.setdefault(key_of(name), name)
