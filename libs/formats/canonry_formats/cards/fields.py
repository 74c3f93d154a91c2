"""A card's JSON as a Card. Real cards follow the specifications loosely, and so does this."""

import re
from typing import Any

from canonry_domain.characters.card import Card
from canonry_domain.characters.examples import blocks
from canonry_domain.context.chat import Role
from canonry_domain.limits import Limits
from canonry_domain.lore.book import Book
from canonry_domain.text import one_line
from canonry_formats.cards import refusals
from canonry_formats.loose import NAME_CHARS, UNNAMED, as_object, file_stem, note_depth
from canonry_formats.lorebooks.books import read_book
from canonry_formats.lorebooks.entries import ROLES
from canonry_formats.lorebooks.files import book_in
from canonry_formats.lorebooks.values import one_of

ALIASES = {
    "name": ("char_name",),
    "description": ("char_persona", "context"),
    "scenario": ("world_scenario",),
    "first_mes": ("char_greeting", "greeting"),
    "mes_example": ("example_dialogue",),
    "creator_notes": ("creatorcomment",),
}
# Many other things have a name and a description. These fields mark a card that has no `spec`.
TELLTALES = {
    *("personality", "scenario", "first_mes", "mes_example", "alternate_greetings"),
    *("char_name", "char_persona", "char_greeting", "world_scenario", "example_dialogue"),
}
PLAINEST_FIELDS = {"name", "description", "context", "greeting"}
NEWEST_SPEC = (3, 0)


class Fields:
    """The fields of one card. Whatever had to be skipped or guessed is added to `warnings`."""

    def __init__(self, document: Any) -> None:
        self.warnings: list[str] = []
        self.document = document
        self._layers = _layers_of(document)
        version = re.match(r"(\d{1,4})(?:\.(\d{1,4}))?", str(document.get("spec_version")))
        self.is_newer = False
        if version and (int(version[1]), int(version[2] or 0)) > NEWEST_SPEC:
            self.is_newer = True
            self.warnings.append(
                f"The card follows version {version[0]} of the format, which is newer than 3.0. "
                "Fields that were added since are not used."
            )

    def to_card(self, file_name: str) -> Card:
        return Card(
            name=self._name(file_name),
            nickname=self._label("nickname"),
            description=self.text("description"),
            personality=self.text("personality"),
            scenario=self.text("scenario"),
            first_message=self.text("first_mes"),
            alternate_greetings=self._texts("alternate_greetings"),
            group_greetings=self._texts("group_only_greetings"),
            examples=self._examples(),
            depth_prompt=self.text("extensions", "depth_prompt", "prompt"),
            depth_prompt_depth=note_depth(self.get("extensions", "depth_prompt", "depth")),
            depth_prompt_role=self._role(),
            system_prompt=self.text("system_prompt"),
            post_history_instructions=self.text("post_history_instructions"),
            creator=self._label("creator"),
            creator_notes=self.text("creator_notes"),
            character_version=self._label("character_version"),
            tags=self._tags(),
        )

    def to_book(self, name: str, limits: Limits) -> tuple[Book, list[str]]:
        """The card's own lorebook, which may be empty, and what was skipped in it."""
        written = self.get("character_book")
        book = {"entries": written} if isinstance(written, list) else as_object(written)
        book = book_in(book) or book
        if written and not isinstance(book.get("entries", written), list | dict | None):
            self.warnings.append(
                "The card's character_book has no list of entries. It was skipped."
            )
        return read_book(book, name, limits)

    def get(self, *path: str) -> Any:
        """The value at a path, or None. `data` wins over the copies beside it, even when empty."""
        value = None
        for layer in self._layers:
            found = [layer.get(key) for key in (path[0], *ALIASES.get(path[0], ()))]
            if found := [item for item in found if item is not None]:
                value = next(filter(None, found), found[0])
                break
        for key in path[1:]:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def text(self, *path: str) -> str:
        """A field as text. A list of strings, as cards written by hand have, gives a line each."""
        return "\n".join(self._texts(*path))

    def _texts(self, *path: str) -> tuple[str, ...]:
        value = self.get(*path)
        items = value if isinstance(value, list) else [value]
        if any(item and isinstance(item, dict | list | bool) for item in items):
            self.warnings.append(
                f"The card's {'.'.join(path)} holds something that is not text. It was skipped."
            )
        texts = (str(item) for item in items if type(item) in (str, int, float))
        return tuple(re.sub(r"\r\n?", "\n", text).strip() for text in texts if text.strip())

    def _label(self, field: str) -> str:
        label = one_line(self.text(field))
        if len(label) > NAME_CHARS:
            self.warnings.append(f"The card's {field} was cut to {NAME_CHARS} characters.")
        return label[:NAME_CHARS].rstrip()

    def _name(self, file_name: str) -> str:
        if name := self._label("name"):
            return name
        name = file_stem(file_name) or UNNAMED
        self.warnings.append(f'The card has no name, so the character is called "{name}".')
        return name

    def _examples(self) -> str:
        """Editors leave a bare marker in a card that has no examples."""
        examples = self.text("mes_example")
        return examples if blocks(examples) else ""

    def _role(self) -> Role:
        try:
            return one_of(ROLES)(self.get("extensions", "depth_prompt", "role"))
        except ValueError:
            return "system"

    def _tags(self) -> tuple[str, ...]:
        tags = self._texts("tags")
        if isinstance(self.get("tags"), str):
            tags = tuple(",".join(tags).split(","))
        return tuple(dict.fromkeys(filter(None, map(one_line, tags))))


def _layers_of(document: Any) -> list[dict[str, Any]]:
    """The objects that hold the card's fields, the foremost first. Raises if this is no card."""
    refusals.check_kind(document)
    layers = [layer for layer in (document.get("data"), document) if isinstance(layer, dict)]
    declared = str(document.get("spec")).lower().startswith("chara_card")
    for layer in layers:
        plain = layer.keys() & PLAINEST_FIELDS
        if layer.keys() & TELLTALES or (declared and plain) or plain >= {"context", "greeting"}:
            return layers
        if "name" in plain and len(plain) > 1 and layer.keys() <= plain | {"tags", "creator"}:
            return layers
    raise refusals.no_card_in_json(document.keys())
