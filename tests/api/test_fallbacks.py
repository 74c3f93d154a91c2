"""What is done about a model that fails: a shorter prompt, another model, or a wait."""

import pytest

from tests.support.chats import import_chat, said
from tests.support.facts import extractions, fact, narrations, proposing
from tests.support.model_server import Cut, Fail, ModelServer, Reply, Thought
from tests.support.waiting import wait_until

LONG = "The road wound on between the hills. " * 200
NO_CREDIT = Fail(402, "Insufficient credits.")


@pytest.fixture
def spare(model):
    with ModelServer() as server:
        yield server


def connect_both(api, model, spare, host="127.0.0.1"):
    url = f"http://{host}:{spare.port}/v1"
    second = api.post("/providers", name="Spare", kind="openai", base_url=url, concurrent_calls=8)
    fallback = {"provider_id": second["id"], "model": "spare", "context_tokens": 4_096}
    api.connect(model, context_tokens=16_384, fallback=fallback)
    return second


def outcomes(story, purpose):
    calls = story.items("/calls")
    return [(call["model"], call["outcome"]) for call in calls if call["purpose"] == purpose]


def long_story(api):
    """About 6,000 tokens, in lines that any window has room for."""
    story = api.story()
    for start in range(0, 3 * len(LONG), 2_000):
        story.say(LONG[start % len(LONG) :][:2_000])
    story.settle()
    return story


def test_the_fallback_writes_from_a_prompt_of_its_own_size_and_is_named(api, model, spare):
    second = connect_both(api, model, spare)
    story = long_story(api)
    model.replies.append(Reply(Thought("Round and round."), finish="length"))
    spare.replies.append(Reply(Thought("Briefly."), "I will do it."))

    reply = story.turn("Hello.")["reply"]

    (first,), (then,) = narrations(model), narrations(spare)
    assert len(then.text) / 3.5 < 4_096 - 512 < len(first.text) / 3.5
    assert story.get(f"/messages/{reply['id']}/context")["model"] == "spare"
    assert story.get(f"/messages/{reply['id']}/reasoning")["text"] == "Briefly."
    assert outcomes(story, "reply") == [("test-model", "thought_too_long"), ("spare", "complete")]

    model.replies.append(Reply("It was a dark ", Cut()))
    assert story.refused("POST", "/go-on", {})["code"] == "reply_cut"
    assert len(narrations(spare)) == 1

    model.replies.append(NO_CREDIT)
    spare.replies.append(Fail(401))
    problem = story.refused("POST", "/impersonate", {})
    assert problem["code"] == "no_credit"
    assert f"The fallback failed too. The model server at {spare.url}" in problem["detail"]

    api.delete(f"/providers/{second['id']}")
    assert api.items("/routes")[0]["fallback"] is None


def test_a_job_falls_back_but_takes_no_backlog_to_a_host_that_was_not_approved(api, model, spare):
    # This spelling reaches the loopback address, but is not written as a local one.
    connect_both(api, model, spare, "127.1")
    model.on_structured = lambda _: NO_CREDIT
    spare.on_structured = proposing(fact("I keep bees", "Wren", "Wren keeps bees.", "bees"))
    imported = import_chat(api, *(said("Wren", f"Of old {n}. {LONG}") for n in range(11)))
    story = api.story()

    story.say("I keep bees.")
    story.settle()

    assert story.memories() == ["Wren keeps bees."]
    assert outcomes(story, "extract") == [("test-model", "no_credit"), ("spare", "complete")]
    assert '"spare"' in str(story.events("exchange.extracted")).replace("'", '"')
    wait_until(lambda: any(job["error"] for job in imported.items("/jobs")))
    assert not any("Of old" in call.text for call in extractions(spare))


def test_what_a_fallback_writes_is_rated_and_a_verdict_is_not_fallen_back_from(api, model, spare):
    connect_both(api, model, spare)
    story = api.user("Kit", "child").story()
    model.on_rating = lambda _: NO_CREDIT
    spare.on_rating = lambda call: {"content": "", "rating": "R" if "GORE" in call.text else "G"}

    model.replies.append("Then came the GORE.")
    assert story.refused("POST", "/go-on", {})["code"] == "over_rating"
    assert narrations(spare) == []

    model.replies.append(NO_CREDIT)
    spare.replies.append("More GORE.")
    assert story.refused("POST", "/go-on", {})["code"] == "over_rating"
    assert (len(narrations(spare)), story.texts()) == (1, [])


def test_an_overflow_is_tried_once_more_by_the_servers_numbers_which_last(api, model):
    provider = api.connect(model, context_tokens=32_768)
    story = long_story(api)

    too_long = "request (9000 tokens) exceeds the available context size (4096 tokens)"
    model.replies.append(Fail(400, too_long))
    story.turn("One.")
    story.turn("Two.")

    refused, retried, following = (len(call.text) for call in narrations(model))
    assert 2_000 < 9_000 * retried / refused < 4_096 - 512
    assert 9_000 * following / refused < 4_096 - 512
    assert api.items("/routes")[0]["known"]["overflows_at"] == 4_096

    saved = api.put("/routes/narrate", provider_id=provider["id"], model="test-model")
    assert saved["known"]["overflows_at"] is None
    model.replies.extend([Fail(400, "The maximum context length is exceeded.")] * 3)
    assert story.refused("POST", "/go-on", {})["code"] == "context_overflow"
    assert len(model.replies) == 1


def test_a_job_waits_as_long_as_the_server_asks_and_keeps_its_attempts(story, model, stack):
    model.on_structured = lambda _: Fail(429, "Slow down.", {"Retry-After": "900"})
    story.say("A line.")

    wait_until(lambda: any(job["error"] for job in story.items("/jobs")))

    query = "SELECT attempts, extract(epoch FROM held_until - now()) FROM jobs WHERE kind = $1"
    ((attempts, seconds),) = stack.sql(query, "extract")
    assert (attempts, len(extractions(model))) == (0, 1)
    assert 840 < seconds <= 900


def test_an_audit_falls_back(api, model, spare):
    connect_both(api, model, spare)
    story = api.story("Mira", description="Mira never drinks.")
    story.say("I drain the rum.", "Mira")
    lapse = {"quote": "I drain the rum", "against": "never drinks", "reason": "She is sober."}
    model.on_study, spare.on_study = lambda _: NO_CREDIT, lambda _: {"lapses": [lapse]}

    (found,) = story.post("/audits", character_id=story["Mira"])["findings"]

    assert found["quote"] == lapse["quote"]
    assert outcomes(story, "audit") == [("test-model", "no_credit"), ("spare", "complete")]
