"""Files of scenarios and of their types, in TOML or JSON."""

import json
import re
import tomllib
from typing import Literal

import tomli_w

from canonry_domain.documents import parse_json
from canonry_domain.limits import Limits
from canonry_domain.problems import Invalid, TooLarge
from canonry_domain.scenarios.documents import NEEDED_FIELDS, Document
from canonry_formats.loose import opening
from canonry_formats.storable import write_json

Format = Literal["toml", "json"]

# No other file that can be imported is TOML, so its first line is enough to tell by.
_TOML = re.compile(
    r"""["']?[\w.-]+["']?[ \t]*=[ \t]*[^=\s]|\[\[[a-z_. ]+\]\]|\[[a-z_. ]+\][ \t]*$"""
)
# These find a scenario with something wrong above it, whose parser can then name the line.
_TOML_PREMISE = re.compile(r"^premise\s?=", re.MULTILINE)
_JSON_STARTS = "{", "```", "//"
_JSON_KEY = re.compile(r'"(?:premise|parts|guidance|secrets)"\s*:')
_OTHER_APPS_KEYS = {"spec", "entries", "first_mes", "personality", "messages", "mes"}


def read_document(data: bytes, limits: Limits) -> Document | None:
    """None if the file is of some other kind."""
    start = opening(data).lstrip()
    lines = (line for line in map(str.strip, start.splitlines()) if line and line[0] != "#")
    if _TOML.match(next(lines, "")) or _TOML_PREMISE.search(start):
        if len(data) > limits.json_bytes:
            raise TooLarge(
                "scenario_too_large",
                f"The scenario has more bytes than the limit of {limits.name('json_bytes')}. "
                "Move some of it to a lorebook.",
            )
        # By way of JSON, whose reader cleans text and bounds nesting. A date becomes its text.
        document: Document = parse_json(json.dumps(read_toml(data), default=str), limits)
        return document
    if len(data) > limits.json_bytes or not (
        start.startswith(_JSON_STARTS) and _JSON_KEY.search(start)
    ):
        return None
    document = parse_json(data, limits)
    needed = len(set(NEEDED_FIELDS).intersection(document))
    alike = needed == 2 or is_a_type(document)
    return document if needed == 3 or (alike and _OTHER_APPS_KEYS.isdisjoint(document)) else None


def is_a_type(document: Document) -> bool:
    return "id" in document and document.keys().isdisjoint(NEEDED_FIELDS)


def read_toml(data: bytes) -> Document:
    try:
        return tomllib.loads(data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        raise Invalid(
            "invalid_toml",
            f"The file is not {error.encoding.upper()} at byte {error.start}. Save it as UTF-8.",
        ) from None
    except ValueError as error:
        raise Invalid("invalid_toml", f"The TOML is broken: {error}. Correct it there.") from None
    except RecursionError:
        raise Invalid("invalid_toml", "The TOML is nested too deeply. Flatten it.") from None


def write_document(document: Document, file_format: Format) -> bytes:
    if file_format == "json":
        return write_json(document)
    return tomli_w.dumps(document, multiline_strings=True).encode()
