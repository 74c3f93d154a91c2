"""One supervised program: how it is started, watched and stopped, and where its output goes."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from canonry_domain.problems import Unavailable
from canonry_runtime.account import Account

LOG_BYTES = 5 * 1024 * 1024
STOP_SECONDS = 30


@dataclass(frozen=True, kw_only=True)
class Program:
    name: str
    command: Sequence[str | Path]
    env: Mapping[str, str]
    cwd: Path | None = None
    account: Account | None = None
    stop_signal: int = signal.SIGTERM
    ready: Callable[[], bool] = lambda: True
    ready_words: str = ""
    """What it logs once it is ready, for a program that cannot be asked."""
    tidy: Callable[[], None] = lambda: None
    """Clears away what a killed process of this program leaves behind."""


class Child:
    def __init__(self, program: Program, logs: Path) -> None:
        self.program = program
        self.log = logs / f"{program.name}.log"
        self.started_at = 0.0
        self._process: subprocess.Popen[bytes] | None = None
        self._log_start = 0

    def start(self, given: bytes = b"") -> int:
        program, account = self.program, self.program.account
        try:
            program.tidy()
            with self.log.open("ab") as log:
                self._log_start = log.tell()
                self._process = subprocess.Popen(
                    program.command,
                    env=program.env,
                    cwd=program.cwd,
                    stdin=subprocess.PIPE,
                    stdout=log,
                    stderr=log,
                    umask=0o077,
                    user=account.uid if account else None,
                    group=account.gid if account else None,
                    extra_groups=[] if account else None,
                    # Ctrl-C must reach the supervisor alone, which stops things in order.
                    start_new_session=True,
                )
        except OSError as error:
            raise Unavailable(
                "start_failed", f"Could not start {program.name}: {error}. Run `canonry doctor`."
            ) from None
        assert self._process.stdin
        with suppress(BrokenPipeError), self._process.stdin as stdin:
            stdin.write(given)
        self.started_at = time.monotonic()
        return self._process.pid

    def exit_code(self) -> int | None:
        return self._process.poll() if self._process else None

    def is_ready(self) -> bool:
        words = self.program.ready_words
        return self.program.ready() and (not words or words in self._output())

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.send_signal(self.program.stop_signal)

    def wait_until_stopped(self) -> None:
        if not self._process:
            return
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        with suppress(OSError):
            self.program.tidy()

    def trim_log(self) -> None:
        """Keeps one older file. The child holds its log open, so it is copied and not renamed."""
        with suppress(OSError):
            if self.log.stat().st_size > LOG_BYTES:
                shutil.copyfile(self.log, f"{self.log}.1")
                os.truncate(self.log, 0)
                self._log_start = 0

    def failure(self, what: str) -> Unavailable:
        lines = self._output().splitlines()
        tail = "".join(f"\n  {line[:300]}" for line in lines[-10:]) or "\n  (none)"
        return Unavailable(
            "start_failed",
            f"{self.program.name} {what}. Its last lines in {self.log}:{tail}\n"
            "Put that right and start again. `canonry doctor` checks the usual causes.",
        )

    def _output(self) -> str:
        with self.log.open("rb") as log:
            log.seek(self._log_start)
            return log.read().decode(errors="replace")
