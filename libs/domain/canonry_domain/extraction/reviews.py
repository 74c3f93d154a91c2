"""The gate's rules for a planner's items and a verifier's findings."""

from collections.abc import Sequence

from canonry_domain.context.sources import Given
from canonry_domain.extraction.proposal import ProposedFinding, ProposedPoint, Refusal, complete
from canonry_domain.quotes import find_quote, mentions, words
from canonry_domain.review.events import BriefItem, BriefKind, Citation, ReplyFinding
from canonry_domain.text import one_line

# Any draft has some word or other that a model can point at.
LEAST_QUOTED_WORDS = 2


def judge_point(
    kind: BriefKind, proposal: ProposedPoint, sources: Sequence[Given], present: Sequence[str]
) -> list[BriefItem] | Refusal:
    """Sources are numbered from 1."""
    if not complete(proposal.text):
        return "incomplete"
    if not proposal.sources or not all(1 <= each <= len(sources) for each in proposal.sources):
        return "no_such_source"
    who = next((n for n in present if mentions(n, proposal.who) or mentions(proposal.who, n)), "")
    if kind in ("intent", "boundary") and not who:
        return "unknown_subject"
    cited = dict.fromkeys(
        Citation(sources[n - 1].part, sources[n - 1].id) for n in proposal.sources
    )
    return [BriefItem(kind, who, one_line(proposal.text), tuple(cited))]


def judge_finding(proposal: ProposedFinding, draft: str) -> list[ReplyFinding] | Refusal:
    if not complete(proposal.reason):
        return "incomplete"
    long_enough = len(words(proposal.quote)) >= min(LEAST_QUOTED_WORDS, len(words(draft)))
    if not (long_enough and (span := find_quote(proposal.quote, draft))):
        return "quote_not_found"
    return [ReplyFinding(proposal.kind, draft[slice(*span)], one_line(proposal.reason), "model")]
