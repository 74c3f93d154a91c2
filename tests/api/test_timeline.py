"""The timeline is a tree, and memory follows the path."""

import json

import pytest

from tests.support.api import until
from tests.support.cards import card_json
from tests.support.facts import extractions, fact, narrations, proposing, scene, thread
from tests.support.model_server import TRIES, Fail, Hold, Reply

BURNS = "I burn the map. The fire spreads to the curtains. I promise to draw a fresh chart."
BURNING = proposing(
    fact("I burn the map", "Mira", "Mira burned the map.", "burn the map", "past", "shown"),
    scene("The fire spreads to the curtains", "hazard", "fire"),
    thread("I promise to draw a fresh chart", "promise", "Mira promised to draw a fresh chart."),
    fact("I hide the map", "Mira", "Mira hides the map.", "hide the map", "past", "shown"),
)
TRACES = ("burn", "fire", "chart")


def traces_in(text):
    return [word for word in TRACES if word in text]


def derived(story):
    return story.memories(), story.scene(), [each["text"] for each in story.items("/threads")]


def test_a_swipe_takes_all_that_a_reply_yielded_and_going_back_restores_it(story, model):
    model.on_structured = BURNING
    model.replies.extend([BURNS, "I hide the map."])
    first = story.turn("What of the map?")["reply"]
    story.settle()
    with_first, calls = derived(story), len(model.requests)
    assert all(with_first)

    second = story.on(first, "regenerate")
    story.settle()
    story.turn("Tell me about the map.")
    story.post("/sessions")
    story.turn("Where is the map now?")
    story.settle()

    assert [traces_in(call.text) for call in model.requests[calls:] if traces_in(call.text)] == []
    assert derived(story) == (["Mira hides the map."], [], [])
    assert second["alternatives"] == [first["id"], second["id"]]

    calls = len(model.requests)
    story.on(first, "select")
    assert derived(story) == with_first
    assert traces_in(story.prompt("Mira", "The map?")) == list(TRACES)
    story.settle()
    assert len(model.requests) == calls
    story.assert_rebuilds()


def test_a_job_still_running_for_a_swiped_reply_lies_dormant_until_it_returns(story, model):
    hold = Hold()
    model.on_structured = lambda call: (
        Reply(hold, json.dumps(BURNING(call))) if "burn" in call.text else BURNING(call)
    )
    model.replies.extend([BURNS, "I hide the map."])
    first = story.turn("What of the map?")["reply"]
    hold.reached.wait()

    story.on(first, "regenerate")
    hold.release()
    story.settle()

    assert derived(story) == (["Mira hides the map."], [], [])
    assert traces_in(story.prompt("Mira", "The map?")) == []
    calls = len(model.requests)
    story.on(first, "select")
    story.settle()
    assert (story.memories(), len(model.requests)) == (["Mira burned the map."], calls)


def test_a_message_that_left_unread_is_owed_again_when_it_returns(api, model):
    model.on_structured = BURNING
    story = api.story("Mira")
    message = story.say(BURNS, by="Mira")
    story.remove(message)
    api.connect(model)
    story.settle()
    assert extractions(model) == []

    story.on(message, "restore")

    story.settle()
    assert story.memories() == ["Mira burned the map."]


def test_each_alternative_gets_back_the_continuation_last_played_from_it(story, model):
    model.replies.extend(["A.", "A1.", "A2.", "B.", "B1."])
    a = story.turn("Start.")["reply"]
    a1 = story.turn("After A.")["reply"]
    story.on(a1, "regenerate")
    story.on(a1, "select")
    b = story.on(a, "regenerate")
    assert story.texts() == ["Start.", "B."]
    assert "After A" not in narrations(model)[-1].text
    story.turn("After B.")

    story.on(a, "select")
    assert story.texts() == ["Start.", "A.", "After A.", "A1."]
    story.on(b, "select")
    assert story.texts() == ["Start.", "B.", "After B.", "B1."]
    assert [m["text"] for m in story.items("/messages", as_of=a1["id"])][1:] == [
        "A.",
        "After A.",
        "A1.",
    ]
    story.assert_rebuilds()


