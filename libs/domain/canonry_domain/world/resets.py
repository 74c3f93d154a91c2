"""Which events reset a loop."""

from collections.abc import Callable, Iterator, Sequence

from canonry_domain.extraction import english
from canonry_domain.extraction.briefing import Said
from canonry_domain.extraction.passage import Line
from canonry_domain.log.event import Event, Source
from canonry_domain.recall.terms import has_phrase, terms
from canonry_domain.scenarios.parts import Loop
from canonry_domain.world.events import LoopReset


def triggered(
    loop: Loop, lines: Sequence[tuple[Source, str]], new_id: Callable[[], str]
) -> Iterator[Event]:
    """For each of the player's lines that does, and does not merely speak of, what resets it."""
    for source, text in lines:
        line = Line(Said(message_id="", speaker_id="", speaker="", text=text), None)
        doing = (
            sentence.text.strip()
            for sentence in line.in_character
            for phrase in loop.phrases
            if has_phrase(sentence.text, phrase) and not sentence.unreal(phrase)
            if not (line.english and _puts_off(sentence.text, phrase))
        )
        if quote := next(doing, None):
            yield LoopReset(sources=(source,), record_id=new_id(), text=quote)


def _puts_off(sentence: str, phrase: str) -> bool:
    wanted = frozenset(terms(phrase))
    clause = max(english.CLAUSE_BREAK.split(sentence), key=lambda c: len(wanted & {*terms(c)}))
    return english.denies(sentence, wanted) or bool(english.NOT_YET.search(clause))
