"""Refusing an edit that was made from an older revision."""

from canonry_domain.problems import Conflict


def require_current(what: str, current: int, edited: int | None) -> None:
    """With no `edited`, any will do."""
    if edited not in (None, current):
        raise Conflict(
            "stale_edit", f"The {what} is at revision {current} now. Read it again, then edit it."
        )
