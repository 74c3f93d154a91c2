"""Starts children, restarts those that die, and stops them in order.

There is one thread. A signal only sets `stopping`, and every wait is `wait_until`, so a stop never
lands between starting a process and recording it.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ParamSpec, TypeVar

from canonry_domain.problems import Problem
from canonry_runtime.children import Child, Program
from canonry_runtime.errands import Errand
from canonry_runtime.home import Run, Started, occupy
from canonry_runtime.processes import Identity
from canonry_runtime.programs import installed, provision
from canonry_runtime.terminal import say

P = ParamSpec("P")
T = TypeVar("T")

READY_SECONDS = 300  # Postgres may have a crash to recover from.
FIRST_DELAY_SECONDS = 0.25
LONGEST_DELAY_SECONDS = 30
STEADY_SECONDS = 30
FAILURES_BEFORE_REPORT = 4


class Stopped(Exception):
    """A stop was asked for."""


@dataclass
class _Watch:
    child: Child
    failures: int = 0
    restart_at: float | None = None


class Supervisor:
    def __init__(self, home: Path, run: Run, stack: ExitStack, stopping: Callable[[], bool]):
        self.home = home
        self.run = run
        self._stack = stack
        self._stopping = stopping
        self._watches: list[_Watch] = []

    def start(self, *programs: Program) -> None:
        """Starts them side by side and waits until all are ready. They stop together too."""
        children = [Child(program, self.home / "logs") for program in programs]
        self._stack.callback(_stop, children)
        for child in children:
            self._launch(child)
        deadline = time.monotonic() + READY_SECONDS

        def ready() -> bool:
            for child in children:
                if (code := child.exit_code()) is not None:
                    raise child.failure(f"could not start: it {_ended(code)}")
            waiting = next((child for child in children if not child.is_ready()), None)
            if waiting and time.monotonic() > deadline:
                raise waiting.failure(f"was not ready after {READY_SECONDS} seconds")
            return not waiting

        self.wait_until(ready)
        self._watches += map(_Watch, children)

    def run_once(self, program: Program, given: bytes = b"") -> None:
        """Runs a program to its end, with `given` as its input."""
        child = Child(program, self.home / "logs")
        self._stack.callback(_stop, [child])
        self._launch(child, given)
        self.wait_until(lambda: child.exit_code() is not None)
        del self.run.children[program.name]
        if code := child.exit_code():
            raise child.failure(_ended(code))

    def begin(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Errand[T]:
        errand = Errand(function, *args, **kwargs)
        self._stack.callback(errand.end)
        return errand

    def finish(self, errand: Errand[T]) -> T:
        self.wait_until(errand.done)
        return errand.result()

    def provision(self, name: str, specs: Sequence[str], cache: Path) -> Path:
        prefix = installed(name, specs, cache)
        return prefix or self.finish(self.begin(provision, name, specs, cache))

    def wait_until(self, condition: Callable[[], bool], *, poll_seconds: float = 0.02) -> None:
        """Looks after the children meanwhile. Raises `Stopped` if a stop is asked for."""
        while not self._stopping():
            for watch in self._watches:
                self._look_after(watch)
            if condition():
                return
            time.sleep(poll_seconds)
        raise Stopped

    def _launch(self, child: Child, given: bytes = b"") -> None:
        started = Started(Identity.of(child.start(given)), child.program.stop_signal)
        self.run.children[child.program.name] = started
        with suppress(OSError):  # A full disk is no reason to stop the other children.
            self.run.save(self.home)

    def _look_after(self, watch: _Watch) -> None:
        child, now = watch.child, time.monotonic()
        child.trim_log()
        if watch.restart_at is None and (code := child.exit_code()) is not None:
            watch.failures = 1 if now - child.started_at > STEADY_SECONDS else watch.failures + 1
            watch.restart_at = now + restart_delay_seconds(watch.failures)
            if watch.failures < FAILURES_BEFORE_REPORT:
                say(f"{child.program.name} {_ended(code)}. Restarting it.")
            elif watch.failures == FAILURES_BEFORE_REPORT:
                say(child.failure("keeps stopping, and will be tried less often").detail)
        elif watch.restart_at is not None and now >= watch.restart_at:
            try:
                self._launch(child)
                watch.restart_at = None
            except Problem as problem:
                say(problem.detail)
                watch.restart_at = now + LONGEST_DELAY_SECONDS


@contextmanager
def supervise(
    home: Path, url: str | None = None, stopping: Callable[[], bool] = lambda: False
) -> Iterator[Supervisor]:
    """Occupies the home. When the block ends, what was started last is stopped first."""
    with occupy(home, url) as run, ExitStack() as stack:
        yield Supervisor(home, run, stack, stopping)


def restart_delay_seconds(failures: int) -> float:
    return min(LONGEST_DELAY_SECONDS, FIRST_DELAY_SECONDS * 2.0 ** min(failures - 1, 16))


def _stop(children: list[Child]) -> None:
    for child in children:
        child.ask_to_stop()
    for child in children:
        child.wait_until_stopped()


def _ended(code: int) -> str:
    return f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
