"""What the runtime tells the person who started it. It goes to stderr, and is never markup."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

Report = Callable[[int, int], None]
"""Takes the amount done and the total, which is 0 while it is unknown."""

CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text that cannot move the cursor or retitle the window."""
    return CONTROLS.sub("\ufffd", text)


def say(text: str) -> None:
    with suppress(OSError):  # A closed terminal must not get in the way of stopping.
        print(printable(text), file=sys.stderr, flush=True)


@contextmanager
def progress() -> Iterator[Report]:
    """A bar on a terminal. In a file or a pipe, a line for each quarter."""
    if not sys.stderr.isatty():
        yield _quarters()
        return

    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    columns = " ", BarColumn(), DownloadColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


def _quarters() -> Report:
    shown = 0

    def report(done: int, total: int) -> None:
        nonlocal shown
        if total and (quarter := min(4, 4 * done // total)) > shown:
            shown = quarter
            say(f"  {25 * quarter}% of {total / 1e6:,.0f} MB")

    return report
