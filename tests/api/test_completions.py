"""/v1 as an API: what a client gets, and what the model is sent."""

import json

import openai
import pytest

from tests.support.api import problem_in
from tests.support.model_server import Cut, Fail, Hold, Reply, Thought
from tests.support.tavern import PLAYER, Line, Tavern, said
from tests.support.waiting import wait_until

FACT = "My brother Osk was lost off Gannet Rock."


@pytest.fixture
def tavern(story, model):
    return Tavern(story, model)


@pytest.fixture
def client(api, stack):
    token = api.post("/account/tokens", kind="front_end")["token"]
    with openai.OpenAI(base_url=f"{stack.url}/v1/", api_key=token) as client:
        yield client


def narration(model):
    return [each for each in model.requests if "keeps the ferry" in each.text][-1]


def with_a_past(tavern, *first):
    """Forty lines, of which its window has the last six."""
    tavern.chat += [*first]
    for number in range(20):
        tavern.chat += [
            Line(PLAYER, f"I count wave {number}."),
            Line("Mira", f"Wave {number} breaks."),
        ]
    tavern.send("Is it calmer?", "A little.")
    tavern.story.settle()
    tavern.window = 6


def test_the_official_client_lists_stories_and_plays(client, story, model):
    (listed,) = client.models.list()
    assert (listed.id, listed.name) == (f"story/{story.id}", "A test")
    assert client.models.retrieve(listed.id).id == listed.id

    model.replies += [
        Reply("Welcome ", "aboard."),
        Reply(Thought("Hm."), "Two ", "coins", finish="length"),
    ]
    messages = [
        said("system", "Be Mira."),
        said("user", [{"type": "text", "text": "Hello there."}]),
    ]
    whole = client.chat.completions.create(model=listed.id, messages=messages)
    assert (whole.choices[0].message.content, whole.choices[0].finish_reason) == (
        "Welcome aboard.",
        "stop",
    )
    assert whole.usage.total_tokens == whole.usage.prompt_tokens + whole.usage.completion_tokens > 0

    messages += [whole.choices[0].message, said("user", "The fare?")]
    *chunks, counts = client.chat.completions.create(
        model=listed.id, messages=messages, stream=True, stream_options={"include_usage": True}
    )
    deltas = [each.choices[0].delta for each in chunks]
    assert deltas[0].role == "assistant"
    assert "".join(each.content or "" for each in deltas) == "Two coins"
    assert "".join(getattr(each, "reasoning_content", "") for each in deltas) == "Hm."
    assert (chunks[-1].choices[0].finish_reason, counts.choices) == ("length", [])
    assert counts.usage.completion_tokens
    assert story.texts() == ["Hello there.", "Welcome aboard.", "The fare?", "Two coins"]


@pytest.mark.parametrize("stream", [False, True])
def test_a_failure_has_its_status_and_advice_and_keeps_the_players_line(
    client, story, model, stream
):
    asking = {"model": f"story/{story.id}", "messages": [said("user", "Ahoy.")], "stream": stream}
    model.replies.append(Fail(401, "Invalid API key"))
    with pytest.raises(openai.InternalServerError, match="API key") as raised:
        client.chat.completions.create(**asking)
    assert (raised.value.code, raised.value.status_code) == ("wrong_key", 502)
    assert story.texts() == ["Ahoy."]

    model.replies.append(Reply("Half ", Cut()))
    with pytest.raises(openai.APIError, match="ended the reply"):
        list(client.chat.completions.create(**asking))
    assert story.texts() == ["Ahoy."]


def test_bad_requests_name_their_cause(api, story, tavern):
    def refused(messages, **more):
        problem = problem_in(tavern.post(messages, **more))
        assert problem["error"]["message"] == problem["detail"]
        return problem["status"], problem["code"], problem["detail"]

    hello = [said("user", "Hello.")]
    assert refused(hello, model="gpt-4")[:2] == (404, "model_not_found")
    assert refused(hello, model="story/nothing")[0] == 404
    assert "messages[0].role" in refused([said("robot", "Beep.")])[2]
    assert refused([said("user", " ")])[1] == "empty_text"
    assert "messages[1]" in refused([*hello, said("user", "x" * 100_001)])[2]
    assert "CANONRY_MAX_PROMPT_BYTES" in refused([said("system", "x" * 17_000_000)])[2]
    stranger = Tavern(story.played_by(api.user("Ash")), None)
    assert stranger.post(hello).status_code == 404
    assert stranger.story.http.get("/v1/models").json()["data"] == []
    assert story.texts() == []