def test_feedback_reaches_one_reply_and_is_never_remembered(story, model):
    reply = story.turn("Well?")["reply"]
    story.on(reply, "regenerate", feedback="Mention the comet.")
    story.turn("A comet, you say?")
    story.settle()
    assert ["Mention the" in call.text for call in narrations(model)] == [False, True, False]
    assert not [call for call in extractions(model) if "Mention the" in call.text]


def test_a_failed_regeneration_leaves_the_timeline_alone_and_can_be_retried(story, model):
    model.replies.extend(["One.", "Two.", *[Fail(500)] * TRIES, "Uno."])
    first = story.turn("A.")["reply"]
    story.turn("B.")

    problem = story.refused("POST", f"/messages/{first['id']}/regenerate", {})
    assert story.texts() == ["A.", "One.", "B.", "Two."]

    story.post(f"/turns/{problem['turn_id']}/retry")
    assert story.texts() == ["A.", "Uno."]


def password(word):
    told = f"The password is {word}"
    return [
        fact(told, "password", f"The password is {word}.", word),
        fact(f"{word.title()}, noted", "password", f"The password is {word}.", word),
        scene(told, "object", f"password {word}"),
    ]


@pytest.mark.parametrize("read_before_the_edit", [True, False])
def test_an_edit_and_then_a_deletion_leave_nothing_though_the_reply_repeated_it(
    api, model, read_before_the_edit
):
    model.on_structured = proposing(*password("heron"), *password("otter"))
    model.replies.append("Heron, noted: that is the password.")
    api.connect(model)
    if not read_before_the_edit:
        api.connect(model, task="extract", context_tokens=256)  # Too small for any job to finish.
    story = api.story("Mira")
    played = story.turn("The password is heron.")
    story.settle()

    edited = story.edit(played["message"], "The password is otter.")
    if not read_before_the_edit:
        api.delete("/routes/extract")
        story.post("/jobs/retry")
    assert "heron" not in str((story.memories(), story.scene()))
    story.settle()

    reply = played["reply"]["text"]
    assert (edited["id"], edited["revision"]) == (played["message"]["id"], 2)
    assert (story.memories(), story.scene()) == (["The password is otter."], ["password otter"])
    assert set(story.recall("password heron")) == {"The password is otter.", reply}

    story.remove(edited)
    assert (story.memories(), story.scene(), story.texts()) == ([], [], [reply])
    assert story.recall("password heron otter") == [reply]
    story.turn("The password?")
    assert "otter" not in narrations(model)[-1].text
    story.on(edited, "restore")
    assert story.memories() == ["The password is otter."]
    story.assert_rebuilds()


def test_fixing_a_typo_keeps_what_came_from_the_other_sentences(story, model):
    model.on_structured = proposing(
        fact("I own a boat", "Wren", "Wren owns a boat.", "a boat", "owns"),
        fact("I fear owls", "Wren", "Wren fears owls.", "owls", "fears"),
    )
    message = story.say("Helo. I own a boat. I fear owls.")
    story.settle()
    boat, answer = story.memory("boat"), model.on_structured
    model.on_structured = lambda call: Reply(hold, json.dumps(answer(call)))
    hold = Hold()

    story.edit(message, "Hello. I own a boat. I fear owls, said nobody.")

    assert story.memories() == ["Wren owns a boat."]
    hold.release()
    story.settle()
    assert [piece["id"] for piece in story.memory("boat")["evidence"]] == [
        boat["evidence"][0]["id"]
    ]


def test_a_stale_edit_is_refused(story):
    message = story.say("One.")
    story.edit(message, "Two.")
    body = {"text": "Three.", "revision": 1}
    assert story.refused("PATCH", f"/messages/{message['id']}", body)["code"] == "stale_edit"


