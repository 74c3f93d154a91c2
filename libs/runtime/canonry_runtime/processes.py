"""Finding and ending processes that an earlier run left behind, and no others."""

import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil
from msgspec import Struct

GRACE_SECONDS = 10
# The kernel works a start time out from the boot time, which it rounds.
START_TOLERANCE_SECONDS = 1.5


class Identity(Struct, frozen=True):
    """Pids are reused, so a process is known by its pid together with its start time."""

    pid: int
    started_at: float

    @classmethod
    def of(cls, pid: int) -> Self:
        return cls(pid, psutil.Process(pid).create_time())

    def find(self) -> psutil.Process | None:
        with suppress(psutil.Error, ValueError):
            process = psutil.Process(self.pid)
            same = abs(process.create_time() - self.started_at) < START_TOLERANCE_SECONDS
            if same and _alive(process):
                return process
        return None

    def listens_on(self, port: int) -> bool:
        with suppress(psutil.Error):
            if process := self.find():
                return any(
                    connection.status == psutil.CONN_LISTEN and connection.laddr.port == port
                    for connection in process.net_connections("tcp")
                )
        return False


def working_in(folder: Path, name: str) -> list[psutil.Process]:
    """The processes of one program that work in a folder of ours, whoever their parent is now."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.name() == name and process.cwd() == str(folder):
                found.append(process)
    return found


def end(processes: Sequence[psutil.Process], ask: int) -> None:
    """Asks them to stop, and kills those that do not."""
    for number in ask, signal.SIGKILL:
        for process in processes:
            with suppress(psutil.Error):
                process.send_signal(number)
        deadline = time.monotonic() + GRACE_SECONDS
        while any(map(_alive, processes)) and time.monotonic() < deadline:
            time.sleep(0.02)


def _alive(process: psutil.Process) -> bool:
    # In a container with no init, nobody collects a dead orphan, and it stays a zombie.
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
