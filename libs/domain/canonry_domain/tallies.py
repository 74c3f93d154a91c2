"""What an operator counts. No label is story text, or says whose story it was."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import inf
from typing import Literal

from msgspec import Struct

from canonry_domain.context.chat import Usage
from canonry_domain.extraction.events import ProposalRefused
from canonry_domain.log.event import Event
from canonry_domain.memory.events import MemoryTransitioned
from canonry_domain.memory.memory import Mark
from canonry_domain.stories.events import StoryCreated
from canonry_domain.timeline.events import TurnFailed, TurnFinished

Name = Literal[
    "turns",  # By outcome.
    "first_tokens",  # By whose time it is, and its bucket.
    "first_token_seconds",  # By whose time it is.
    "model_calls",  # By model, purpose and outcome.
    "tokens",  # By model and sort.
    "cost_dollars",  # By model and purpose.
    "priced_calls",  # The same: those whose cost is known.
    "jobs_done",  # By kind, and whether it was live or backlog.
    "job_lag_seconds",  # The same.
    "job_errors",  # By kind and code.
    "transitions",  # By the tier before and after.
    "refusals",  # By reason.
]

BUCKET_SECONDS = (0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 300.0, inf)


class Tally(Struct, frozen=True):
    name: Name
    labels: tuple[str, ...]
    amount: float = 1


def of_events(events: Sequence[Event]) -> Iterator[Tally]:
    """What a fork copies was counted when it happened."""
    for event in () if events and isinstance(events[0], StoryCreated) else events:
        match event:
            case TurnFinished():
                yield Tally("turns", ("done",))
            case TurnFailed():
                yield Tally("turns", (event.code,))
            case ProposalRefused():
                yield Tally("refusals", (event.reason,))
            case MemoryTransitioned() if _tier(event.before) != _tier(event.after):
                yield Tally("transitions", (_tier(event.before), _tier(event.after)))


def of_first_token(our_seconds: float, model_seconds: float) -> Iterator[Tally]:
    for part, seconds in ("ours", our_seconds), ("model", model_seconds):
        bucket = BUCKET_SECONDS[bisect_left(BUCKET_SECONDS, seconds)]
        yield Tally("first_tokens", (part, str(bucket)))
        yield Tally("first_token_seconds", (part,), seconds)


def of_call(
    model: str, purpose: str, outcome: str, usage: Usage | None, cost: float | None
) -> Iterator[Tally]:
    yield Tally("model_calls", (model, purpose, outcome))
    if cost is not None:
        yield Tally("cost_dollars", (model, purpose), cost)
        yield Tally("priced_calls", (model, purpose))
    for sort in "prompt", "cached", "reply":
        if usage and (tokens := getattr(usage, f"{sort}_tokens")) is not None:
            yield Tally("tokens", (model, sort), tokens)


def _tier(mark: Mark | None) -> str:
    return mark.tier if mark else "none"
