"""Judging a statement against an exchange's labels. Nothing here comes from the gate.

A label is `KIND SUBJECT: WORDS`, as in `fact Noor|sister: sister + lisbon`. A statement matches
if its subject has one of the subjects, and its text has a word that begins with each of the words.
`|` parts alternatives, and a leading `not` marks a denial. Whatever matches no label is false.
"""

import re
from dataclasses import dataclass

_NEGATIVE = re.compile(r"\b(not|no|never|cannot|unable)\b|n['’]t\b", re.IGNORECASE)


@dataclass(frozen=True)
class Statement:
    kind: str
    """`fact`, a kind of scene item, a thread's state, `arrives` or `leaves`."""
    subject: str
    text: str


def matches(statement: Statement, label: str) -> bool:
    head, _, words = label.partition(": ")
    kind, _, subjects = head.partition(" ")
    if kind != statement.kind or not _has(statement.subject, subjects):
        return False
    # What follows "not" after a comma is a contrast, as in "lives here, not there".
    negative = bool(_NEGATIVE.search(re.sub(r", not [^.]*", "", statement.text)))
    if kind == "fact" and negative != words.startswith("not "):
        return False
    return all(_has(statement.text, each) for each in words.removeprefix("not ").split(" + "))


def _has(text: str, alternatives: str) -> bool:
    return not alternatives or bool(re.search(rf"\b(?:{alternatives})", text, re.IGNORECASE))
