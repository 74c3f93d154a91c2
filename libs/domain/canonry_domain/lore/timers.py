"""When an entry last fired for one writer. Each reply carries those that still matter.

Timers count the messages that the writer knows, but a delete or a grant changes how many came
before. So a reply keeps a message's depth, and each turn counts again from the writer's `depths`.
"""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct


class Timer(Struct, frozen=True):
    entry_id: str
    at: int
    """The depth of the message that it fired on, or 0 if there was none."""


def as_counts(timers: Iterable[Timer], depths: Sequence[int]) -> dict[str, int]:
    """By entry, how many messages run up to its own. One whose message has left is dropped."""
    counted = ((timer, bisect_right(depths, timer.at)) for timer in timers)
    return {t.entry_id: count for t, count in counted if _depth_of(count, depths) == t.at}


def as_timers(counts: Mapping[str, int], depths: Sequence[int]) -> tuple[Timer, ...]:
    return tuple(Timer(id_, _depth_of(count, depths)) for id_, count in counts.items())


def _depth_of(count: int, depths: Sequence[int]) -> int:
    return depths[count - 1] if count else 0
