"""Reading an archive that anyone may have made, a line at a time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath
from typing import IO, Any

import msgspec
from msgspec.structs import replace

from canonry_domain.archives.shelved import BookRevision, PersonRevision
from canonry_domain.archives.values import MAX_WHOLE, Unsound, damaged, require
from canonry_domain.characters.card import Card
from canonry_domain.documents import parse_json
from canonry_domain.limits import Limits
from canonry_domain.lore.book import Entry
from canonry_domain.problems import Invalid, TooLarge
from canonry_domain.text import UNSTORABLE
from canonry_formats.archives import layout
from canonry_formats.archives.layout import (
    BookLine,
    EntryLine,
    Label,
    LoggedEvent,
    Manifest,
    PersonLine,
)
from canonry_formats.pictures import make_picture, size_of
from canonry_formats.portraits import make_portrait
from canonry_formats.zips import Zip, is_zip

# A line can hold a whole request, with what the server added to it.
JSON_BODIES_A_LINE = 4


def is_archive(file: IO[bytes], limits: Limits) -> bool:
    """Raises Invalid for a zip that cannot be used, whatever is in it."""
    file.seek(0)
    return file.read(2) == b"PK" and is_zip(file) and _folder(Zip(file, limits)) is not None


class Archive:
    """It checks each line alone. Whether the log makes a story is for the domain to say."""

    def __init__(self, file: IO[bytes], limits: Limits) -> None:
        self._zip, self._limits = Zip(file, limits), limits
        self._folder, self._sizes = _folder(self._zip) or "", self._zip.sizes
        with _reading(layout.MANIFEST):
            fields = self._parse(self._read(layout.MANIFEST, "json_bytes"))
            if (version := msgspec.convert(fields, Label).version) > layout.VERSION:
                raise newer(f"it is of version {version:,}, and this one reads {layout.VERSION}")
            self.manifest = msgspec.convert(fields, Manifest)

    def events(self) -> Iterator[LoggedEvent]:
        number = 0
        for number, (where, fields) in enumerate(self._lines(layout.LOG), 1):
            with _reading(where):
                event = msgspec.convert(fields, LoggedEvent)
                require(event.version == number, f"event {number:,} is missing or out of order")
            yield event
        if number != self.manifest.events:
            raise damaged(layout.LOG, f"it has {number:,} events of {self.manifest.events:,}")

    def people(self) -> Iterator[PersonRevision]:
        """Each one's revisions, from the first."""
        order, kinds, portraits = _Order(), dict[str, str](), set[str | None]()
        for where, fields in self._lines(layout.PEOPLE):
            with _reading(where):
                line = msgspec.convert(fields, PersonLine)
                order.take(line.id, line.revision)
                require(kinds.setdefault(line.id, line.kind) == line.kind, "`kind` has changed")
                _check_card(line.card)
                portrait, file = self._file(line.portrait), self._file(line.file)
                if portrait is not None and line.portrait not in portraits:
                    require(_is_portrait(portrait), "the portrait is not a WebP picture")
                    portraits.add(line.portrait)
            yield PersonRevision(
                id=line.id,
                kind=line.kind,
                revision=line.revision,
                deleted=line.deleted,
                card=line.card,
                portrait=portrait,
                file=file,
            )

    def lorebooks(self) -> Iterator[BookRevision]:
        """Each one's revisions, from the first."""
        order, before, changed = _Order(), dict[str, Entry](), dict[str, Entry]()
        for where, fields in self._lines(layout.LOREBOOKS):
            with _reading(where):
                line = msgspec.convert(fields, EntryLine | BookLine)
                if isinstance(line, EntryLine):
                    changed[line.entry.id] = line.entry
                    self._count_entries(len(changed))
                    continue
                order.take(line.id, line.revision)
                self._count_entries(len(line.entry_ids))
                known = (before if line.revision > 1 else {}) | changed
                before, changed = {id_: known[id_] for id_ in line.entry_ids if id_ in known}, {}
                require(len(before) == len(line.entry_ids), "an entry is missing or repeated")
            book = replace(line.book, entries=tuple(before.values()))
            yield BookRevision(id=line.id, revision=line.revision, deleted=line.deleted, book=book)

    def picture(self, picture_id: str, size: tuple[int, int]) -> bytes:
        """It is served as it is, since drawing it again at each import would wear it out."""
        name = layout.PICTURE.format(picture_id)
        with _reading(name):
            picture = self._read(name, "picture_bytes")
            require(_is_picture(picture, size), "it is not the WebP picture that the log describes")
        return picture

    def copy_chat(self, to: IO[bytes]) -> None:
        """The file that the story was imported from, if it was."""
        if self._folder + layout.CHAT in self._zip:
            to.writelines(self._zip.parts(self._folder + layout.CHAT))

    def _lines(self, name: str) -> Iterator[tuple[str, Any]]:
        if self._folder + name not in self._zip:
            raise damaged("its zip", f"{name} is missing")
        longest = JSON_BODIES_A_LINE * self._limits.json_bytes
        for number, line in enumerate(_split(self._zip.parts(self._folder + name), longest), 1):
            where = f"line {number:,} of {name}"
            if len(line) > longest:
                raise TooLarge(
                    "archive_line_too_long",
                    f"In this archive, {where} has more bytes than {JSON_BODIES_A_LINE} times the "
                    f"limit of {self._limits.name('json_bytes')}. Raise the limit.",
                )
            if line.strip():
                with _reading(where):
                    fields = self._parse(line)
                yield where, fields

    def _parse(self, data: bytes) -> Any:
        return parse_json(data, self._limits, _storable)

    def _file(self, name: str | None) -> bytes | None:
        return None if name is None else self._read(name, "upload_bytes")

    def _read(self, name: str, limit: str) -> bytes:
        size = self._sizes.get(self._folder + name)
        require(size is not None, "it names a file that the zip does not have")
        if (size or 0) > getattr(self._limits, limit):
            raise TooLarge(
                "archive_file_too_large",
                f"In this archive, {name:.100} has more bytes than the limit of "
                f"{self._limits.name(limit)}. Raise the limit.",
            )
        return self._zip.read(self._folder + name)

    def _count_entries(self, count: int) -> None:
        if count > self._limits.lore_entries:
            raise TooLarge(
                "too_many_entries",
                "A lorebook in this archive has more entries than the limit of "
                f"{self._limits.name('lore_entries')}. Raise the limit.",
            )


