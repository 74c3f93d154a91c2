"""Files on disk, as an import finds them. No link is followed, since one could lead to a secret."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from canonry_domain.problems import Invalid
from canonry_formats.folders.layout import FOLDERS, PRIVATE, SECRETS, SETTINGS, is_litter

EXTENSIONS = {
    *(".png", ".webp", ".jpg", ".jpeg", ".charx", ".yaml", ".yml"),
    *(".json", ".jsonl", ".lorebook", ".toml", ".zip"),
}
NOT_FOLLOWED = "It is a link or a special file, and is not followed."
_NOT_ENTERED = {"node_modules", ".git"}


class Directory:
    def __init__(self, top: Path) -> None:
        self.top = top
        self.sizes: dict[str, int] = {}
        """Of its ordinary files at any depth, by name. Names have forward slashes."""
        self.links: list[str] = []
        self.unread: dict[str, Invalid] = {}
        """The folders that cannot be listed."""
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            try:
                waiting += self._list(folder)
            except OSError as error:
                self.unread[folder.relative_to(top).as_posix()] = unreadable(error)

    def parts(self, name: str) -> Iterator[bytes]:
        try:
            yield (self.top / name).read_bytes()
        except OSError as error:
            raise unreadable(error) from None

    def loose_files(self) -> list[Path]:
        """For one that is no data folder: those that may be importable."""
        if {"server.js", "package.json"} <= self.sizes.keys():
            raise Invalid(
                "not_a_data_folder",
                "This is a program's folder, with no SillyTavern data in it. If its `data` is a "
                "link or lies elsewhere, name that folder.",
            )
        paths = [
            self.top / name
            for name in self.sizes
            if not is_litter(name) and not any(part.startswith(".") for part in name.split("/"))
        ]
        found = sorted(path for path in paths if path.suffix.lower() in EXTENSIONS)
        return [path for path in found if not is_private(path)]

    def _list(self, folder: Path) -> list[Path]:
        folders = []
        for path in folder.iterdir():
            found, name = path.lstat(), path.relative_to(self.top).as_posix()
            if stat.S_ISREG(found.st_mode):
                self.sizes[name] = found.st_size
            elif not stat.S_ISDIR(found.st_mode):
                self.links.append(name)
            elif path.name not in _NOT_ENTERED:
                folders.append(path)
        return folders


def is_directory(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError as error:
        raise unreadable(error) from None


def is_private(path: Path) -> bool:
    """`canonry import data/default-user/*` names the secrets along with the rest."""
    path = Path(os.path.realpath(path))  # Unlike `resolve`, it bears a link that leads to itself.
    if path.name.lower() in (SECRETS, SETTINGS, "config.yaml"):
        return True
    with suppress(OSError):
        for each in (path, *path.parents) if path.is_dir() else path.parents:
            if all((each.parent / name).exists() for name in (SETTINGS, "characters", "chats")):
                return each.name not in FOLDERS
    return False


def private() -> Invalid:
    return Invalid("private_file", f"{PRIVATE} Name SillyTavern's data folder as a whole.")


def unreadable(error: OSError) -> Invalid:
    return Invalid(
        "unreadable_file", f"It cannot be read: {error.strerror}. Check its name and permissions."
    )