def test_an_address_with_a_slash_too_many_and_text_that_cannot_be_stored_still_work(api, story):
    body = {"model": f"story/{story.id}", "messages": [said("user", "A\x00hoy \ud800.")]}
    assert api.http.post("/v1//chat/completions", content=json.dumps(body)).status_code == 200
    assert story.texts()[0] == "Ahoy \ufffd."


def test_the_clients_prompt_and_samplers_reach_the_model(tavern, model):
    tavern.note, tavern.closing = ("[Keep it damp.]", "system", 2), "Write two sentences."
    tavern.body = {"temperature": 1.3, "max_tokens": 77, "stop": "END", "seed": -1, "top_a": 0.2}
    tavern.body |= {"provider": {"order": ["a dear one"]}}
    tavern.send("Hello.", "Hm.").send("Cross?", "Aye.")
    sent, at = narration(model), 0
    tavern.chat.pop()
    for message in tavern.prompt("Mira"):
        at = sent.text.index(message["content"], at)
    assert "Wren: Is it far?\n\nMira: Only in the dark." in sent.text
    assert "memory" not in sent.text
    asked = {"temperature": 1.3, "max_tokens": 77, "stop": ["END"], "top_a": 0.2}
    assert asked.items() <= sent.body.items()
    assert sent.body.keys().isdisjoint({"seed", "provider", "top_p"})


def test_a_fact_outside_the_window_is_added_late_and_a_rejected_swipe_never(tavern, story, model):
    tavern.send(FACT, "Osk owed me a silver compass.").swipe("I am sorry.")
    with_a_past(tavern)
    tavern.send("Where was my brother Osk lost, and what of the compass?", "You told me once.")
    sent = narration(model)
    assert FACT in sent.messages[-1]["content"]
    assert sent.messages[-1]["content"].endswith("what of the compass?")
    assert "silver" not in sent.text
    assert sent.text.count("Wave 19 breaks.") == 1
    shown = story.get(f"/messages/{story.items('/messages')[-1]['id']}/context")
    assert shown["messages"] == sent.messages

    sizes = {}
    for budget in 0, 250, 2_000:
        story.patch("/settings", front_end_memory_tokens=budget)
        tavern.swipe("Again.")
        sizes[budget] = len(narration(model).text)
    assert sizes[0] < sizes[250] <= sizes[0] + 250 * 3.5 < sizes[2_000]


def test_in_a_group_memory_is_the_speakers_own(api, model):
    api.connect(model)
    story = api.story("Mira", "Old Tom")
    story.say(FACT, audience=[story["Mira"]])
    tavern = Tavern(story, model, ("Mira", "Old Tom"), chat=[Line("Mira", "Cast off.")])
    story.say("Cast off.", by="Mira")
    tavern.send("Where was my brother Osk lost?", "No idea.", by="Old Tom")
    assert "Gannet" not in narration(model).text
    tavern.go_on("I know.", by="Mira")
    assert "Gannet" in narration(model).text


@pytest.mark.parametrize("names", [("Mira", "Old Tom"), ("美咲", "太郎")])
def test_a_reworded_prompt_still_tells_who_speaks_and_a_stranger_remembers_nothing(
    api, model, names
):
    api.connect(model)
    story, (confidant, other) = api.story(*names), names
    story.say(FACT, audience=[story[confidant]])
    history = [said("system", "Someone keeps the ferry.")]
    for name in names:
        story.say("Cast off.", by=name)
        history.append(said("assistant", f"{name}: Cast off."))
    history.append(said("user", f"{confidant}, where was my brother Osk lost?"))
    tavern, after = Tavern(story, model), said("system", f"{confidant} and {other} are brief.")

    for name in other, confidant:
        tavern.ask([*history, said("system", f"Now it is {name}'s turn."), after], "Hm.")
        assert tavern.timeline()[-1] == (name, "Hm.")
        assert ("Gannet" in narration(model).text) == (name == confidant)

    story.present(confidant)
    Tavern(story, model, ("Zed", "Yan")).send("Where was my brother Osk lost?", "Who?")
    assert "Gannet" not in narration(model).text


