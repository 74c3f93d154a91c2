import json

import pytest

from canonry_domain.limits import Limits
from canonry_domain.problems import Invalid
from canonry_formats.scenarios import is_a_type, read_document

TOML = '# Mine\n\ntype = "free-form"\ntitle = "Café"\npremise = """\nOne.\nTwo."""\n'
DOCUMENT = {"type": "free-form", "title": "Café", "premise": "One.\nTwo."}


def read(data):
    return read_document(data, Limits())


def test_a_file_reads_the_same_however_an_editor_saved_it():
    for text in TOML, json.dumps(DOCUMENT, indent=2, ensure_ascii=False):
        for encoding in "utf-8", "utf-8-sig", "utf-16":
            for ending in "\n", "\r\n":
                assert read(text.replace("\n", ending).encode(encoding)) == DOCUMENT


def test_what_cannot_be_read_is_refused_with_its_cause():
    for data, cause in [
        (TOML.encode("cp1252"), "not UTF-8 at byte 39"),
        (TOML.replace('"Café"', "“Café”").encode(), "line 4"),
        (f"```toml\n{TOML}```".encode(), "line 1"),
        (f"// Mine\n{json.dumps(DOCUMENT)}".encode(), "line 1"),
        (b"title = " + b"[" * 5_000, "nested"),
        (b'{"premise": "One.",}', "JSON is broken"),
    ]:
        with pytest.raises(Invalid, match=cause):
            read(data)


def test_other_kinds_of_file_are_left_to_their_readers():
    for other in [
        b"name: Mira\ndescription: |\n  type = elf\n",
        b'{"id": "1", "name": "Mira", "first_mes": "Hi", "premise": "A ferry."}',
        b'{"name": "World", "entries": [{"parts": []}]}',
    ]:
        assert read(other) is None
    assert is_a_type(read(b'id = "duel"\nname = "Duel"'))
    assert not is_a_type(DOCUMENT | {"id": "1"})
