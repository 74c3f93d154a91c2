import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import Api, until
from tests.support.facts import narrations
from tests.support.model_server import Cut, Fail, Hold, Reply
from tests.support.waiting import wait_until


@pytest.mark.parametrize("kind", ["openai", "ollama"])
def test_a_turn_stores_the_message_and_its_reply(api, model, kind):
    api.connect(model, kind=kind)
    story = api.story("Mira", first_message="Come in, {{user}}.")
    model.replies.append("Mira: The tide is out.")

    response = story.send("POST", "/turns", {"text": "How is the tide?"})

    assert response.status_code == 201
    greeting, message, reply = story.items("/messages")
    assert response.json() == {"message": message, "reply": reply}
    assert story.texts() == ["Come in, Wren.", "How is the tide?", "The tide is out."]
    assert (message["parent_id"], reply["parent_id"]) == (greeting["id"], message["id"])
    assert (message["speaker_id"], reply["speaker_id"]) == (story["Wren"], story["Mira"])
    assert set(reply["witnesses"]) == {story["Wren"], story["Mira"], "narrator"}
    assert len(narrations(model)) == 1


def test_tokens_arrive_while_the_model_is_still_writing(story, model):
    hold = Hold()
    model.replies.append(Reply("One, ", hold, "two.\n\nThree."))

    with story.stream("POST", "/turns", {"text": "Count."}) as events:
        assert [next(events)[0], next(events)[0]] == ["message", "turn"]
        assert next(events)[:2] == ("token", {"text": "One, "})
        hold.release()
        (token, reply) = events

    assert token[:2] == ("token", {"text": "two.\n\nThree."})
    assert (reply[0], reply[1]["text"]) == ("reply", "One, two.\n\nThree.")


def test_a_dropped_stream_resumes_where_it_broke_even_if_redis_was_wiped(story, model, stack):
    first, second = Hold(), Hold()
    model.replies.append(Reply("Один 🌊 ", first, "two ", second, "three."))
    with story.stream("POST", "/turns", {"text": "Count."}) as events:
        turn = until(events, "turn")
        _, heard, last_id = next(events)

    stack.wipe_redis()
    first.release()
    path = f"/turns/{turn['id']}/stream"
    with story.stream("GET", path, **{"Last-Event-ID": last_id}) as events:
        assert until(events, "token") == {"text": "two "}
        second.release()
        assert until(events, "reply")["text"] == heard["text"] + "two three."
    assert story.texts() == ["Count.", "Один 🌊 two three."]


def test_a_reply_is_finished_though_nobody_listens(story, model):
    hold = Hold()
    model.replies.append(Reply("Half ", hold, "and half."))
    with story.stream("POST", "/turns", {"text": "Go on."}) as events:
        until(events, "token")

    hold.release()

    wait_until(lambda: story.get()["last_turn"]["state"] == "done")
    assert story.texts() == ["Go on.", "Half and half."]


def test_stop_keeps_the_partial_text_and_hangs_up_on_the_model(story, model):
    model.replies.append(Reply("As I was ", Hold(), "saying."))
    with story.stream("POST", "/turns", {"text": "Go on."}) as events:
        turn = until(events, "turn")
        until(events, "token")

        assert story.post(f"/turns/{turn['id']}/stop")["state"] == "done"

        reply = until(events, "reply")
    assert (reply["text"], reply["finish"]) == ("As I was", "stopped")
    assert narrations(model)[0].disconnected.wait()


def test_a_turn_stopped_before_its_first_word_can_be_retried(story, model):
    hold = Hold()
    model.replies.extend([Reply(hold, "Never."), "At last."])
    with story.stream("POST", "/turns", {"text": "Well?"}) as events:
        turn = until(events, "turn")
        hold.reached.wait()
        story.post(f"/turns/{turn['id']}/stop")
        assert until(events, "error")["code"] == "stopped"

    story.post(f"/turns/{turn['id']}/retry")

    assert story.texts() == ["Well?", "At last."]
    assert story.refused("POST", f"/turns/{turn['id']}/retry")["code"] == "nothing_to_retry"


def test_the_timeline_is_closed_while_a_reply_is_written_but_other_stories_are_not(
    api, story, model
):
    hold = Hold()
    model.replies.append(Reply("Hm", hold, "."))
    with story.stream("POST", "/turns", {"text": "First."}) as events:
        until(events, "token")
        for path, body in [
            ("/turns", {"text": "x"}),
            ("/messages", {"text": "x"}),
            ("/sessions", {}),
        ]:
            problem = story.refused("POST", path, body)
            assert (problem["status"], problem["code"]) == (409, "turn_in_progress")
        api.story("Dara").turn("Elsewhere.")
        hold.release()
        until(events, "reply")
    assert story.texts() == ["First.", "Hm."]


