from collections.abc import Sequence

from canonry_domain.context.sources import Given
from canonry_domain.recall.terms import terms

LATELY = 4
IDLE_TERMS = 3
LEAST_NEW = 0.25


def is_stalled(sources: Sequence[Given], persona_id: str) -> bool:
    """The player has had next to nothing to say, or the last lines only go over those before."""
    lines = [each for each in sources if each.part == "transcript"]
    if len(lines) <= LATELY:
        return False
    said = [set(terms(each.text.partition(": ")[2])) for each in lines[-3 * LATELY :]]
    lately = zip(lines[-LATELY:], said[-LATELY:], strict=True)
    if all(len(words) <= IDLE_TERMS for line, words in lately if line.speaker_id == persona_id):
        return True
    new, old = set().union(*said[-LATELY:]), set().union(*said[:-LATELY])
    return len(new - old) < LEAST_NEW * len(new)
