"""The one gate between what a model proposes and what a story remembers.

A matching quote proves where a fact came from, not what it means, so the sentence around the
quote is checked too. Those checks know English; text in other languages passes on its quote,
its subject and its words alone.
"""

import re
from collections.abc import Sequence

from msgspec import Struct

from canonry_domain.memory.claim import Claim
from canonry_domain.memory.memory import Mode
from canonry_domain.memory.proposal import Proposal, Refusal
from canonry_domain.quotes import find_quote
from canonry_domain.memory.subjects import Subject, agrees, named_in, resolve
from canonry_domain.recall.chunks import sentences
from canonry_domain.recall.terms import terms
from canonry_domain.stories.story import NARRATOR_ID, Story
from canonry_domain.text import one_line
from canonry_domain.timeline.message import Message

MAX_FIELD_CHARS = 500

_ASIDE = re.compile(
    r"\(\(.*?(?:\)\)|\Z)|[(\[]\s*ooc\b.*?(?:[)\]]|\Z)|^\W*ooc\s*:[^\n]*",
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)
_QUESTION = re.compile(r"[?？؟][\W_]*\Z")
_HYPOTHETICAL = re.compile(
    r"\b(if|unless|suppose|supposing|imagine|pretend|i wish|maybe|perhaps)\b", re.IGNORECASE
)
_NEGATION = re.compile(r"\b(not|no|never|cannot|nor)\b|n['’]t\b", re.IGNORECASE)


class Fact(Struct, frozen=True, kw_only=True):
    """A proposal that passed. Its quote is an exact span of its message."""

    message: Message
    claim: Claim
    mode: Mode
    quote: str
    wording: str


def judge(proposal: Proposal, exchange: Sequence[Message], story: Story) -> Fact | Refusal:
    """Check a proposal against each message that has its quote, and take the first that agrees."""
    fields = (proposal.subject, proposal.fact, proposal.attribute, proposal.value)
    if not all(0 < len(field.strip()) <= MAX_FIELD_CHARS for field in fields):
        return "incomplete"
    refusals: list[Refusal] = []
    for message in exchange:
        # The model saw "Name: text", and may have copied the label with the line.
        quote = proposal.quote.strip().removeprefix(f"{story.names[message.speaker_id]}:")
        if span := find_quote(quote, message.text):
            verdict = _check(proposal, message, span, story)
            if isinstance(verdict, Fact):
                return verdict
            refusals.append(verdict)
    return refusals[0] if refusals else "quote_not_found"


def _check(
    proposal: Proposal, message: Message, span: tuple[int, int], story: Story
) -> Fact | Refusal:
    if any(_overlap(aside.span(), span) for aside in _ASIDE.finditer(message.text)):
        return "out_of_character"
    quoted = [message.text[slice(*at)] for at in sentences(message.text) if _overlap(at, span)]
    # A quote may run over several sentences; the one that bears the value is the one to check.
    value_terms = set(terms(proposal.value))
    sentence = max(quoted, key=lambda text: len(value_terms.intersection(terms(text))))
    if _QUESTION.search(sentence):
        return "question"
    if _HYPOTHETICAL.search(sentence):
        return "hypothetical"
    if 2 * len(value_terms.intersection(terms(sentence))) < len(value_terms):
        return "not_in_quote"

    people = {id_: story.names[id_] for id_ in message.witnesses if id_ != NARRATOR_ID}
    subject = resolve(one_line(proposal.subject), message.speaker_id, people, message.text)
    if subject is None:
        return "unknown_subject"
    if not agrees(subject, message.speaker_id, sentence, proposal.value):
        return "wrong_subject"
    quote = message.text[slice(*span)]
    if _NEGATION.search(sentence) and not _NEGATION.search(proposal.fact):
        return "negation_differs"
    if _NEGATION.search(proposal.fact) and not _NEGATION.search(sentence):
        return "negation_differs"
    value = one_line(proposal.value)
    if _NEGATION.search(proposal.fact) and not _NEGATION.search(value):
        value = f"not {value}"
    claim = Claim(
        subject_id=subject.id,
        subject=subject.name,
        attribute=one_line(proposal.attribute).lower(),
        value=value,
    )
    wording = _wording(proposal, subject, claim)
    return Fact(message=message, claim=claim, mode=proposal.mode, quote=quote, wording=wording)


def _wording(proposal: Proposal, subject: Subject, claim: Claim) -> str:
    """The model's sentence, unless it would be misread away from its message ("I live here")."""
    if named_in(proposal.fact, subject):
        return one_line(proposal.fact)
    return f"{claim.subject} ({claim.attribute}): {claim.value}"


def _overlap(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return one[0] < other[1] and other[0] < one[1]
