from typing import Literal

from msgspec import Struct

from canonry_domain.memory.memory import Mode

Refusal = Literal[
    "incomplete",
    "quote_not_found",
    "out_of_character",
    "question",
    "hypothetical",
    "unknown_subject",
    "wrong_subject",
    "not_in_quote",
    "negation_differs",
]


class Proposal(Struct, frozen=True, kw_only=True):
    """A fact as a model gave it, unchecked."""

    quote: str
    subject: str
    fact: str
    attribute: str
    value: str
    mode: Mode
