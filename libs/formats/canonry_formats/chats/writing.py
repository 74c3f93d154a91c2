"""A chat as SillyTavern saves it."""

from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import zip_longest
from typing import Any

from msgspec.structs import replace

from canonry_domain.imports.chat import Chat, ChatLine, Speaker
from canonry_domain.stories.story import NARRATOR
from canonry_formats.chats.files import ChatFile
from canonry_formats.chats.messages import text_of
from canonry_formats.chats.rows import as_row
from canonry_formats.loose import as_name, as_object

Fields = dict[str, Any]

# In the chat, at its depth, and in the system's voice.
NOTE_PLACE = {"note_position": 1, "note_role": 0}


class ChatWriter:
    """What is still as the `original` had it is written with all the fields that it had there."""

    def __init__(self, chat: Chat, original: ChatFile | None = None) -> None:
        """The original's characters are the first of the chat's."""
        self._chat, self._original = chat, original
        self._avatars = _avatars(chat.characters, original.chat.avatars if original else ())
        self._originals = enumerate(original.lines_as_written() if original else (), 1)

    def header(self, *, whole: bool) -> bytes:
        """Extensions keep summaries in a header, so a part of a chat gets a new one."""
        chat, original = self._chat, self._original if whole else None
        metadata = dict(as_object(original.header.get("chat_metadata"))) if original else {}
        if not original or _note(chat) != _note(original.chat):
            note = {"note_prompt": chat.authors_note, "note_depth": chat.authors_note_depth}
            metadata = NOTE_PLACE | metadata | note | {"note_interval": 1}
        if chat.lorebook:
            metadata["world_info"] = chat.lorebook
        names = {"user_name": chat.player, "character_name": chat.characters[0]}
        return as_row(names | (original.header if original else {}) | {"chat_metadata": metadata})

    def line(
        self,
        line: ChatLine,
        dates: Sequence[datetime],
        number: int | None = None,
        *,
        byline: str | None = None,
    ) -> bytes:
        """`dates` are its alternatives'. `number` is its place in the original, and only rises.

        A `byline` is shown in place of its speaker's name.
        """
        if kept := self._as_it_was(line, number):
            undated = {} if kept[0].at else {"send_date": _date(dates[line.chosen])}
            return as_row(kept[1] | self._renamed(line.speaker, kept[1]) | undated)
        return as_row(self._fields(line, dates) | ({"name": byline} if byline else {}))

    def _as_it_was(self, line: ChatLine, number: int | None) -> tuple[ChatLine, Fields] | None:
        if number is None:
            return None
        was, fields = next((each for n, each in self._originals if n == number), (line, None))
        if not fields or replace(was, at=line.at) != line:
            return None
        # A line is also the narrator's for want of a name, which the new header may supply.
        return (was, fields) if _is_named(fields) or line.speaker != "narrator" else None

    def _renamed(self, speaker: Speaker, fields: Fields) -> Fields:
        name = _name(self._chat, speaker)
        same = self._original and _name(self._original.chat, speaker) == name
        return {} if same and _is_named(fields) else {"name": name}

    def _fields(self, line: ChatLine, dates: Sequence[datetime]) -> Fields:
        extra = {"type": "narrator"} if line.speaker == "narrator" else {}
        fields: Fields = {
            "name": _name(self._chat, line.speaker),
            "is_user": line.speaker == "player",
            "is_system": line.hidden,
            "send_date": _date(dates[line.chosen]),
            "mes": line.alternatives[line.chosen],
            "extra": extra,
        }
        if isinstance(line.speaker, int) and len(self._avatars) > 1:
            fields["original_avatar"] = self._avatars[line.speaker]
        if len(line.alternatives) > 1:
            fields["swipes"], fields["swipe_id"] = line.alternatives, line.chosen
            fields["swipe_info"] = [{"send_date": _date(at), "extra": extra} for at in dates]
        return fields


def _is_named(fields: Fields) -> bool:
    return bool(as_name(text_of(fields.get("name"))))


def _note(chat: Chat) -> tuple[str, int] | None:
    return (chat.authors_note, chat.authors_note_depth) if chat.authors_note else None


def _name(chat: Chat, speaker: Speaker) -> str:
    if isinstance(speaker, int):
        return chat.characters[speaker]
    return chat.player if speaker == "player" else NARRATOR.name


def _avatars(names: Sequence[str], known: Sequence[str]) -> list[str]:
    """As SillyTavern names its cards' files: Mira.png, then Mira1.png."""
    avatars: list[str] = []
    for name, avatar in zip_longest(names, known[: len(names)]):
        files = (f"{name}{n or ''}.png" for n in range(len(names) + len(known)))
        avatars.append(avatar or next(each for each in files if each not in (*avatars, *known)))
    return avatars


def _date(at: datetime) -> str:
    return at.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
