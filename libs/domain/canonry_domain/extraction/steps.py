"""The gate's rules for a thread that opens, comes due or closes."""

import re

from canonry_domain.extraction import wording
from canonry_domain.extraction.briefing import Briefing, OpenThread
from canonry_domain.extraction.english import any_of
from canonry_domain.extraction.findings import ThreadStep
from canonry_domain.extraction.passage import Passage, Place
from canonry_domain.extraction.proposal import ProposedStep, Refusal, complete
from canonry_domain.recall.terms import normal, terms
from canonry_domain.text import one_line

# Words without which an English sentence opens no thread of this kind.
_SIGNS = {
    "promise": any_of(
        "will|ll|shall|won|going to|gonna|promise[sd]?|swears?|swore|vows?|vowed|word|oath|deal"
    ),
    "question": re.compile(r"\?|\b(?:who|why|what|where|whether|how|wonder|myster)", re.I),
    "debt": any_of("owe[sd]?|debt|(?:re)?pay|lends?|lent|loan\\w*+|borrow\\w*+|favou?r|tab"),
}
_UNDONE = any_of(r"(?:not|never|\w{2,6}n['’]t) (?:yet|(?:been )?(?:re)?pa(?:y|id)|done|kept)")


def judge_step(
    proposal: ProposedStep, passage: Passage, briefing: Briefing
) -> list[ThreadStep] | Refusal:
    if not complete(proposal.text):
        return "incomplete"
    listed = _listed(proposal.text, briefing)
    if proposal.state == "open":
        if listed and _repeats(proposal.text, listed, briefing):
            return "already_open"
        return passage.check(
            proposal.quote, proposal.text, lambda at: _open(proposal, at, briefing)
        )
    if not listed:
        return "unknown_thread"
    if listed.state == proposal.state:
        return "no_change"
    return passage.check(proposal.quote, listed.text, lambda at: _advance(proposal, listed, at))


def _open(proposal: ProposedStep, place: Place, briefing: Briefing) -> ThreadStep | Refusal:
    if place.sentence.unreal(proposal.text) == "question" and proposal.kind != "question":
        return "question"
    sign = _SIGNS.get(proposal.kind)
    if sign and place.line.english and not sign.search(place.sentence.text):
        return "wrong_kind"
    wanted = wording.own_terms(proposal.text, briefing)
    if wanted & place.line.said.withdrawn:
        return "withdrawn_echo"
    if not wanted or 2 * len(wanted & place.sentence.terms) < len(wanted):
        return "not_in_quote"
    borne = wording.borne_out(proposal.text, place, briefing)
    return ThreadStep(
        message_id=place.message_id,
        quote=place.quote,
        thread_id=None,
        kind=proposal.kind,
        state="open",
        text=one_line(proposal.text) if borne else wording.quoted(place),
    )


def _advance(proposal: ProposedStep, thread: OpenThread, place: Place) -> ThreadStep | Refusal:
    if proposal.state == "closed" and (refusal := place.sentence.unreal(thread.text)):
        return refusal
    if proposal.state == "closed" and _UNDONE.search(place.sentence.text):
        return "negation_differs"
    if place.line.said.withdrawn & place.sentence.terms & set(terms(thread.text)):
        return "withdrawn_echo"
    return ThreadStep(
        message_id=place.message_id,
        quote=place.quote,
        thread_id=thread.id,
        kind=thread.kind,
        state=proposal.state,
        text=thread.text,
    )


def _listed(text: str, briefing: Briefing) -> OpenThread | None:
    """The thread with this text, or else the only one that has most of its words."""
    wanted = wording.own_terms(text, briefing)
    same = [each for each in briefing.threads if normal(each.text) == normal(text)]
    near = [
        each for each in briefing.threads if 2 * len(wanted & set(terms(each.text))) > len(wanted)
    ]
    return same[0] if same else near[0] if len(near) == 1 else None


def _repeats(text: str, thread: OpenThread, briefing: Briefing) -> bool:
    """Whether `text` adds no word to the thread, and has the same person do it."""
    names = {term for person in briefing.people for term in terms(person.name)}
    new, old = ([term for term in terms(each) if term in names] for each in (text, thread.text))
    same_doer = not new or not old or new[0] == old[0]
    return same_doer and wording.own_terms(text, briefing) <= set(terms(thread.text))
