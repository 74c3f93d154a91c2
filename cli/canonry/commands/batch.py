"""The files and folders of one `canonry import`. None that fails stops the others."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from canonry.client import CanonryError, Client
from canonry.commands import backlog
from canonry.commands.columns import line
from canonry.commands.data_folders import send_folder, show_folder, zipped_folder
from canonry.commands.directories import (
    NOT_FOLLOWED,
    Directory,
    is_directory,
    is_private,
    private,
    unreadable,
)
from canonry.commands.output import hide_passwords
from canonry.commands.server import HOPELESS, as_problem
from canonry.commands.upload import upload
from canonry_domain.problems import Invalid, Problem
from canonry_domain.text import clean, one_line
from canonry_formats.controls import inert
from canonry_formats.folders.layout import is_unmistakable
from canonry_formats.loose import OPENING_BYTES, opening
from canonry_runtime.terminal import say

Result = dict[str, Any]
STORY_KINDS = "chat", "archive"
# The server tells a file's kind. These only settle the order in which files are sent.
CHAT_MARK = re.compile(r'"(?:mes|msg)"\s*:|"risu(?:Chat|AllChats)"')
SCENARIO_MARK = re.compile(r'^[ \t]*premise\s*=|"premise"\s*:', re.MULTILINE)


class Batch:
    def __init__(self, client: Client, *, preview: bool, quiet: bool) -> None:
        self._client, self._preview, self._quiet = client, preview, quiet
        self.results: list[Result] = []

    @property
    def has_failed(self) -> bool:
        items = (item for result in self.results for item in result.get("items", ()))
        return any("error" in each for each in self.results) or any(i["problem"] for i in items)

    def take(self, *paths: Path) -> None:
        """Their results are in the order given, whatever the order in which they are sent."""
        found = [each for path in paths for each in self._found(path)]
        for result, what in sorted(found, key=lambda each: _rank(each[1])):
            with self._recorded(result):
                if isinstance(what, Directory):
                    result |= send_folder(self._client, what, preview=self._preview)
                else:
                    result |= self._file(what)
                if not self._quiet:
                    self._show(result)

    def attend(self, *, wait: bool, approved: bool) -> None:
        for result in self.results:
            with self._recorded(result):
                if result.get("kind") in STORY_KINDS:
                    result["backlog"] = backlog.attend(
                        self._client, result["id"], result["name"], wait=wait, approved=approved
                    )
                elif chats := [each for each in result.get("items", ()) if _has_new_lines(each)]:
                    ids = [each["id"] for each in chats]
                    found = backlog.attend_all(self._client, ids, wait=wait, approved=approved)
                    for chat, each in zip(chats, found, strict=True):
                        chat["backlog"] = each

    def _found(self, path: Path) -> Iterator[tuple[Result, Path | Directory]]:
        """Each file or data folder that there is to send, with the result to fill in."""
        result: Result = {"file": clean(str(path))}
        self.results.append(result)
        with self._recorded(result):
            if is_private(path):
                raise private()
            if not is_directory(path):
                yield result, path
            elif is_unmistakable((directory := Directory(path)).sizes):
                yield result, directory
            else:
                for file in self._loose(directory):
                    yield from self._found(file)

    def _file(self, path: Path) -> Result:
        try:
            file = path.open("rb")
        except OSError as error:
            raise unreadable(error) from None
        with file:
            if file.seekable() and (zip_ := zipped_folder(file)):
                return send_folder(self._client, zip_, preview=self._preview)
        return {} if self._preview else upload(self._client, path)

    def _loose(self, directory: Directory) -> list[Path]:
        """Its files have results, in place of its own."""
        if not (files := directory.loose_files()) and not directory.unread:
            raise Invalid("empty_folder", "It holds no cards, lorebooks or chats. Name another.")
        self.results.pop()
        for name in directory.links:
            _tell(f"{directory.top / name}: {NOT_FOLLOWED}")
        for name, problem in directory.unread.items():
            self.results.append({"file": clean(str(directory.top / name))})
            _fail(self.results[-1], problem)
        return files

    @contextmanager
    def _recorded(self, result: Result) -> Iterator[None]:
        try:
            yield
        except CanonryError as error:
            told = (each.keys() - {"file"} for each in self.results if each is not result)
            if isinstance(error, HOPELESS) and not any(told):
                raise
            _fail(result, as_problem(error))
        except Problem as problem:
            _fail(result, problem)

    def _show(self, result: Result) -> None:
        file, kind = result["file"], result.get("kind")
        if kind == "folder":
            show_folder(result, preview=self._preview)
        elif kind is None:
            line(f"{file}: would be sent. Only a SillyTavern data folder is looked into.")
        elif kind in STORY_KINDS:
            address = hide_passwords(f"{self._client.url}/stories/{result['id']}")
            line(f'{file}: the story "{result["name"]}" is at {address}')
        else:
            line(
                f'{file}: imported the {kind.replace("_", " ")} "{result["name"]}" ({result["id"]})'
            )
        for warning in result.get("warnings", ()):
            _tell(warning, indent="  ")


def _rank(what: Path | Directory) -> int:
    """A scenario needs its type, and a chat is matched to the library as it is by then."""
    if isinstance(what, Directory):
        return 0
    start = ""
    with suppress(OSError):  # Sending it says why.
        if what.is_file():  # A pipe can be read only once.
            with what.open("rb") as file:
                start = opening(file.read(OPENING_BYTES))
    if what.suffix.lower() == ".jsonl" or CHAT_MARK.search(start):
        return 2
    return 1 if SCENARIO_MARK.search(start) else 0


def _has_new_lines(item: Result) -> bool:
    return item["kind"] == "chat" and item["state"] in ("new", "updated")


def _fail(result: Result, problem: Problem) -> None:
    result["error"] = {"code": problem.code, "detail": hide_passwords(problem.detail)}
    _tell(f"{result['file']}: {result['error']['detail']}")


def _tell(text: str, indent: str = "") -> None:
    say(indent + inert(one_line(clean(text))))
