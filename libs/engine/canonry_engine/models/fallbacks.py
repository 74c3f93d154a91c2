"""When a route's fallback is tried, and what is said if it fails too."""

from typing import cast

from canonry_domain.problems import Problem
from canonry_models.failures import Code, ModelFailure


def another_could_mend(failure: ModelFailure) -> bool:
    """A rating's verdict is no fault of the model, and its check has a fallback of its own."""
    return failure.code not in ("over_rating", "rating_unchecked")


def both_failed(first: ModelFailure, second: Problem) -> Problem:
    """The first model's cause leads, since that is the one that was meant to answer."""
    failed = second if isinstance(second, ModelFailure) else None
    if failed and not another_could_mend(failed):
        return second
    waits = [each.retry_after for each in (first, failed) if each and each.retry_after]
    both = ModelFailure(
        cast(Code, first.code),
        f"{first.detail} The fallback failed too. {second.detail}",
        retry_after=max(waits, default=None),
    )
    # A job must not pay either model for bad answers without end.
    both.outage = first.outage and bool(failed and failed.outage)
    return both
