"""One run at a time in a home, and the record by which other commands find that run."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from canonry_domain.problems import Conflict, Invalid
from canonry_runtime.processes import Identity, end
from canonry_runtime.terminal import say

RUN_FILE = "run.json"


class Started(msgspec.Struct, frozen=True):
    process: Identity
    stop_signal: int


class Run(msgspec.Struct, kw_only=True):
    supervisor: Identity
    url: str | None = None
    database_url: str | None = None
    redis_url: str | None = None
    embedding: dict[str, str] = {}
    """The variables that chose its embedding model. One that was not set is empty."""
    socket_link: str | None = None
    children: dict[str, Started] = {}

    def save(self, home: Path) -> None:
        draft = home / f"{RUN_FILE}.new"
        draft.touch(mode=0o600)  # It may hold an outside server's password or key.
        draft.write_bytes(msgspec.json.encode(self))
        draft.replace(home / RUN_FILE)


def last_run(home: Path) -> Run | None:
    """The run that has not been cleared away: it is going on, or it was killed."""
    try:
        return msgspec.json.decode((home / RUN_FILE).read_bytes(), type=Run)
    except (OSError, msgspec.DecodeError):
        return None


def current_run(home: Path) -> Run | None:
    run = last_run(home)
    return run if run and run.supervisor.find() else None


@contextmanager
def occupy(home: Path, url: str | None = None) -> Iterator[Run]:
    """Holds the home until the block ends or the process dies, after clearing up a killed run."""
    run = Run(supervisor=Identity.of(os.getpid()), url=url)
    with ExitStack() as stack:
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            (home / "logs").mkdir(mode=0o700, exist_ok=True)
            _check_own(home)
            stack.enter_context(FileLock(home / "lock", blocking=False, mode=0o600))
            if (killed := last_run(home)) and _clear(killed):
                say("The last run was killed. Stopped the processes that it left behind.")
            run.save(home)
        except Timeout:
            raise _occupied(home) from None
        except OSError as error:
            raise Invalid(
                "home_unusable",
                f"Cannot use {home} as the home: {error.strerror}. "
                "Give --home a folder of your own that has room.",
            ) from None
        stack.callback((home / RUN_FILE).unlink, missing_ok=True)
        stack.callback(_clear, run)
        yield run


def _check_own(home: Path) -> None:
    """Root would leave files that the owner cannot use, and act on a record that they wrote."""
    if (home / "logs").stat().st_uid != os.geteuid():
        raise Invalid(
            "home_unusable",
            f"The home {home} belongs to another user. "
            "Start Canonry as that user, or give it another --home.",
        )


def _clear(run: Run) -> bool:
    """Ends what is left of a run, last started first. True if any process was left."""
    found = False
    for child in reversed(run.children.values()):
        if process := child.process.find():
            end([process], child.stop_signal)
            found = True
    if run.socket_link:
        with suppress(OSError):
            link = Path(run.socket_link)
            link.unlink()
            link.parent.rmdir()
    return found


def _occupied(home: Path) -> Conflict:
    run = current_run(home)
    address = f" at {run.url}" if run and run.url else ""
    process = f" (process {run.supervisor.pid})" if run else ""
    return Conflict(
        "home_in_use",
        f"Canonry is already running{address}{process} on the home {home}. "
        "`canonry token --link` signs you in there. To run a second one, give it another --home.",
    )
