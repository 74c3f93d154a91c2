"""Which failures are worth another try, and after how long."""

import random

from canonry_models.failures import Code, ModelFailure

RETRIES = 2
FIRST_WAIT_SECONDS = 0.25
LONGEST_WAIT_SECONDS = 20  # For all the waits of a call together: a player is watching.
# Servers give these with any status, and they would only come again.
LASTING: set[Code] = {
    "no_credit",
    "wrong_key",
    "wrong_address",
    "no_such_model",
    "context_overflow",
}


def wait_before_retry(failure: ModelFailure, waited: list[float]) -> float | None:
    """In seconds, or None to give up. `waited` has the waits before the call's earlier retries."""
    error = failure.error
    if not error or error.final or failure.code in LASTING or len(waited) >= RETRIES:
        return None
    if error.status not in (408, 409) and error.status < 500 and failure.code != "rate_limited":
        return None
    wait = error.retry_after
    if wait is None:
        wait = FIRST_WAIT_SECONDS * 2 ** len(waited) * random.uniform(0.75, 1.25)
    return wait if sum(waited) + wait <= LONGEST_WAIT_SECONDS else None
