"""The embedded Postgres: its data in `folder/postgres`, and its socket in `folder`."""

import shutil
import signal
from dataclasses import replace
from pathlib import Path

from canonry_domain.problems import Conflict
from canonry_runtime.account import OWN_FOLDER, Account
from canonry_runtime.children import Program
from canonry_runtime.processes import end, working_in
from canonry_runtime.supervisor import Supervisor

MAJOR = "18"
ROLE = DATABASE = "canonry"
SOCKET = ".s.PGSQL.5432"

INITDB_OPTIONS = [
    f"--username={ROLE}",
    # The folder that holds the socket is the lock on the door.
    "--auth-local=trust",
    "--auth-host=reject",
    "--encoding=UTF8",
    "--locale=C",
    "--locale-provider=builtin",
    "--builtin-locale=C.UTF-8",
]
SERVER_OPTIONS = [
    "--listen_addresses=",
    # Relative to the data, so that it needs no quoting and is never too long.
    "--unix_socket_directories=..",
    "--port=5432",
    # An error's details and statement can quote a story.
    "--log_error_verbosity=terse",
    "--log_min_error_statement=panic",
]


def url(sockets: Path) -> str:
    return f"postgresql://{ROLE}@/{DATABASE}?host={sockets}&port=5432"


def create(supervisor: Supervisor, prefix: Path, folder: Path, account: Account | None) -> None:
    """Makes the cluster if there is none. It gets its name last, so half of one is never used."""
    data, draft = folder / "postgres", folder / "postgres.new"
    if data.exists():
        _check_version(data)
        return
    end(working_in(draft, "postgres"), signal.SIGKILL)
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    if account:
        account.take(draft)
    initdb = _program("initdb", [prefix / "bin/initdb", *INITDB_OPTIONS], draft, account)
    supervisor.run_once(initdb)
    alone: list[str | Path] = [
        prefix / "bin/postgres",
        "--single",
        "--exit_on_error=on",
        "postgres",
    ]
    supervisor.run_once(replace(initdb, command=alone), f"CREATE DATABASE {DATABASE}\n".encode())
    draft.rename(data)


def program(prefix: Path, folder: Path, account: Account | None) -> Program:
    data = folder / "postgres"
    pid_file = data / "postmaster.pid"

    def ready() -> bool:
        try:
            return pid_file.read_bytes().split()[-1:] == [b"ready"]
        except FileNotFoundError:
            return False

    def tidy() -> None:
        # Backends outlive a killed postmaster. Once they are gone the lock files are stale, but
        # Postgres would believe them if their pid were a zombie's or had been reused.
        end(working_in(data, "postgres"), signal.SIGQUIT)
        pid_file.unlink(missing_ok=True)
        (folder / f"{SOCKET}.lock").unlink(missing_ok=True)

    server = _program("postgres", [prefix / "bin/postgres", *SERVER_OPTIONS], data, account)
    # On SIGTERM it would wait for every client to leave.
    return replace(server, ready=ready, tidy=tidy, stop_signal=signal.SIGINT)


def _program(name: str, command: list[str | Path], data: Path, account: Account | None) -> Program:
    env = {"PGDATA": str(OWN_FOLDER if account else data), "LC_ALL": "C", "TZ": "UTC"}
    return Program(name=name, command=command, env=env, cwd=data, account=account)


def _check_version(data: Path) -> None:
    version = data / "PG_VERSION"
    if version.exists() and (found := version.read_text().strip()) != MAJOR:
        raise Conflict(
            "postgres_version",
            f"{data} was made by Postgres {found}, and this Canonry runs Postgres {MAJOR}. "
            "Use the version of Canonry that made it, or another --home.",
        )
