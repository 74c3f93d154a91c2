"""A function call in a process of its own.

Downloads and database work need large libraries and can block for minutes. As errands they give
their memory back, can be ended at any moment, and leave the supervisor free to watch its children.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, ParamSpec, TypeVar

from canonry_domain.problems import Problem, Unavailable

P = ParamSpec("P")
T = TypeVar("T")

STOP_SECONDS = 2


class Errand(Generic[T]):
    """The function must be importable, and its arguments and result picklable."""

    def __init__(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> None:
        self._name = function.__name__
        self._answer = tempfile.TemporaryFile()  # noqa: SIM115 - closed by `end`
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(self._answer.fileno())],
            stdin=subprocess.PIPE,
            pass_fds=[self._answer.fileno()],
            start_new_session=True,
        )
        assert self._process.stdin
        self._lifeline = self._process.stdin
        pickle.dump((function, args, kwargs), self._lifeline)
        self._lifeline.flush()

    def done(self) -> bool:
        return self._process.poll() is not None

    def result(self) -> T:
        if code := self._process.wait():
            raise Unavailable(
                "start_failed", f"The step {self._name} ended with code {code}. Start again."
            )
        self._answer.seek(0)
        value: T
        value, problem = pickle.load(self._answer)
        if problem:
            raise Problem(*problem)
        return value

    def end(self) -> None:
        self._lifeline.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(STOP_SECONDS)
        self._process.kill()
        self._process.wait()
        self._answer.close()


def _serve() -> None:
    function, args, kwargs = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    answer: tuple[object, tuple[str, str] | None]
    try:
        answer = function(*args, **kwargs), None
    except Problem as problem:
        answer = None, (problem.code, problem.detail)
    with os.fdopen(int(sys.argv[1]), "wb") as file:
        pickle.dump(answer, file)
    os._exit(0)  # A library's leftover threads must not keep the supervisor waiting.


def _end_with_parent() -> None:
    """The pipe closes when the parent ends the errand, and also when the parent is killed."""
    os.read(sys.stdin.fileno(), 1)
    if sys.stderr.isatty():
        with suppress(OSError):
            os.write(sys.stderr.fileno(), b"\r\x1b[2K\x1b[?25h")  # A progress bar hides the cursor.
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    _serve()
