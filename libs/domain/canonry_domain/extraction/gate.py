"""The one gate between what a model proposes and what a story remembers.

A matching quote proves where a proposal came from, not what it means, so the sentence around the
quote is checked too. Those checks know English; text in other languages passes on its quote,
its subject and its value alone.
"""

from collections.abc import Hashable, Sequence

from msgspec import to_builtins

from canonry_domain.extraction.briefing import Briefing, Said
from canonry_domain.extraction.facts import judge_fact
from canonry_domain.extraction.findings import (
    Fact,
    Findings,
    PresenceHint,
    Refused,
    SceneChange,
    ThreadStep,
)
from canonry_domain.extraction.moves import judge_move
from canonry_domain.extraction.passage import Passage
from canonry_domain.extraction.proposal import Answer, Proposal, Refusal
from canonry_domain.extraction.scenes import gone, judge_item
from canonry_domain.extraction.steps import judge_step
from canonry_domain.recall.terms import normal, terms

Accepted = Fact | SceneChange | ThreadStep | PresenceHint


def judge(answer: Answer, exchange: Sequence[Said], briefing: Briefing) -> Findings:
    passage = Passage(exchange)
    steps = [(each, judge_step(each, passage, briefing)) for each in answer.threads]
    opened = [
        step
        for _, found in steps
        if isinstance(found, list)
        for step in found
        if not step.thread_id
    ]
    # A new place clears the scene, so it goes before whatever is found there.
    items = sorted(answer.scene, key=lambda item: item.kind != "place")
    verdicts: list[tuple[Proposal, Sequence[Accepted] | Refusal]] = [
        *((each, _unless(opened, judge_fact(each, passage, briefing))) for each in answer.facts),
        *((each, judge_item(each, passage, briefing)) for each in items),
        *steps,
        *((each, judge_move(each, passage, briefing)) for each in answer.presence),
    ]
    findings: list[Accepted] = []
    refused: list[Refused] = []
    for proposal, verdict in verdicts:
        if isinstance(verdict, str):
            refused.append(Refused(verdict, to_builtins(proposal)))
        else:
            findings += verdict
    accepted: dict[Hashable, Accepted] = {}
    for finding in (*findings, *gone(answer.scene, passage, briefing)):
        accepted.setdefault(_identity(finding), finding)
    return Findings(tuple(accepted.values()), tuple(refused))


def _unless(opened: Sequence[ThreadStep], facts: list[Fact] | Refusal) -> list[Fact] | Refusal:
    """A promise or a debt has to go when its thread closes, and as a fact it would stay."""
    if isinstance(facts, str):
        return facts
    kept = [fact for fact in facts if not any(_says(step, fact) for step in opened)]
    return kept or "kept_as_thread"


def _says(step: ThreadStep, fact: Fact) -> bool:
    owed = step.kind in ("promise", "debt") and step.message_id == fact.message_id
    overlaps = step.quote in fact.quote or fact.quote in step.quote
    shared = set(terms(fact.claim.value)) & set(terms(step.text))
    return owed and overlaps and (fact.mode == "promised" or bool(shared))


def _identity(finding: Accepted) -> Hashable:
    """Equal for findings that say the same thing, since a weak model repeats itself."""
    match finding:
        case Fact():
            return "fact", finding.message_id, finding.claim.key
        case SceneChange():
            return "scene", finding.message_id, finding.item.key, normal(finding.item.value)
        case ThreadStep():
            return "thread", finding.thread_id or normal(finding.text), finding.state
        case PresenceHint():
            return "presence", finding.character_id
