"""Each feeling runs from -1 to 1, starts at 0, and moves a tenth of the way to one end a step."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import get_args

from msgspec import Struct

from canonry_domain.log.record import Placed
from canonry_domain.memory.knowledge import Withheld
from canonry_domain.relationships.events import (
    AboutRelationship,
    Feeling,
    RelationshipMoved,
    RelationshipSet,
)
from canonry_domain.timeline.lens import Lens

FEELINGS: tuple[Feeling, ...] = get_args(Feeling)
STRIDE = 0.1
# Older steps would add up to under 0.05, and a turn need not read them.
STEPS_FELT = 30
SLIGHT, MARKED, EXTREME = 0.15, 0.4, 0.7


class Step(Struct, frozen=True):
    placed: Placed[AboutRelationship]
    value: float
    """Of its feeling, afterwards."""


class Relationship(Struct, frozen=True):
    from_id: str
    to_id: str
    steps: list[Placed[AboutRelationship]]
    """In timeline order."""

    @property
    def values(self) -> dict[Feeling, float]:
        return {f: _value([s for s in self.steps if s.event.feeling == f]) for f in FEELINGS}

    def course(self) -> list[Step]:
        course, so_far = [], defaultdict[Feeling, list[Placed[AboutRelationship]]](list)
        for each in self.steps:
            so_far[each.event.feeling].append(each)
            course.append(Step(each, _value(so_far[each.event.feeling])))
        return course

    def in_words(self) -> dict[Feeling, str]:
        """Only the feelings that have moved, and coarsely, so that a prompt seldom changes."""
        return {f: _level(value) for f, value in self.values.items() if abs(value) >= SLIGHT}


def relationships_of(
    records: Iterable[Placed[AboutRelationship]], lens: Lens, withheld: Withheld
) -> list[Relationship]:
    """The player sees them all, and a character only their own."""
    pairs: defaultdict[tuple[str, str], list[Placed[AboutRelationship]]] = defaultdict(list)
    for each in sorted(records, key=lambda each: (each.position, each.record.version)):
        own = lens.sees_into(each.event.from_id)
        # What a reset takes from someone no longer moves them. What the player set stays.
        felt = not each.source or each.event.from_id in lens.hearers(each)
        if own and felt and lens.path.holds(each) and not each.rests_on(withheld):
            pairs[each.event.from_id, each.event.to_id].append(each)
    return [Relationship(*pair, steps) for pair, steps in pairs.items()]


def _value(steps: Sequence[Placed[AboutRelationship]]) -> float:
    value = 0.0
    for each in steps[-STEPS_FELT:]:
        match event := each.event:
            case RelationshipSet():
                value = event.value
            case RelationshipMoved():
                value += STRIDE * ((1 if event.rises else -1) - value)
    return round(value, 3)


def _level(value: float) -> str:
    degree = "very " if abs(value) >= EXTREME else "" if abs(value) >= MARKED else "rather "
    return degree + ("high" if value > 0 else "low")
