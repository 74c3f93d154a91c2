"""The gate's rules for a step on a ladder. Missing one only slows a story, so doubt refuses."""

from canonry_domain.extraction import english
from canonry_domain.extraction.passage import Place
from canonry_domain.extraction.proposal import Refusal
from canonry_domain.extraction.things import as_called, is_spoken_of
from canonry_domain.recall.terms import has_phrase
from canonry_domain.scenarios.parts import Change, Ladder, Stage
from canonry_domain.world.conditions import stage_number
from canonry_domain.world.state import World

_HOLDS_BACK = english.any_of(
    r"too (?:soon|early|fast|much)|rather not|just friends|only friends|shak(?:es?|ing) \w+ head"
    r"|shook \w+ head|pull(?:s|ed)? (?:away|back)|some ?day|one day|hardly|instead|without"
)


def as_a_step(ladder: Ladder, world: World, change: Change, place: Place) -> Change | Refusal:
    who = "" if ladder.per == "story" else as_called(world, ladder.id, change.item, ladder.per)
    if ladder.per != "story" and not (who and is_spoken_of(world, who, place)):
        return "unknown_subject"
    if refusal := place.sentence.unreal(place.sentence.text):
        return refusal
    text, is_english = place.sentence.text, place.line.english
    if change.by < 0:
        shown = not (is_english and ladder.setbacks) or any(
            has_phrase(text, s) for s in ladder.setbacks
        )
        return Change(part=ladder.id, item=who, by=-1) if shown else "no_sign"
    at = stage_number(ladder, world.state(ladder.id, who)) or 0
    named = stage_number(ladder, change.to)
    if named is None and (change.to or not change.by):
        return "incomplete"
    wanted = ladder.stages[at + 1 :] if named is None else [ladder.stages[named]]
    if not (stage := next((each for each in wanted if _is_shown(each, place)), None)):
        return "no_sign"
    # What is proposed in one sentence is often turned down in the next.
    after = [each.text for each in place.line.in_character if each.previous is place.sentence]
    if is_english and any(_turns_down(each, stage) for each in (text, *after)):
        return "negation_differs"
    return Change(part=ladder.id, item=who, to=stage.name)


def _is_shown(stage: Stage, place: Place) -> bool:
    signs = stage.signs if place.line.english else ()
    return not signs or any(has_phrase(place.sentence.text, each) for each in signs)


def _turns_down(sentence: str, stage: Stage) -> bool:
    """A sign may itself be a denial, as "no one else" is."""
    if any(has_phrase(sentence, s) and english.NEGATION.search(s) for s in stage.signs):
        return len(english.NEGATION.findall(sentence)) > 1
    return any(each.search(sentence) for each in (english.NEGATION, english.FAILS, _HOLDS_BACK))
