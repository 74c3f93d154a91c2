"""The embedded Redis-compatible server. It saves nothing: all that it holds can be lost."""

import socket
from pathlib import Path

from canonry_runtime.account import Account
from canonry_runtime.children import Program

SOCKET = "valkey.sock"
OPTIONS = ["--port", "0", "--unixsocket", SOCKET, "--unixsocketperm", "700", "--save", ""]


def url(sockets: Path) -> str:
    return f"unix://{sockets / SOCKET}"


def program(prefix: Path, folder: Path, sockets: Path, account: Account | None) -> Program:
    def ready() -> bool:
        with socket.socket(socket.AF_UNIX) as connection:
            return connection.connect_ex(str(sockets / SOCKET)) == 0

    return Program(
        name="valkey",
        command=[prefix / "bin/valkey-server", *OPTIONS],
        env={"LC_ALL": "C"},
        cwd=folder,
        account=account,
        ready=ready,
    )
