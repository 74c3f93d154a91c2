"""Files that are not cards: what each one is instead, and what to do."""

import re
from collections.abc import Set
from typing import Any

from canonry_domain.problems import Invalid, TooLarge
from canonry_domain.scenarios.documents import NEEDED_FIELDS
from canonry_formats.loose import opening, opens_as_json

WANTED = "Choose a character card (PNG, JSON, CHARX or YAML), a lorebook, a scenario or a chat."
ZIP = b"PK\x03\x04"
GZIP = b"\x1f\x8b"
JPEG = b"\xff\xd8\xff"
ZIP_END = b"PK\x05\x06"
OTHER_PICTURE = re.compile(rb"\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp(avif|heic)", re.DOTALL)
JSON_AFTER_TEXT = re.compile(rb'[^{<\x00]{1,1000}\{\s*"')
CHAT_START = re.compile(rb'[^{]*\{[^{]{0,1000}"(chat_metadata|is_user|mes)"\s*:')
LOREBOOK_KEYS = {"entries", "lorebookVersion"}
CHAT_KEYS = {"chat_metadata", "user_name", "mes"}
AGNAI_KEYS = {"persona", "sampleChat"}


def check_container(data: bytes) -> None:
    """Raises for a file, in no container of cards, that its first bytes show is not text."""
    if not opening(data).strip():
        raise Invalid("empty_file", "The file is empty. Download or export it again.")
    if data.startswith(GZIP):
        raise Invalid("unsupported_archive", "This is a gzip. Unpack it, and import that.")
    if OTHER_PICTURE.match(data):
        raise Invalid(
            "not_a_card",
            "This picture is not a PNG, whatever its name, and has no character card in it. "
            "Sites often show a converted copy: use the card's download button.",
        )
    if data.startswith(b"\x89PNG"):
        raise truncated_png()


def check_kind(document: Any) -> None:
    """Raises for JSON that is known to be something else, even if it has a name."""
    first = document[0] if isinstance(document, list) and document else document
    if not isinstance(first, dict):
        raise no_card_in_json()
    spec = str(first.get("spec")).lower()
    if not (spec.startswith("chara_card") or "first_mes" in first):
        is_risu_book = first.get("type") == "risu" and isinstance(first.get("data"), list)
        if spec.startswith("lorebook") or first.keys() & LOREBOOK_KEYS or is_risu_book:
            raise Invalid("not_a_card", f"This is a lorebook, not a character card. {WANTED}")
        is_risu_chat = first.get("type") in ("risuChat", "risuAllChats")
        if is_risu_chat or ("messages" in first and "char_persona" not in first):
            raise _foreign_chat()
        if first.keys() & CHAT_KEYS and "char_persona" not in first:
            raise _chat_file()
        if first.keys() >= AGNAI_KEYS and "char_persona" not in first:
            raise Invalid(
                "not_a_card",
                "This character is in Agnai's own format, whose persona cannot be read. "
                "Download it from Agnai again, as a Tavern card.",
            )
    if first is not document:
        raise Invalid(
            "not_a_card",
            "This JSON is a list, and a card is one object. Save each card on its own.",
        )


def not_json(data: bytes, problem: Invalid) -> Invalid:
    """The best account of a file that did not parse."""
    if isinstance(problem, TooLarge):
        return problem
    if not opens_as_json(data):
        if JSON_AFTER_TEXT.match(data):
            return Invalid(
                "invalid_json",
                "The file has text before its JSON, such as a comment or a ``` line. "
                "Delete all that is outside the outermost { and }.",
            )
        return Invalid(
            "unknown_file", f"The file is neither a PNG, a CHARX, JSON nor a YAML card. {WANTED}"
        )
    return _chat_file() if CHAT_START.match(data) else problem


def no_card_in_json(keys: Set[str] = frozenset()) -> Invalid:
    lacking = " and ".join(f"`{key}`" for key in NEEDED_FIELDS if key not in keys)
    if lacking and ("premise" in keys or keys >= {"type", "title"}):
        return Invalid(
            "not_a_card", f"This is no character card, and as a scenario it lacks {lacking}."
        )
    return Invalid(
        "not_a_card",
        "What this file holds is no character card: it lacks a card's fields, such as "
        f"description, personality and first_mes. {WANTED}",
    )


def no_card_in_png() -> Invalid:
    return Invalid(
        "not_a_card",
        "This picture has no character card in it. Editors, chat apps and previews strip the "
        "card: download the original file, or the card's JSON.",
    )


def no_card_in_zip() -> Invalid:
    return Invalid(
        "not_a_card",
        "This zip has no card.json, so it is no CHARX. Unzip it, and import the files in it.",
    )


def truncated_png() -> Invalid:
    return Invalid(
        "damaged_file",
        "This PNG is cut short or damaged, and no card is left in it. Download the file again.",
    )


def damaged_card() -> Invalid:
    return Invalid(
        "damaged_file",
        "The card in this picture is damaged: it does not decode to JSON. "
        "Download the file again, or export the card as JSON.",
    )


def encrypted() -> Invalid:
    return Invalid(
        "encrypted_card",
        "This is an encrypted RisuAI card. Export it again from RisuAI as a plain PNG or JSON.",
    )


def _chat_file() -> Invalid:
    return Invalid(
        "unsupported_chat",
        "This chat file does not have one whole JSON object on each line. "
        "Import the .jsonl file as SillyTavern saves it.",
    )


def _foreign_chat() -> Invalid:
    return Invalid(
        "unsupported_chat",
        "This is a chat, not a character card. The chats of SillyTavern, RisuAI and Agnai "
        "can be imported as stories, and those of other apps cannot.",
    )