def test_a_fork_knows_what_had_happened_and_nothing_later_even_if_it_is_pinned(story, model):
    model.on_structured = proposing(
        fact("Bram joined the caravan", "Bram", "Bram joined the caravan.", "joined the caravan"),
        fact("Bram died at the ford", "Bram", "Bram died at the ford.", "died at the ford"),
    )
    special = {10: "Bram joined the caravan.", 40: "Bram died at the ford."}
    said = {}
    for n in range(1, 42):
        if n == 10:
            story.join("Bram")
        said[n] = story.say(special.get(n, f"Mile {n}."))
    story.settle()
    story.rule(story.memory("died"), "pin")
    story.post("/memories", text="Bram is buried under an elm.")
    story.put("/policy", min_sessions=5)
    calls = len(model.requests)

    fork = story.fork(said[20])

    assert fork.get()["pending_jobs"] <= 1  # The policy's job, which calls no model.
    assert [m["id"] for m in fork.items("/messages")] == [said[n]["id"] for n in range(1, 21)]
    assert fork.memories() == story.memories(as_of=said[20]["id"]) == ["Bram joined the caravan."]
    assert fork.recall("Who came along with us?", kinds=["memory"]) == ["Bram joined the caravan."]
    assert fork.get("/policy")["min_sessions"] == 5
    assert len(model.requests) == calls
    fork.turn("What became of Bram?", "Bram")
    assert "ford" not in narrations(model)[-1].text + str(fork.items("/events"))
    assert "elm" not in narrations(model)[-1].text
    assert [each["name"] for each in story.fork(said[5]).get()["cast"]] == ["Mira"]
    assert fork.events("memory.transitioned")[0]["payload"]["cause"] == "story.created"
    assert len(story.texts()) == 41
    fork.assert_rebuilds()


def test_repairs_made_after_a_bad_reply_hold_when_it_is_written_again(api, model):
    model.on_structured = proposing(scene("We are at the harbour", "place", "the harbour"))
    model.replies.extend(["We are at the harbour."] * 2)
    api.connect(model)
    story = api.story("Mira", "Dara")
    bad = story.turn("Where are we?", "Mira")["reply"]
    story.settle()

    story.post("/memories", text="Wren has never seen the sea.")
    story.put("/scene", items=[{"kind": "place", "value": "the high desert"}])
    story.present("Mira")
    good = story.on(bad, "regenerate")
    story.settle()

    assert "Wren has never seen the sea." in narrations(model)[-1].text
    assert "Place: the high desert" in narrations(model)[-1].text
    assert story.scene() == ["the high desert"]
    assert story["Dara"] not in good["witnesses"]


def test_what_is_anchored_on_a_branch_stays_on_it(story):
    first = story.turn("One.")["reply"]
    story.say("Two.")
    story.post("/memories", text="Only on this branch.")
    story.post("/sessions")

    story.on(first, "regenerate")
    assert (story.memories(), len(story.items("/sessions"))) == ([], 1)
    story.on(first, "select")
    assert (story.memories(), len(story.items("/sessions"))) == (["Only on this branch."], 2)


def test_continuing_a_reply_adds_to_it_and_keeps_what_it_yielded(story, model):
    model.on_structured = BURNING
    model.replies.extend([Reply("I hide the map", finish="length"), "under the stairs."])
    reply = story.turn("Quick!")["reply"]
    story.settle()

    longer = story.on(reply, "continue")

    assert (longer["id"], longer["text"]) == (reply["id"], "I hide the map under the stairs.")
    assert (longer["finish"], story.memories()) == ("complete", ["Mira hides the map."])
    assert narrations(model)[-1].messages[-2] == {
        "role": "assistant",
        "content": "Mira: I hide the map",
    }


def test_the_story_can_go_on_with_no_line_from_the_player(story, model):
    model.replies.extend(["First.", "Second."])
    story.post("/go-on")
    with story.stream("POST", "/go-on") as events:
        assert next(events)[0] == "turn"
        assert until(events, "reply")["text"] == "Second."
    assert story.texts() == ["First.", "Second."]


