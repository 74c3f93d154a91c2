"""Postgres refuses to run as root, so root runs the embedded servers as `nobody`."""

import os
import pwd
import stat
from dataclasses import dataclass
from pathlib import Path

from canonry_domain.problems import Invalid
from canonry_runtime.places import is_root

# Names a process's own working folder, which it can use even below a folder closed to it.
OWN_FOLDER = Path("/proc/self/cwd")


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    def take(self, folder: Path) -> None:
        """Makes the folder this account's, with all in it: a home copied by root is root's."""
        if folder.stat().st_uid != self.uid:
            for path in *folder.rglob("*"), folder:
                os.chown(path, self.uid, self.gid, follow_symlinks=False)


def server_account() -> Account | None:
    """None means the present user."""
    if not is_root():
        return None
    try:
        entry = pwd.getpwnam("nobody")
    except KeyError:
        entry = None
    if entry is None or not OWN_FOLDER.exists():
        raise Invalid(
            "root_unsupported",
            "Postgres refuses to run as root, and this system has no other account to run it as. "
            "Start Canonry as an ordinary user, or set CANONRY_DATABASE_URL and CANONRY_REDIS_URL.",
        )
    return Account(entry.pw_uid, entry.pw_gid)


def open_to_all(folder: Path) -> bool:
    """Whether any account can reach the folder, or could once it is made."""
    existing = [path for path in (folder, *folder.parents) if path.exists()]
    return all(path.stat().st_mode & stat.S_IXOTH for path in existing)
