import json
import re
from collections import defaultdict

import pytest

from tests.support.api import problem_in
from tests.support.cards import card_json, plain_png
from tests.support.model_server import Hold, Reply
from tests.support.routes import operations, sound
from tests.support.waiting import wait_until

JSON = {"Content-Type": "application/json"}
LENIENT_UNDER_V1 = ("unstorable_text", "body_too_large")


@pytest.mark.parametrize("wrong", ["nope", "%00", "%ED%A0%80", "x" * 5_000, "'%3B--"], ids=range(5))
def test_every_route_answers_a_wrong_id_with_404(api, wrong):
    story = api.story()
    for method, path, operation in operations(api):
        # A wrong id in the last place, and a right one in any before it.
        if ids := re.findall(r"\{\w+_id\}", path):
            url = path.replace(ids[-1], wrong).replace("{story_id}", story.id)
            url = url.replace("{user_id}", "admin").replace("{index}", "0")
            problem = problem_in(api.http.request(method, url, **sound(method, path, operation)))
            assert problem["status"] == 404, (method, path, problem)
            assert problem["code"].endswith("_not_found")


@pytest.mark.parametrize(
    ("body", "code", "names"),
    [
        (b'{"text": "cut', "invalid_json", "line 1 column 10"),
        (b'{"text": "caf\xe9"}', "invalid_json", "UTF-8"),
        (b'{"text": "a\\u0000b"}', "unstorable_text", "`$.text` has a NUL"),
        (b'{"text": "a\\ud83db"}', "unstorable_text", "lone surrogate (U+D83D) as character 2"),
        (b'{"a\\u0000": 1}', "unstorable_text", "NUL"),
        (b"[" * 65 + b"]" * 65, "json_too_deep", "64 (CANONRY_MAX_JSON_DEPTH)"),
        (b"[" * 200_000, "json_too_deep", "64"),
        (b" " * (4 * 1024 * 1024 + 1), "body_too_large", "4,194,304 (CANONRY_MAX_JSON_BYTES)"),
        (b"[]", "invalid_request", "object"),
        (b"", "invalid_request", "body"),
        (b'{"surprise": 1}', "invalid_request", "surprise"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_json_route_explains_a_bad_body(api, model, body, code, names):
    story, provider = api.story(), api.connect(model)
    takers = [
        (method, path)
        for method, path, operation in operations(api)
        if "application/json" in operation.get("requestBody", {}).get("content", {})
        if body or operation["requestBody"].get("required")
        # It takes a larger body, any text and unknown fields, as test_completions.py shows.
        if not (path.startswith("/v1/") and (code in LENIENT_UNDER_V1 or names == "surprise"))
    ]
    assert len(takers) > 10
    for method, path in takers:
        ids = defaultdict(
            lambda: "x", story_id=story.id, provider_id=provider["id"], task="narrate"
        )
        url = path.format_map(ids)
        problem = problem_in(api.http.request(method, url, content=body, headers=JSON))
        assert (problem["code"], problem["status"] in (400, 413)) == (code, True), (path, problem)
        assert names in problem["detail"], (path, problem)
    assert story.get()["version"] == 3


@pytest.mark.parametrize(
    ("path", "body", "code", "names"),
    [
        ("/turns", {}, "invalid_request", "text"),
        ("/turns", {"text": " \n"}, "empty_text", "`text`"),
        (
            "/turns",
            {"text": "é" * 100_001},
            "message_too_long",
            "100,000 (CANONRY_MAX_MESSAGE_CHARS)",
        ),
        ("/turns", {"text": "Hi.", "speaker_id": "x"}, "not_in_cast", "`speaker_id`"),
        ("/messages", {"text": 7}, "invalid_request", "text"),
        ("/messages", {"text": "Hi.", "audience": ["x"]}, "not_in_cast", "`audience`"),
        ("/messages", {"text": "Hi.", "at": "2030-01-01T10:00"}, "invalid_request", "`at`"),
        ("/messages", {"text": "Hi.", "at": "0001-01-01T00:00:00+09:00"}, "invalid_time", "`at`"),
        ("/memories", {"text": "x", "tier": "reflex"}, "invalid_request", "tier"),
        ("/memories", {"text": "x", "evidence": ["x"]}, "message_not_found", "/messages"),
        ("/memories", {"text": "x", "visible_to": ["x"]}, "not_in_cast", "`visible_to`"),
        ("/recall", {"query": ""}, "empty_text", "`query`"),
        ("/recall", {"query": "x", "viewpoint": "x"}, "not_in_cast", "`viewpoint`"),
        ("/context", {"speaker_id": "x"}, "not_in_cast", "`speaker_id`"),
        ("/context", {"as_of": "x"}, "message_not_found", "/messages"),
        ("/fork", {"message_id": "x"}, "message_not_found", "/messages"),
        ("/cast", {"character_id": "x"}, "character_not_found", "/characters"),
        ("/grants", {"character_id": "x"}, "not_in_cast", "`character_id`"),
        ("/go-on", {"speaker_id": "narrator"}, "no_narrator", "settings"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_field_is_named_and_nothing_is_written(api, path, body, code, names):
    story = api.story()
    problem = story.refused("POST", path, body)
    assert problem["code"] == code
    assert names in problem["detail"]
    assert story.get()["version"] == 3


@pytest.mark.parametrize(
    "query",
    [
        "limit=0",
        "limit=1001",
        "limit=x",
        "cursor=x",
        "cursor=9" + "9" * 30,
        "order=up",
        "viewpoint=%00",
        "tier=x",
    ],
)
def test_a_bad_query_is_named(api, query):
    problem = api.story().refused("GET", f"/memories?{query}")
    assert problem["status"] == 400
    assert query.partition("=")[0] in problem["detail"]


def test_a_message_at_the_limit_is_kept_whole(api):
    story, text = api.story(), "🌊" * 100_000
    story.say(text)
    assert story.texts() == [text]


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({"files": {"file": ("me.png", plain_png())}}, "card"),
        ({"files": {"file": ("card.json", card_json()[:-5])}}, "JSON"),
        ({"files": {"upload": ("card.json", card_json())}}, "file"),
        ({"data": {"file": "text"}, "files": {"other": b""}}, "file"),
        ({"content": card_json(), "headers": JSON}, "multipart"),
        (
            {
                "content": b"--x\r\nbroken",
                "headers": {"Content-Type": "multipart/form-data; boundary=x"},
            },
            "multipart",
        ),
    ],
)
def test_an_upload_that_is_no_card_is_explained(api, options, names):
    problem = api.refused("POST", "/imports", **options)
    assert problem["status"] == 400
    assert names in problem["detail"]
    assert api.items("/characters") == []


def test_a_card_cannot_grow_past_the_limit_through_its_greeting_or_its_macros(api):
    for greeting, code in [
        ("x" * 100_001, "message_too_long"),
        ("<user>" * 400, "macros_too_long"),
    ]:
        card = api.post("/characters", name="Mira", first_message=greeting)
        body = {"title": "T", "character_ids": [card["id"]], "persona": {"name": "x" * 300}}
        assert api.refused("POST", "/stories", body)["code"] == code
    assert api.items("/stories") == []


@pytest.mark.parametrize("path", ["/imports", "/characters"])
def test_a_client_that_hangs_up_mid_body_is_no_fault_of_ours(api, stack, path):
    def cut_short():
        yield b"--x"
        raise InterruptedError

    headers = {"Content-Type": "multipart/form-data; boundary=x", "X-Correlation-ID": path[1:]}
    with pytest.raises(InterruptedError):
        api.send("POST", path, content=cut_short(), headers=headers)

    (line,) = wait_until(
        lambda: [each for each in stack.api.logged("request") if each["correlation_id"] == path[1:]]
    )
    assert line["status"] == 400


def test_an_unknown_address_or_method_is_a_problem_too(api):
    assert problem_in(api.http.get("/assets/" + "x" * 5_000))["code"] == "no_such_route"
    assert api.refused("GET", "/nowhere")["code"] == "no_such_route"
    assert api.refused("DELETE", "/stories")["code"] == "method_not_allowed"


def test_limits_are_settings_and_name_themselves(own_stack, model):
    _, api = own_stack(
        max_upload_bytes=1_000,
        max_json_bytes=500,
        max_message_chars=20,
        max_first_word_seconds=3,
        max_silence_seconds=1,
    )
    api.connect(model)
    story = api.story()
    model.replies.extend([Reply(Hold()), Reply("So", Hold()), "An endless reply. " * 50])

    def undeclared_length():
        yield json.dumps({"text": "x" * 600}).encode()

    refusals = [
        (api.refused("POST", "/imports", files={"file": b"x" * 1_001}), 413, "UPLOAD_BYTES"),
        (api.refused("POST", "/imports", files={"file": b"x" * 99_000}), 413, "UPLOAD_BYTES"),
        (story.refused("POST", "/messages", content=undeclared_length()), 413, "JSON_BYTES"),
        (story.refused("POST", "/messages", {"text": "x" * 21}), 413, "MESSAGE_CHARS"),
        (story.refused("POST", "/turns", {"text": "One."}), 504, "FIRST_WORD_SECONDS"),
        (story.refused("POST", "/turns", {"text": "Two."}), 504, "SILENCE_SECONDS"),
    ]
    for problem, status, setting in refusals:
        assert (problem["status"], f"CANONRY_MAX_{setting}" in problem["detail"]) == (status, True)
    reply = story.turn("Three.")["reply"]
    assert (reply["text"], reply["finish"]) == ("An endless reply. An", "length")
