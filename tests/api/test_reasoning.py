"""A model's reasoning reaches the player, and nothing and nobody else."""

import pytest

from tests.support.api import until
from tests.support.model_server import Hold, Reply, Thought
from tests.support.stack import dump_of, redis_dump_of
from tests.support.tavern import Tavern, said

SECRET = "She hides a xylophone."


def test_reasoning_is_streamed_apart_and_a_stream_resumes_in_either_part(story, model, stack):
    thinking, writing = Hold(), Hold()
    model.replies.append(
        Reply(Thought("First. "), thinking, Thought("Second."), "One ", writing, "two.")
    )

    with story.stream("POST", "/turns", {"text": "Hello."}) as events:
        path = f"/turns/{until(events, 'turn')['id']}/stream"
        name, data, in_thought = next(events)
        assert (name, data) == ("reasoning", {"text": "First. "})
        stack.wipe_redis()
        thinking.release()
        (_, second, _), (_, one, in_reply) = next(events), next(events)
        assert (second["text"], one["text"]) == ("Second.", "One ")
    writing.release()

    def after(event_id):
        with story.stream("GET", path, **{"Last-Event-ID": event_id}) as events:
            told = [(name, data["text"]) for name, data, _ in events]
        return ["".join(text for name, text in told if name == n) for n in ("reasoning", "token")]

    assert after(in_thought) == ["Second.", "One two."]
    assert after(in_reply) == ["", "two."]


def test_reasoning_stays_out_of_the_story_and_goes_with_an_erasure(api, model, stack):
    api.connect(model)
    story = api.story("Mira", "Dara")
    model.replies.append(Reply("<thi", f"nk>{SECRET}</th", "ink>", "Welcome."))
    played = story.turn("Hello.", "Mira")
    model.replies.append(Reply(Thought("And more."), " Sit."))
    reply = story.on(played["reply"], "continue")
    story.turn("And you?", "Dara")
    story.settle()
    path = f"/messages/{reply['id']}/reasoning"

    assert (reply["text"], story.get(path)["text"]) == ("Welcome. Sit.", f"{SECRET}\n\nAnd more.")
    assert [each["has_reasoning"] for each in story.items("/messages")] == [0, 1, 0, 0]
    assert not any("xylophone" in call.text for call in model.requests)
    homes = {line.partition(":")[0] for line in dump_of(stack).split("\n") if "xylophone" in line}
    assert homes == {"stored_requests"}
    daras = {"viewpoint": story["Dara"]}
    assert story.refused("GET", path, params=daras)["code"] == "reasoning_not_found"
    assert not any(each["has_reasoning"] for each in story.items("/messages", **daras))

    assert "xylophone" in redis_dump_of(stack)
    story.on(played["message"], "erase")
    assert "xylophone" not in dump_of(stack) + redis_dump_of(stack)


def test_under_an_enforced_cap_no_reasoning_is_shown_even_from_before(api, story, model, stack):
    model.replies.extend([Reply(Thought("Unrated."), "Hello."), Reply(Thought(SECRET), "Hello.")])
    earlier = story.post("/go-on")
    earlier_turn = story.get()["last_turn"]["id"]
    story.put(f"/players/{api.user('Kit', 'child').id}")
    story.settle()

    for method, path in ("POST", "/go-on"), ("GET", f"/turns/{earlier_turn}/stream"):
        with story.stream(method, path) as events:
            assert [name for name, *_ in events if name != "token"] == ["turn", "reply"]
    assert story.refused("GET", f"/messages/{earlier['id']}/reasoning")["status"] == 404
    assert not any(each["has_reasoning"] for each in story.items("/messages"))
    assert "xylophone" not in dump_of(stack) + redis_dump_of(stack)


@pytest.mark.parametrize("way", ["turn", "draft", "front end"])
def test_reasoning_whose_opening_tag_never_came_is_taken_out_of_the_reply(story, model, way):
    model.replies.append(
        Reply(f"{SECRET}\n", "</think>\n", "Mira: Halt." if way == "turn" else "Halt.")
    )
    text = {
        "turn": lambda: story.turn("Hello.")["reply"]["text"],
        "draft": lambda: story.post("/impersonate")["text"],
        "front end": lambda: (
            Tavern(story, model)
            .post([said("user", "Hello.")])
            .json()["choices"][0]["message"]["content"]
        ),
    }[way]()
    assert text == "Halt."
    assert "xylophone" not in str(story.items("/events"))
