"""The lines of another front end's prompt, and what makes two of them the same."""

import hashlib
import re

from msgspec import Struct

from canonry_domain.context.chat import Role
from canonry_domain.recall.terms import terms
from canonry_domain.text import one_line

_WRAPPED = re.compile(r"\[.*\]|\{.*\}|<(\w+)[^>]*>.*</\1>", re.DOTALL)
_SENTENCE_ENDS = (*".!?…。！？\"”»」』'’*_~)]`",)


class Sent(Struct, frozen=True):
    """One message of the prompt, as it came."""

    role: Role
    text: str
    name: str = ""


class Said(Struct, frozen=True, kw_only=True):
    """A line of the history, or something that was spliced in among them."""

    role: Role
    text: str
    key: str
    sent: int
    """The place in the prompt of the message that holds it."""
    speaker: str = ""
    """A character's name, if the prompt tells."""
    likely: str = ""
    """Whose it probably is, if the prompt does not."""
    doubtful: bool = False
    """It looks more like an instruction than like story."""

    @property
    def by_player(self) -> bool:
        return self.role == "user"


def key_of(text: str, *, by_player: bool) -> str:
    """White space does not count, since front ends trim it."""
    spelt = f"{by_player:d}{''.join(text.split())}"
    return hashlib.blake2b(spelt.encode(), digest_size=8).hexdigest()


def trimmed(text: str) -> str:
    """Without the white space that front ends take off by themselves."""
    return "\n".join(line.rstrip() for line in text.strip().split("\n"))


def is_wrapped(text: str) -> bool:
    """In brackets or a tag, as notes to a model usually are."""
    return bool(_WRAPPED.fullmatch(text))


def is_unfinished(text: str) -> bool:
    return not text.rstrip().endswith(_SENTENCE_ENDS)


def likeness(one: str, other: str) -> float:
    """From 0 to 1. A text that was cut short, or carried on, is as good as the same."""
    shorter, longer = sorted((one_line(one), one_line(other)), key=len)
    if shorter and longer.startswith(shorter):
        return 1.0
    ours, theirs = set(terms(one)), set(terms(other))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 0.0