def newer(how: str) -> Invalid:
    return Invalid(
        "newer_archive", f"This archive is from a newer Canonry: {how}. Update, then import it."
    )


class _Order:
    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._next = "", 0

    def take(self, id_: str, revision: int) -> None:
        first = revision == 1 and id_ not in self._seen
        require(first or (id_, revision) == self._next, "a revision is missing or out of order")
        self._seen.add(id_)
        self._next = id_, revision + 1


@contextmanager
def _reading(where: str) -> Iterator[None]:
    try:
        yield
    except TooLarge:
        raise
    except (Unsound, msgspec.ValidationError) as error:
        raise damaged(where, error) from None
    except Invalid as problem:
        if problem.code != "invalid_json":
            raise
        raise damaged(where, "it is not JSON") from None


def _folder(zipped: Zip) -> str | None:
    """One that was unpacked and zipped again has all its files in a folder."""
    names = sorted(zipped.sizes, key=len)
    found = (n for n in names if PurePosixPath(n).name == layout.MANIFEST and n.count("/") <= 1)
    return next((name.removesuffix(layout.MANIFEST) for name in found), None)


def _split(parts: Iterator[bytes], longest: int) -> Iterator[bytes]:
    """It ends with the first line that is too long, cut short."""
    rest = b""
    for part in parts:
        *lines, rest = (rest + part).split(b"\n")
        yield from lines
        if len(rest) > longest:
            break
    yield rest


def _storable(text: str, _: object) -> str:
    if UNSTORABLE.search(text):
        raise Unsound("a text has a NUL or a broken character")
    return text


def _check_card(card: Card) -> None:
    require(card.name.strip(), "the name is empty")
    require(0 <= card.depth_prompt_depth <= MAX_WHOLE, "`depth_prompt_depth` is out of range")


def _is_picture(picture: bytes, size: tuple[int, int]) -> bool:
    with suppress(Invalid):
        fits = picture.startswith(b"RIFF") and size_of(picture) == size
        return fits and bool(make_picture(picture))
    return False


def _is_portrait(picture: bytes) -> bool:
    """It is served as it is, since drawing it again would make it another revision."""
    with suppress(Invalid):
        return picture.startswith(b"RIFF") and bool(make_portrait(picture))
    return False