def test_impersonation_drafts_the_players_line_and_writes_nothing(story, model):
    story.say("Who goes there?", by="Mira")
    story.settle()
    version = story.get()["version"]
    model.replies.append("Wren: Only me.")

    assert story.post("/impersonate", hint="Be shy.") == {"text": "Only me."}

    assert "You are Wren in a roleplay with Mira" in narrations(model)[0].text
    assert "Be shy." in narrations(model)[0].text
    assert story.get()["version"] == version


def test_greetings_are_alternatives_and_only_one_that_is_played_on_is_read(api, model):
    api.connect(model)
    card = card_json(first_mes="Morning.", alternate_greetings=["Evening, {{user}}."])
    story = api.story_of([api.ok("POST", "/imports", files={"file": card})["id"]], "Tam")
    (greeting,) = story.items("/messages")

    story.post(f"/messages/{greeting['alternatives'][1]}/select")
    story.settle()
    assert model.requests == []
    story.turn("Hello.")
    story.settle()

    assert story.texts()[:2] == ["Evening, Tam.", "Hello."]
    assert ["Evening" in call.text and "Morning" not in call.text for call in model.requests] == [
        True
    ] * 2


def test_nothing_changes_the_timeline_while_a_reply_is_being_written(story, model):
    played = story.turn("One.")
    path = f"/messages/{played['reply']['id']}"
    model.replies.append(Reply("Hm", Hold()))
    with story.stream("POST", "/turns", {"text": "Two."}) as events:
        until(events, "token")
        for request in [
            ("PATCH", path, {"text": "x"}),
            ("DELETE", path),
            *(("POST", f"{path}/{a}", {}) for a in ("select", "restore", "regenerate", "continue")),
            ("POST", "/go-on", {}),
            ("PUT", "/presence", {"character_ids": []}),
        ]:
            assert story.refused(*request)["code"] == "turn_in_progress", request


def test_the_players_own_message_cannot_be_regenerated(story):
    path = f"/messages/{story.say('Mine.')['id']}/regenerate"
    assert story.refused("POST", path, {})["code"] == "not_a_reply"


def test_an_edit_withdraws_what_took_its_words_from_the_changed_sentence(story, model):
    quote = "There is a password. It is heron"
    model.on_structured = proposing(fact(quote, "password", "The password is heron.", "heron"))
    message = story.say(f"{quote}.")
    story.settle()
    assert story.memories()
    story.edit(message, "There is a password. It is otter.")
    assert story.memories() == []


def test_acts_made_after_a_reply_do_not_outrank_or_reach_into_a_fork_from_before_it(api, model):
    api.connect(model)
    story = api.story("Ana", "Dara")
    asked = story.turn("Hello.")["message"]
    story.present("Ana", "Dara")
    story.post("/grants", character_id=story["Dara"])

    fork = story.fork(asked)
    fork.present("Ana")
    fork.say("A secret.")

    assert [m["text"] for m in fork.items("/messages", viewpoint=story["Dara"])] == ["Hello."]


def test_a_fork_of_a_fork_has_no_past_name_of_someone_who_joined_later(api, story):
    first = story.say("One.")
    story.say("Two.")
    story.join("Bram")
    api.patch(f"/characters/{story['Bram']}", name="Oren")
    fork = story.fork(first)
    api.patch(f"/characters/{story['Bram']}", name="Vex")
    fork.post("/cast", character_id=story["Bram"])

    again = fork.fork(fork.say("Three."))

    assert again.prompt("Mira", "Well?") == fork.prompt("Mira", "Well?")


def test_someone_who_joined_on_another_branch_cannot_speak_on_this_one(story):
    reply = story.turn("One.")["reply"]
    story.say("Two.")
    story.join("Bram")
    story.on(reply, "regenerate")
    body = {"text": "Hello.", "speaker_id": story["Bram"]}
    assert story.refused("POST", "/messages", body)["code"] == "not_in_cast"