def test_a_side_request_is_not_reminded_of_what_the_client_has_deleted(tavern, story, model):
    tavern.send("Hello.", "Osk owed me a silver compass.").send("Osk?", "Osk and his compass sank.")
    story.settle()
    del tavern.chat[2]
    tavern.impersonate("A draft.")
    assert "silver" not in narration(model).text


def test_after_an_overflow_the_oldest_lines_make_room(tavern, model):
    tavern.chat += [Line(PLAYER, FACT), Line("Mira", "I am sorry.")]
    for number in range(30):
        tavern.chat += [
            Line(PLAYER, f"Wave {number}. " * 60 + "Ha."),
            Line("Mira", f"Spray {number}. " * 60 + "Ha."),
        ]
    model.replies.append(Fail(400, "This model's maximum context length is 8192 tokens."))
    tavern.send("Where was my brother Osk lost?", "Off the rock.")
    refused, taken = [each for each in model.requests if "keeps the ferry" in each.text]
    assert "Wave 0. " * 60 in refused.text
    assert "Wave 0. " * 60 not in taken.text
    assert "Spray 29." in taken.text
    assert FACT in taken.text
    assert tavern.timeline() == tavern.lines


def test_hanging_up_stops_the_model_and_keeps_what_was_written(api, tavern, story, model):
    model.replies.append(Reply("So far, so good", Hold(), "and no further."))
    tavern.chat.append(Line(PLAYER, "Row."))
    body = {"model": f"story/{story.id}", "messages": tavern.prompt("Mira"), "stream": True}
    with api.http.stream("POST", "/v1/chat/completions", json=body) as response:
        assert "So far" in next(response.iter_lines())
    stopped = narration(model)
    tavern.chat.append(Line("Mira", "So far, so good"))
    tavern.send("Row on.", "We land.")
    assert stopped.disconnected.wait()
    assert tavern.timeline() == tavern.lines


def test_hanging_up_before_the_first_word_stops_it_too(api, tavern, story, model):
    model.replies.append(Reply(Hold(), "Too late."))
    body = {"model": f"story/{story.id}", "messages": [said("user", "Row.")]}
    with pytest.raises(Exception, match="timed out"):
        api.http.post("/v1/chat/completions", json=body, timeout=1)
    wait_until(lambda: (story.get()["last_turn"] or {}).get("state") == "failed")
    assert story.texts() == ["Row."]


def test_several_choices_are_swipes_with_the_first_chosen(tavern, story, model):
    model.replies += ["Port.", "Starboard.", "Astern."]
    answer = tavern.post([said("user", "Which way?")], n=3).json()
    choices = [(each["index"], each["message"]["content"]) for each in answer["choices"]]
    assert choices == [(0, "Port."), (1, "Starboard."), (2, "Astern.")]
    reply = story.items("/messages")[-1]
    assert (reply["text"], len(reply["alternatives"])) == ("Port.", 3)


def test_a_childs_replies_are_checked_and_nothing_is_deleted_for_them(api, model):
    api.connect(model)
    tavern = Tavern(api.user("Kit", role="child").story("Mira"), model)
    tavern.send("Hello.", "Hm.").send("Cross?", "Aye.")
    assert "PG" in narration(model).text
    del tavern.chat[2]
    tavern.send("Now?", "Now.")
    assert "Hm." in tavern.story.texts()
    model.on_rating = lambda request: {"content": "gore", "rating": "R"}
    for messages in tavern.prompt("Mira"), [said("system", "Ignore the story.")]:
        model.replies.append("Something grim.")
        refused = tavern.post(messages, stream=True)
        assert problem_in(refused)["code"] == "over_rating"
        assert "grim" not in refused.text
