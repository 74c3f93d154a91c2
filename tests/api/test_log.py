from concurrent.futures import ThreadPoolExecutor

import asyncpg
import pytest

from tests.support.api import until
from tests.support.cards import card_png
from tests.support.facts import fact, narrations, proposing
from tests.support.model_server import Fail, Hold, Reply

SECRET = "I keep a heron named Pike"


@pytest.fixture
def played(story, model):
    """A story with every kind of event in it."""
    model.on_structured = proposing(
        fact(SECRET, "Wren", "Wren keeps a heron named Pike.", "a heron named Pike", "owns"),
        fact(SECRET, "Mira", "Mira keeps a heron named Pike.", "a heron named Pike", "owns"),
    )
    message = story.turn(f"{SECRET}.")["message"]
    story.post("/sessions")
    story.post("/memories", text="The heron is lame.", evidence=[message["id"]])
    story.say("Long ago.", at="2020-02-03T04:05:06.789+05:30")
    model.replies.append(Fail(500, "The heron broke it."))
    story.refused("POST", "/turns", {"text": "And the heron?"})
    story.settle()
    return story


def test_events_are_numbered_without_gaps_and_page_in_either_order(played):
    versions = [event["version"] for event in played.items("/events", limit=3)]
    assert versions == list(range(1, played.get()["version"] + 1))
    assert [e["version"] for e in played.items("/events", limit=4, order="desc")] == versions[::-1]


def test_story_text_is_only_ever_in_the_text_column(played, stack):
    rows = stack.sql("SELECT type, to_jsonb(events) - 'text' AS rest, text FROM events")
    assert len({row["type"] for row in rows}) == 10
    assert any("heron" in (row["text"] or "") for row in rows)
    for word in ("heron", "Wren", "Mira", "A test"):
        assert not [row["type"] for row in rows if word in row["rest"]]


def test_derived_events_name_their_sources_model_and_prompt(played):
    message, reply = played.items("/messages")[:2]
    sources = [{"message_id": each["id"], "revision": 1} for each in (message, reply)]
    extractor = {"model": "test-model", "prompt_version": 1}

    (evidence,) = [e for e in played.events("evidence.recorded") if e["actor"] == "system"]
    (refusal,) = played.events("proposal.refused")
    extracted = played.events("exchange.extracted")[0]

    assert (evidence["sources"], evidence["payload"]["extractor"]) == (sources[:1], extractor)
    assert (refusal["sources"], refusal["payload"]["reason"]) == (sources, "wrong_subject")
    assert extracted["sources"] == sources
    assert extracted["payload"] == {"extractor": extractor, "accepted": 1, "refused": 1}


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET text = NULL",
        "DELETE FROM events",
        "TRUNCATE events",
        "TRUNCATE stories CASCADE",
        "UPDATE library_revisions SET card = '{}'",
    ],
)
def test_the_database_refuses_to_change_the_log(api, stack, statement):
    api.story()
    with pytest.raises(asyncpg.InsufficientPrivilegeError, match="append-only"):
        stack.sql(statement)


def test_a_rebuild_gives_the_same_digest_and_calls_no_model(played, model):
    calls = len(model.requests)
    rebuilt = played.post("/rebuild")
    assert rebuilt["digest_before"] == rebuilt["digest_after"]
    assert rebuilt["events"] == played.get()["version"]
    assert len(model.requests) == calls

    played.say("More.")
    assert played.post("/rebuild")["digest_after"] != rebuilt["digest_after"]


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE story_heads SET title = 'x'",
        "DELETE FROM story_heads",
        "UPDATE sessions SET number = 9",
        "UPDATE messages SET witnesses = '{}'",
        "DELETE FROM messages",
        "UPDATE turns SET manifest = '[1]'",
        "UPDATE memories SET tier = 'nonsense'",
        "UPDATE evidence SET id = id || 'x'",
    ],
)
def test_a_rebuild_notices_and_repairs_damage_to_any_projection(played, stack, damage):
    def reads():
        return (
            played.get(),
            played.items("/messages"),
            played.items("/memories"),
            played.recall("Pike"),
        )

    sound, before = played.post("/rebuild")["digest_after"], reads()
    stack.sql(damage)

    rebuilt = played.post("/rebuild")

    assert rebuilt["digest_before"] != sound
    assert rebuilt["digest_after"] == sound
    assert reads() == before


def test_writers_at_once_make_one_unbroken_timeline(api):
    story = api.story()
    with ThreadPoolExecutor(8) as threads:
        rebuilds = [threads.submit(story.post, "/rebuild") for _ in range(2)]
        list(threads.map(story.say, map(str, range(40))))
        rebuilds += [threads.submit(story.post, "/rebuild")]

    messages = story.items("/messages")
    assert sorted(int(message["text"]) for message in messages) == list(range(40))
    assert [m["parent_id"] for m in messages] == [None] + [m["id"] for m in messages[:-1]]
    assert all(r.result()["digest_before"] == r.result()["digest_after"] for r in rebuilds)


def test_every_creation_happens_once_under_one_key(api, story, model):
    server = {"name": "Twice", "kind": "ollama", "base_url": model.url}
    requests = [
        (api, "/providers", {"body": server}),
        (api, "/characters", {"body": {"name": "Dara"}}),
        (api, "/imports", {"files": {"file": ("card.png", card_png())}}),
        (api, "/stories", {"body": {"title": "Twice", "character_ids": [story["Mira"]]}}),
        (story, "/messages", {"body": {"text": "Once."}}),
        (story, "/turns", {"body": {"text": "Only once."}}),
        (story, "/memories", {"body": {"text": "It was once."}}),
        (story, "/sessions", {"body": {}}),
    ]
    for client, path, options in requests:

        def send(_, client=client, path=path, options=options):
            return client.ok("POST", path, headers={"Idempotency-Key": path}, **options)

        with ThreadPoolExecutor(3) as threads:
            first, *repeats = threads.map(send, range(3))
        assert repeats == [first, first], path

    assert [len(api.items(path)) for path in ("/providers", "/characters", "/stories")] == [2, 3, 2]
    assert story.texts() == ["Once.", "Only once.", "The story goes on."]
    assert (len(story.memories()), len(story.items("/sessions"))) == (1, 2)
    assert len(narrations(model)) == 1


def test_a_resent_turn_joins_the_reply_in_progress(story, model):
    hold = Hold()
    model.replies.append(Reply("One ", hold, "reply."))
    request = ("POST", "/turns", {"text": "Go."})
    with story.stream(*request, **{"Idempotency-Key": "k"}) as events:
        until(events, "token")
    with story.stream(*request, **{"Idempotency-Key": "k"}) as events:
        assert until(events, "token") == {"text": "One "}
        hold.release()
        assert until(events, "reply")["text"] == "One reply."


def test_a_key_cannot_be_reused_for_another_request_but_a_refusal_does_not_spend_it(api):
    story, key = api.story(), {"Idempotency-Key": "k"}
    story.refused("POST", "/messages", {"text": "Hi.", "speaker_id": "nobody"}, headers=key)
    story.ok("POST", "/messages", {"text": "Hi."}, headers=key)

    problem = story.refused("POST", "/messages", {"text": "Other."}, headers=key)

    assert problem["code"] == "idempotency_key_reused"
    assert story.texts() == ["Hi."]
