"""The gate's rules for a step on a ladder. Missing one only slows a story, so doubt refuses."""

import re

from canonry_domain.extraction import english
from canonry_domain.extraction.passage import Place, Sentence
from canonry_domain.extraction.proposal import Refusal
from canonry_domain.extraction.things import as_called, is_spoken_of
from canonry_domain.recall.terms import has_phrase
from canonry_domain.scenarios.parts import Change, Ladder, Stage
from canonry_domain.world.conditions import stage_number
from canonry_domain.world.state import World

_HOLDS_BACK = english.any_of(
    r"too (?:soon|early|fast|much)|rather not|just friends|only friends|shak(?:es?|ing) \w+ head"
    r"|shook \w+ head|pull(?:s|ed)? (?:away|back)|some ?day|one day|hardly|instead|without"
    r"|almost|nearly|as a friend|like a (?:brother|sister)"
)
_BUT = english.any_of("but")


def as_a_step(ladder: Ladder, world: World, change: Change, place: Place) -> Change | Refusal:
    who = "" if ladder.per == "story" else as_called(world, ladder.id, change.item, ladder.per)
    if ladder.per != "story" and not (who and is_spoken_of(world, who, place)):
        return "unknown_subject"
    if refusal := place.sentence.unreal(place.sentence.text):
        return refusal
    is_english = place.line.english
    if change.by < 0:
        shown = not (is_english and ladder.setbacks) or _sets_back(ladder, place.sentence)
        return Change(part=ladder.id, item=who, by=-1) if shown else "no_sign"
    at = stage_number(ladder, world.state(ladder.id, who)) or 0
    named = stage_number(ladder, change.to)
    if named is None and (change.to or not change.by):
        return "incomplete"
    if named == 0:
        return "no_change"
    wanted = ladder.stages[at + 1 :] if named is None else [ladder.stages[named]]
    if not (stage := next((each for each in wanted if _is_shown(each, place)), None)):
        return "no_sign"
    if is_english and (refusal := _doubted(ladder, stage, place)):
        return refusal
    return Change(part=ladder.id, item=who, to=stage.name)


def _is_shown(stage: Stage, place: Place) -> bool:
    """What comes before a "but" is taken back."""
    signs = stage.signs if place.line.english else ()
    return not signs or any(has_phrase(_BUT.split(place.sentence.text)[-1], s) for s in signs)


def _sets_back(ladder: Ladder, sentence: Sentence) -> bool:
    return any(_says(sentence, each, english.NEGATION) for each in ladder.setbacks)


def _says(sentence: Sentence, phrase: str, doubt: re.Pattern[str]) -> bool:
    """With no more words of `doubt` in its clause than the phrase itself has."""
    if not has_phrase(sentence.text, phrase):
        return False
    clause = next((c.text for c in sentence.clauses if has_phrase(c.text, phrase)), sentence.text)
    return len(doubt.findall(clause)) <= len(doubt.findall(phrase))


def _doubted(ladder: Ladder, stage: Stage, place: Place) -> Refusal | None:
    sentence, line = place.sentence, place.line
    done = any(_says(sentence, each, english.NOT_YET) for each in stage.signs)
    if english.NOT_YET.search(sentence.text) and not done:
        return "only_attempted"
    if ladder.per in ("pair", "character"):
        # A person can say no: in the next sentence, or in so many words anywhere in the exchange.
        after = [each.text for each in line.in_character if each.previous is sentence]
        exchange = [*line.in_character, *(line.previous.in_character if line.previous else ())]
        denied = (
            any(_turns_down(t, stage) or _HOLDS_BACK.search(t) for t in (sentence.text, *after))
            or any(_BUT.match(each.lstrip(' \n"“*')) for each in after)
            or any(_sets_back(ladder, each) for each in exchange)
        )
    else:
        denied = _turns_down(sentence.text, stage)
    return "negation_differs" if denied else None


def _turns_down(sentence: str, stage: Stage) -> bool:
    """A sign may itself be a denial, as "no one else" is."""
    if any(has_phrase(sentence, s) and english.NEGATION.search(s) for s in stage.signs):
        return len(english.NEGATION.findall(sentence)) > 1
    return any(each.search(sentence) for each in (english.NEGATION, english.FAILS))
