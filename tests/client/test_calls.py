import json
import os
import pickle
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from canonry import Client
from canonry.client import (
    CanonryError,
    File,
    Forbidden,
    InvalidRequest,
    NotFound,
    Unauthenticated,
    Unavailable,
    Unreachable,
    wire,
)
from tests.client.relay import Canned, replacing
from tests.support.cards import card_png
from tests.support.documents import document
from tests.support.model_server import Hold, Reply


def test_a_list_is_fetched_page_by_page_as_it_is_read(api, relay, either, monkeypatch):
    monkeypatch.setattr(wire, "ITEMS_A_PAGE", 2)
    story, at = api.story(), datetime(2020, 1, 1, tzinfo=UTC)
    said = [either.add_message(story.id, str(number), at=at) for number in range(5)]
    relay.requests.clear()

    messages = either.list_messages(story.id)
    assert (next(messages).at, len(relay.requests)) == (at, 1)
    assert (list(messages), len(relay.requests)) == (said[1:], 3)
    assert list(either.list_messages(story.id, order="desc", limit=3)) == said[:1:-1]
    assert relay.requests[-1].path.count("limit=1&") == 1
    assert list(either.list_messages(story.id, limit=0)) == []
    assert list(either.request_items("/stories/{}/messages", story.id)) == story.items("/messages")

    newest_first = story.items("/messages")[::-1]
    in_the_path = "/stories/{}/messages?order=desc", story.id
    assert list(either.request_items(*in_the_path)) == newest_first
    assert either.request("GET", *in_the_path, params={"limit": 1})["items"] == newest_first[:1]


def test_what_a_later_server_adds_is_kept_and_what_it_lacks_is_named(api, relay, client):
    story = api.story()
    relay.faults.append(replacing(b'"tier":"canon"', b'"tier":"legend","mood":{"of":1}'))
    memory = client.remember(story.id, "The ferry is red.")
    assert (memory.tier, memory.raw["mood"]) == ("legend", {"of": 1})
    assert "mood" not in repr(memory)
    assert pickle.loads(pickle.dumps(memory)) == memory

    relay.faults.append(replacing(b'"title"', b'"name"'))
    with pytest.raises(Unreachable, match="missing required field `title`"):
        client.get_story(story.id)


def test_each_refusal_has_its_class_and_the_servers_words(api, stack, relay, client):
    story, other = api.story(), api.user("Bram")
    full = json.dumps({"status": 507, "code": "disk_full", "detail": "Make room."}).encode()
    relay.faults += [Canned(507, full), Canned(500, full.replace(b"507", b"500"))]
    with Client(stack.url, other.token) as theirs, Client(stack.url, "wrong") as nobodys:
        for call, kind, status, code in [
            (lambda: client.get_story(story.id), Unavailable, 507, "disk_full"),
            (lambda: client.get_story(story.id), CanonryError, 500, "disk_full"),
            (lambda: client.add_message(story.id, " "), InvalidRequest, 400, "empty_text"),
            (lambda: client.remember(story.id, "\ud800"), InvalidRequest, 400, "unstorable_text"),
            (lambda: client.replay(story.id, {"luck": 1}), InvalidRequest, 400, "invalid_request"),
            (lambda: nobodys.get_story(story.id), Unauthenticated, 401, "invalid_token"),
            (lambda: theirs.request("GET", "/backups"), Forbidden, 403, "admin_only"),
            (lambda: theirs.take_turn(story.id, "Hi."), NotFound, 404, "story_not_found"),
        ]:
            with pytest.raises(CanonryError) as raised:
                call()
            error = pickle.loads(pickle.dumps(raised.value))
            assert (type(error), error.status, error.code) == (kind, status, code)
            assert str(error) == error.detail != ""


def test_no_id_or_text_changes_the_route_or_the_query(api, client):
    story = api.story()
    story.patch("", title="a&deleted=true#?")
    assert [each.id for each in client.list_stories(search="a&deleted=true#?")] == [story.id]
    for bad in "", " ", "..", f"{story.id}/messages":
        with pytest.raises(InvalidRequest, match="is no id"):
            client.get_story(bad)
    for bad in f"{story.id}?", f"{story.id}#", f"{story.id}%2Fmessages", "{}":
        with pytest.raises(NotFound, match="no story with this id"):
            client.get_story(bad)
    with pytest.raises(TypeError, match="not a Story"):
        client.get_story(client.get_story(story.id))
    with pytest.raises(InvalidRequest, match="for each id"):
        client.request("GET", "/stories/{}")
    with pytest.raises(InvalidRequest, match="stream of events"):
        client.request("GET", "/stories/{}/events/stream", story.id)


def test_files_and_documents_arrive_as_the_server_wrote_them(api, client, tmp_path):
    (tmp_path / "card.png").write_bytes(card_png())
    character = client.import_file(tmp_path / "card.png")
    card = client.export_character(character.id, "json")
    assert card.name == f"{character.name}.json"
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as pipe:
        os.write(writing, card.content)
        os.close(writing)
        assert client.import_file(pipe).name == character.name
    assert isinstance(client.request("GET", "/characters/{}/portrait", character.id), File)

    story = api.story_of([character.id])
    story.say("Ça va ?")
    story.settle()
    assert client.report(story.id, "html") == document(story, "/report", format="html")
    assert json.loads(client.handoff(story.id, "json")) == story.get("/handoff", format="json")
    assert client.export_story(story.id).content.decode() == document(story, "/export")


def test_waiting_for_jobs_ends_when_memory_has_caught_up_or_time_is_out(story, model, client):
    hold = Hold()
    model.on_structured = lambda _: Reply(hold, '{"facts": []}')
    client.take_turn(story.id, "I fear deep water.")
    with pytest.raises(TimeoutError, match="pending_jobs"):
        client.wait_for_jobs(story.id, timeout=0.1)
    hold.release()
    assert client.wait_for_jobs(story.id).pending_jobs == 0


@pytest.mark.parametrize(
    ("url", "token", "code"),
    [
        ("localhost:8740", "a", "invalid_setting"),
        (None, None, "missing_token"),
        (None, "a\r\nCookie: b", "invalid_token"),
    ],
)
def test_a_setting_that_cannot_work_is_refused_at_once(url, token, code, monkeypatch):
    monkeypatch.delenv("CANONRY_TOKEN", raising=False)
    with pytest.raises(CanonryError) as raised:
        Client(url, token)
    assert raised.value.code == code


def test_using_the_client_loads_no_server_code(api, stack):
    story = api.story()
    script = """
import sys, canonry
assert "httpx" not in sys.modules
with canonry.Client() as client:
    client.add_message(next(client.list_stories()).id, "From a script.")
print(*sys.modules)
"""
    env = os.environ | {"CANONRY_URL": stack.url, "CANONRY_TOKEN": stack.token}
    loaded = subprocess.check_output([sys.executable, "-W", "error", "-c", script], env=env)
    ours = [name for name in loaded.decode().split() if name.startswith("canonry")]
    assert [name for name in ours if not name.startswith("canonry.client")] == ["canonry"]
    assert story.texts() == ["From a script."]


def test_an_empty_viewpoint_is_never_taken_for_the_players(api, client):
    story_id = api.story().id
    for read in (
        lambda: list(client.list_messages(story_id, viewpoint="")),
        lambda: list(client.list_memories(story_id, viewpoint="")),
        lambda: client.recall(story_id, "heron", viewpoint=""),
        lambda: client.handoff(story_id, viewpoint=""),
    ):
        with pytest.raises(InvalidRequest, match="`viewpoint` names nobody"):
            read()
