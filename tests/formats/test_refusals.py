import base64
import json
import tracemalloc

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from canonry_domain.limits import MB, Limits
from canonry_domain.problems import Invalid, TooLarge
from canonry_formats.cards import read_card
from tests.support.cards import (
    FIELDS,
    card_json,
    card_png,
    charx,
    chunk,
    plain_png,
    png_with,
    text_chunk,
    webp_with,
    zipped,
)

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def as_json(*documents):
    return "\n".join(map(json.dumps, documents)).encode()


HEADER = {"user_name": "You", "character_name": "Wren", "chat_metadata": {}}
LINE = {"name": "Wren", "is_user": False, "mes": "Hm."}
AGNAI = {
    "name": "Wren",
    "greeting": "Hm.",
    "scenario": "",
    "sampleChat": "",
    "persona": {"kind": "text", "attributes": {"text": ["A keeper."]}},
}
ALIAS_BOMB = b"context: &0 tide\n" + b"".join(
    b"%d: &%d [*%d, *%d]\n" % (n + 1, n + 1, n, n) for n in range(50)
)
REFUSALS = {
    "empty": (b"", "empty_file", "empty"),
    "blank": (b" \r\n", "empty_file", "empty"),
    "picture": (plain_png(), "not_a_card", "no character card"),
    "jpeg": (b"\xff\xd8\xff\xe0 pixels", "not_a_card", "not a PNG"),
    "webp": (b"RIFF\n\0\0\0WEBPVP8 ", "not_a_card", "not a PNG"),
    "cut png": (card_png()[:-40], "damaged_file", "cut short"),
    "cut signature": (card_png()[:6], "damaged_file", "cut short"),
    "bad base64": (png_with(text_chunk("chara", b"abcde")), "damaged_file", "does not decode"),
    "bad zlib": (png_with(chunk(b"zTXt", b"chara\0\0nonsense")), "damaged_file", "compressed"),
    "other chunk": (png_with(text_chunk("ccv3", b'{"a": 1}')), "not_a_card", "no character card"),
    "encrypted": (png_with(text_chunk("chara", b"rcc||rccv1||x")), "encrypted_card", "RisuAI"),
    "zip": (zipped({"notes.txt": b"Hm."}), "not_a_card", "no card.json"),
    "empty zip": (zipped({}), "not_a_card", "no card.json"),
    "two cards": (zipped({"a/card.json": b"", "b/card.json": b""}), "not_a_card", "Unzip"),
    "cut charx": (charx()[:-30], "unusable_zip", "cut short"),
    "broken charx": (zipped({"card.json": b'{"name" 1}'}), "invalid_json", "line 1"),
    "climbing charx": (charx({"../icon.png": b""}), "unsafe_path", "../icon.png"),
    "broken yaml": (b"name: Wren\ncontext: Age: 40", "invalid_yaml", "line 2"),
    "macro in yaml": (b"name: Wren\ncontext: {{char}}", "invalid_yaml", "line 2: a value that"),
    "macro and text in yaml": (b"context: {{char}} is dry.", "invalid_yaml", "needs quotes"),
    "yaml not utf-8": ("context: Renée's".encode("cp1252"), "invalid_yaml", "UTF-8"),
    "yaml in itself": (b"name: Wren\ncontext: &a [*a]", "invalid_yaml", "alias"),
    "deep yaml": (
        b"context: " + b"[" * 100 + b"]" * 100,
        "json_too_deep",
        "CANONRY_MAX_JSON_DEPTH",
    ),
    "yaml aliases": (ALIAS_BOMB, "yaml_too_large", "CANONRY_MAX_JSON_BYTES"),
    "damaged webp card": (webp_with(b'{"name": "Wr'), "damaged_file", "does not decode"),
    "webp with a caption": (webp_with(b"ASCII\0\0\0A lighthouse"), "not_a_card", "no character"),
    "webp with numbers": (webp_with(b"123,34,,999"), "not_a_card", "no character"),
    "broken yaml tag": (b"context: !%ed%a0%80 Dry", "invalid_yaml", "tag"),
    "fenced yaml": (b"```yaml\ncontext: Keeper\n```", "invalid_yaml", "``` lines"),
    "other yaml": (b"name: a\ndescription: b\nmain: c", "not_a_card", "lacks"),
    "broken json": (b'{\n"name": "Wren",\n"first_mes" "Hi"}', "invalid_json", "line 3"),
    "fenced json": (b"```json\n" + card_json() + b"\n```", "invalid_json", "text before"),
    "commented json": (b"// Mine\n" + card_json(), "invalid_json", "text before"),
    "not utf-8": ('{"name": "Renée"}'.encode("cp1252"), "invalid_json", "UTF-8"),
    "deep json": (b"[" * 100_000, "json_too_deep", "CANONRY_MAX_JSON_DEPTH"),
    "text": (b"name: Wren", "unknown_file", "neither"),
    "scalar": (b"null", "not_a_card", "no character card"),
    "empty object": (b"{}", "not_a_card", "no character card"),
    "hollow card": (as_json({"spec": "chara_card_v2", "data": {}}), "not_a_card", "lacks"),
    "package": (as_json({"name": "a", "description": "b", "main": "c"}), "not_a_card", "lacks"),
    "list": (as_json([FIELDS]), "not_a_card", "a list"),
    "book": (as_json({"name": "Sea", "description": "", "entries": {}}), "not_a_card", "lorebook"),
    "v3 book": (
        as_json({"spec": "lorebook_v3", "data": {"name": "Sea"}}),
        "not_a_card",
        "lorebook",
    ),
    "risu book": (as_json({"type": "risu", "data": []}), "not_a_card", "lorebook"),
    "agnai's own": (as_json(AGNAI), "not_a_card", "Agnai's own format"),
    "no premise": (as_json({"type": "heist", "title": "Vault"}), "not_a_card", "lacks `premise`"),
    "only a premise": (as_json({"premise": "Get in."}), "not_a_card", "lacks `type` and `title`"),
    "other chat": (as_json({"scenario": "", "messages": []}), "unsupported_chat", "a chat"),
    "chat as a list": (as_json([HEADER, LINE]), "unsupported_chat", "chat file"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_a_file_that_is_no_card_is_told_what_it_is(case):
    data, code, words = REFUSALS[case]
    with pytest.raises(Invalid) as caught:
        read_card(data, "card.png", Limits())
    assert caught.value.code == code
    assert words in caught.value.detail


def test_a_card_that_also_has_the_fields_of_something_else_is_read():
    for more in AGNAI, {"type": "heist", "title": "Vault"}:
        assert read_card(as_json(more | FIELDS), "card.json", Limits()).card.name == "Wren"


@pytest.mark.parametrize("form", ["zTXt", "iTXt+zlib"])
def test_text_that_unpacks_past_the_limit_is_refused_without_being_held(form):
    data = png_with(text_chunk("chara", b"A" * (21 * MB), form))
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge, match="CANONRY_MAX_UNPACKED_BYTES"):
            read_card(data, "card.png", Limits(unpacked_bytes=20 * MB))
        assert tracemalloc.get_traced_memory()[1] < 10 * MB
    finally:
        tracemalloc.stop()


def test_text_that_unpacks_to_exactly_the_limit_is_read():
    text = base64.b64encode(card_json())
    data = png_with(text_chunk("chara", text, "zTXt"))
    assert read_card(data, "card.png", Limits(unpacked_bytes=len(text))).card.name == "Wren"


@pytest.mark.parametrize(
    "pack",
    [
        lambda text: zipped({"card.json": text}),
        lambda text: png_with(text_chunk("chara", text, "zTXt")),
    ],
    ids=["charx", "png"],
)
def test_a_card_that_swells_a_thousandfold_is_refused_though_within_the_limit(pack):
    with pytest.raises(TooLarge, match="times its size"):
        read_card(pack(card_json() + b" " * (5 * MB)), "card.png", Limits())


def asset_chunk(path):
    return text_chunk(f"chara-ext-asset_:{path}", b"A" * 600, "zTXt")


TWO_ASSETS = card_png(assets=[{"uri": "__asset:1"}, {"uri": "__asset:2"}])


@pytest.mark.parametrize(
    ("data", "limits"),
    [
        (png_with(asset_chunk(1), asset_chunk(2), picture=TWO_ASSETS), {"unpacked_bytes": 1000}),
        (TWO_ASSETS, {"archive_members": 1}),
        (charx({"unlisted": bytes(2000)}), {"upload_bytes": 1000}),
        (charx(mood=[[]] * 60_000), {"lore_entries": 10}),
    ],
    ids=["assets together", "assets listed", "one member", "values"],
)
def test_what_a_card_holds_is_within_the_limits_too(data, limits):
    with pytest.raises(TooLarge, match=f"CANONRY_MAX_{next(iter(limits)).upper()}"):
        read_card(data, "card.png", Limits(**limits))


def assert_storable_or_refused(data):
    try:
        file = read_card(data, "card.png", Limits())
    except Invalid as problem:
        said = problem.detail
    else:
        assert file.card.name
        said = [file.card, file.book, file.warnings]
    assert b"\\u0000" not in msgspec.json.encode(said)  # Encoding fails on a lone surrogate.


@seeded
@given(st.sampled_from([card_png(), card_json()]), st.data())
def test_damaged_bytes_give_a_card_or_a_problem(sound, draws):
    start = draws.draw(st.integers(0, len(sound)))
    end = draws.draw(st.sampled_from([start, start + 1, start + 4, len(sound)]))
    assert_storable_or_refused(sound[:start] + draws.draw(st.binary(max_size=4)) + sound[end:])


KEYS = st.sampled_from(
    [
        *FIELDS,
        *("spec", "spec_version", "data", "tags", "alternate_greetings", "character_book"),
        *("entries", "extensions", "depth_prompt", "prompt", "assets", "type", "uri"),
    ]
)
WORDS = st.sampled_from(["", "icon", "data:,\ud800", "chara_card_v3", "{{a\0", "9" * 5000])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)


@seeded
@given(st.dictionaries(KEYS, VALUES, max_size=4), st.sampled_from([1, 3]))
def test_any_value_in_any_field_gives_a_card_or_a_problem(fields, version):
    assert_storable_or_refused(card_json(version=version, **fields))
