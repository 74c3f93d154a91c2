"""The gate's rules for the scene. The model returns all of it, and the difference is found here."""

from collections.abc import Iterator, Sequence

from canonry_domain.extraction import english
from canonry_domain.extraction.briefing import Briefing
from canonry_domain.extraction.findings import SceneChange
from canonry_domain.extraction.passage import Passage, Place
from canonry_domain.extraction.proposal import ProposedItem, Refusal, complete
from canonry_domain.extraction.subjects import agrees, people_called, resolve
from canonry_domain.recall.terms import normal, terms
from canonry_domain.scene.item import ONE_AT_A_TIME, SceneItem
from canonry_domain.text import one_line

_CARRIED = ("wears", "holds")
# What is said with these words is about a life, and not about the here and now.
_LASTING = english.any_of(
    "birthday|born|grew up|lives? (?:in|at|on)|(?:am|m|is|are|comes?) from|used to|ago"
    "|hates?|loves?|fears?|afraid of|allergic|works? (?:as|at|for)"
)
# "The gold is buried on Gull Island" says where the gold is, and not where the speakers are.
_LOCATES = english.any_of(
    r"(?:the|my|your|his|her|our|their) (?:\w++ ){1,3}?(?:is|are|was|were|lies?) (?:\w++ )??"
    "(?:in|on|at|near|behind|beneath|beyond)"
)


def judge_item(
    proposal: ProposedItem, passage: Passage, briefing: Briefing
) -> list[SceneChange] | Refusal:
    """An item that is only repeated is neither accepted nor refused."""
    verdict: list[SceneChange] | Refusal = "incomplete"
    if complete(proposal.value):
        verdict = passage.check(
            proposal.quote, proposal.value, lambda at: _check(proposal, at, briefing)
        )
    if isinstance(verdict, str) and any(_same(proposal, each, briefing) for each in briefing.scene):
        return []
    return verdict


def gone(
    proposals: Sequence[ProposedItem], passage: Passage, briefing: Briefing
) -> Iterator[SceneChange]:
    """What was left out, if the exchange speaks of it. Otherwise the model merely forgot it."""
    for item in briefing.scene:
        if item.kind in ONE_AT_A_TIME or any(_same(each, item, briefing) for each in proposals):
            continue
        if place := _last_mention(item, passage):
            yield SceneChange(message_id=place.message_id, quote=place.quote, item=item, gone=True)


def _check(proposal: ProposedItem, place: Place, briefing: Briefing) -> SceneChange | Refusal:
    sentence, value, who = place.sentence, one_line(proposal.value), ""
    if refusal := sentence.unreal(value) or place.doubts(value):
        return refusal
    wanted = frozenset(terms(value))
    clause = sentence.clause_with(wanted)
    if place.line.english and english.denies(clause.text, wanted) != english.denies(value, wanted):
        return "negation_differs"
    if place.line.english and proposal.kind != "mood" and _LASTING.search(clause.text):
        return "wrong_kind"
    located = _LOCATES.search(clause.text)
    if proposal.kind == "place" and located and wanted.isdisjoint(terms(located[0])):
        return "wrong_kind"
    if proposal.kind in _CARRIED:
        if not (subject := resolve(proposal.who, place.line, briefing)):
            return "unknown_subject"
        if not agrees(subject, sentence, clause, sentence.text, briefing):
            return "wrong_subject"
        # It may be listed under a name that they had before.
        listed = (each.who for each in briefing.scene if _same(proposal, each, briefing))
        who = next(listed, subject.name)
    item = SceneItem(proposal.kind, value, who)
    return SceneChange(message_id=place.message_id, quote=place.quote, item=item)


def _same(proposal: ProposedItem, item: SceneItem, briefing: Briefing) -> bool:
    if (proposal.kind, normal(proposal.value)) != (item.kind, normal(item.value)):
        return False
    people = people_called(proposal.who, briefing.people)
    names = [proposal.who, *(name for each in people for name in (each.name, *each.aliases))]
    return item.kind not in _CARRIED or normal(item.who) in map(normal, names)


def _last_mention(item: SceneItem, passage: Passage) -> Place | None:
    # "The brass lantern" is spoken of as "the lantern", and "a coil of rope" as "the rope".
    head = set(terms(item.value)[-1:])
    for line in reversed(passage.lines):
        for sentence in reversed(line.in_character):
            if head & sentence.terms - line.said.withdrawn and not sentence.unreal(item.value):
                return Place(sentence.text.strip(), sentence)
    return None