def test_of_many_turns_sent_at_once_exactly_one_is_taken(story, model):
    hold = Hold()
    model.replies.append(Reply(hold, "Yes."))
    with ThreadPoolExecutor(6) as threads:
        sent = [threads.submit(story.send, "POST", "/turns", {"text": f"{n}"}) for n in range(6)]
        wait_until(lambda: sum(each.done() for each in sent) == 5)
        hold.release()
    assert sorted(each.result().status_code for each in sent) == [201, 409, 409, 409, 409, 409]
    assert len(story.texts()) == 2


@pytest.mark.parametrize(
    ("script", "code", "partial"),
    [
        (Fail(401, "Incorrect API key provided."), "wrong_key", ""),
        (Fail(400, "This model's maximum context length is 8 tokens."), "context_overflow", ""),
        (Reply("It was a dark ", Cut()), "reply_cut", "It was a dark "),
        (Reply("Mira", ":", " "), "empty_reply", ""),
    ],
)
def test_a_failed_reply_keeps_the_message_and_records_its_cause(
    story, model, script, code, partial
):
    model.replies.append(script)

    problem = story.refused("POST", "/turns", {"text": "Keep me."})

    assert (problem["status"], problem["code"]) == (502, code)
    assert story.get(f"/messages/{problem['message_id']}")["text"] == "Keep me."
    failure = story.get()["last_turn"]["failure"]
    assert failure == {"code": code, "detail": problem["detail"], "partial_text": partial}
    story.post(f"/turns/{problem['turn_id']}/retry")
    assert story.texts() == ["Keep me.", "The story goes on."]


def test_a_model_server_that_is_down_is_named(story, model):
    model.go_down()
    problem = story.refused("POST", "/turns", {"text": "Hello?"})
    assert (problem["status"], problem["code"]) == (502, "model_unreachable")
    assert str(model.port) in problem["detail"]
    assert story.texts() == ["Hello?"]


def test_with_no_model_a_turn_says_what_is_missing(api):
    story = api.story()
    assert story.refused("POST", "/turns", {"text": "Hello?"})["code"] == "no_route"
    assert story.texts() == ["Hello?"]


def test_a_models_unstorable_characters_are_cleaned(story, model):
    model.replies.append(Reply("a\x00b", "\ud83d", "c"))
    assert story.turn("Speak.")["reply"]["text"] == "ab\ufffdc"


def test_characters_take_turns_unless_one_is_asked(api, model):
    api.connect(model)
    story = api.story("Ana", "Bram")
    speakers = [story.turn("Hi.", to)["reply"]["speaker_id"] for to in (None, None, "Bram", None)]
    assert speakers == [story[name] for name in ("Ana", "Bram", "Bram", "Ana")]


def test_another_api_process_can_follow_and_stop_a_turn_that_outlives_its_lease(own_stack, model):
    stack, api = own_stack(lease_seconds=2)
    other = stack.add_api().start().wait_until_ready()
    api.connect(model)
    story = api.story()
    model.replies.append(Reply("So far", Hold()))
    with story.stream("POST", "/turns", {"text": "Go."}) as events:
        turn = until(events, "turn")
    ((first_expiry,),) = stack.sql("SELECT expires_at FROM turn_leases")
    wait_until(lambda: stack.sql("SELECT now() > $1::timestamptz + '1.5 s'", first_expiry)[0][0])

    with Api.open(other.url, stack.token) as elsewhere:
        there = elsewhere.story_at(story.get())
        with there.stream("GET", f"/turns/{turn['id']}/stream") as events:
            assert until(events, "token") == {"text": "So far"}
            there.post(f"/turns/{turn['id']}/stop")
            assert until(events, "reply")["text"] == "So far"


@pytest.mark.parametrize(
    ("how", "state", "texts"),
    [(signal.SIGKILL, "failed", ["Go."]), (signal.SIGTERM, "done", ["Go.", "So far"])],
)
def test_a_turn_ends_when_its_process_does(own_stack, model, how, state, texts):
    stack, api = own_stack(lease_seconds=2)
    api.connect(model)
    story = api.story()
    model.replies.append(Reply("So far", Hold()))
    with story.stream("POST", "/turns", {"text": "Go."}) as events:
        until(events, "token")

    stack.api.signal(how)
    wait_until(lambda: not stack.sql("SELECT FROM turn_leases"))
    stack.api.stop()
    stack.api.start().wait_until_ready()

    turn = story.get()["last_turn"]
    assert (turn["state"], story.texts()) == (state, texts)
    if state == "failed":
        assert (turn["failure"]["code"], turn["failure"]["partial_text"]) == (
            "interrupted",
            "So far",
        )
    assert story.turn("Again.")["reply"]
