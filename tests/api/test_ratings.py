import json
import re
from typing import get_args

import pytest

from canonry_engine.routes import Purpose
from tests.support.api import problem_in
from tests.support.chats import chat_file, said
from tests.support.everything import grow_everything, play_everything, rule_everything
from tests.support.facts import fact, proposing
from tests.support.model_server import TRIES, Error, Fail, Hold, Reply
from tests.support.stack import dump_of, redis_dump_of
from tests.support.waiting import wait_until

GORY = "Then came the GORE."


def by_its_words(request):
    passage = request.messages[-1]["content"]
    rating = "R" if "GORE" in passage else "PG-13" if "FRIGHT" in passage else "G"
    return {"content": "As it is.", "rating": rating}


@pytest.fixture
def kit(api, model):
    model.on_rating = by_its_words
    api.connect(model)
    return api.user("Kit", "child")


def checked(model):
    return "\n".join(request.messages[-1]["content"] for request in model.requests if request.rates)


def state_of(story, user):
    return next(each for each in story.items("/players") if each["id"] == user.id)


def test_a_child_sees_no_word_of_a_reply_until_it_has_passed(kit, model, stack):
    story, hold = kit.story("Mira"), Hold()
    model.replies.append("A calm and gentle reply.")
    model.on_rating = lambda _: Reply(hold, '{"content": "", "rating": "PG"}')

    with story.stream("POST", "/turns", {"text": "Hello."}) as events:
        hold.reached.wait()
        assert "gentle" not in redis_dump_of(stack) + dump_of(stack)
        hold.release()
        told = [(name, data["text"]) for name, data, _ in events if name in ("token", "reply")]

    assert told == [("token", "A calm and gentle reply."), ("reply", "A calm and gentle reply.")]
    assert "(rated PG)" in model.requests[0].text


@pytest.mark.parametrize(
    ("verdict", "code"),
    [
        (by_its_words, "over_rating"),
        (lambda _: Fail(500, f"It fell over on: {GORY}"), "rating_unchecked"),
        (lambda _: "I cannot say.", "rating_unchecked"),
        (lambda _: {"content": "", "rating": GORY}, "rating_unchecked"),
        (lambda _: {}, "rating_unchecked"),
    ],
)
def test_what_is_over_the_cap_or_cannot_be_checked_is_kept_nowhere(
    kit, model, stack, verdict, code
):
    story = kit.story("Mira")
    reply = story.turn("Hello.")["reply"]
    story.settle()
    model.on_rating = verdict
    for path, body in [
        ("/turns", {"text": "Go on."}),
        ("/go-on", {}),
        ("/impersonate", {}),
        (f"/messages/{reply['id']}/regenerate", {}),
    ]:
        model.replies.append(GORY)
        problem = story.refused("POST", path, body)
        assert (problem["status"], problem["code"]) == (502, code), path
        assert "GORE" not in problem["detail"]
    assert "GORE" not in dump_of(stack) + redis_dump_of(stack)
    assert story.texts()[-1] == "Go on."


def test_stopping_or_breaking_a_reply_does_not_show_its_unchecked_half(kit, model, stack):
    story, hold = kit.story("Mira"), Hold()
    model.replies.append(Reply(GORY, hold))
    with story.stream("POST", "/turns", {"text": "Hello."}):
        hold.reached.wait()
        stopped = story.post(f"/turns/{story.get()['last_turn']['id']}/stop")
    assert stopped["failure"]["partial_text"] == ""
    assert "GORE" not in dump_of(stack)


@pytest.mark.parametrize(
    "broken",
    [
        Reply(GORY, Error(f"It broke at: {GORY}")),
        Fail(429, GORY),
        json.dumps({"facts": [{"mode": GORY}]}),
    ],
)
def test_no_error_quotes_unchecked_text_to_a_child(kit, model, stack, broken):
    story = kit.story("Mira")
    model.on_structured = lambda _: broken
    model.replies.extend([broken] * TRIES)
    assert "GORE" not in story.send("POST", "/turns", {"text": "Hello."}).text
    wait_until(lambda: [each for each in story.items("/jobs") if each["error"]])
    assert "GORE" not in dump_of(stack)


def test_every_kind_of_call_is_checked_and_suits_a_strict_chat_template(api, model):
    """Whatever a model has written into a story that a capped account plays, a model has rated."""
    api.patch("/users/admin", rating_cap="PG", cap_enforced=True)
    stories = [play(api, model) for play in (play_everything, grow_everything, rule_everything)]
    stories[0].post("/impersonate")
    calls = [call for story in stories for call in story.items("/calls")]
    answered = {call["purpose"] for call in calls if call["outcome"] == "complete"}
    # One is a front end's prompt, and the other is for no story: test_drafts.py checks it.
    assert answered == set(get_args(Purpose)) - {"answer", "draft"}
    for request in model.requests:
        roles = " ".join(message["role"] for message in request.messages)
        assert re.fullmatch("system (user assistant )*user", roles)
    for written in (
        "The story goes on.",
        "Wren keeps a heron named Pike.",
        "Wren spoke of a heron.",
        "Once more.",
        "Feeds the heron first.",
        "She fed the heron.",
        "I chase the heron.",
        "A heron in flight.",
    ):
        assert written in checked(model)


def test_background_work_that_is_over_the_cap_fails_visibly_and_is_not_recorded(kit, model, stack):
    quote = "I keep a heron"
    model.on_structured = proposing(fact(quote, "Wren", "Wren keeps a GORE heron.", "a heron"))
    story = kit.story("Mira")
    story.say(f"{quote}.")
    (job,) = wait_until(lambda: [each for each in story.items("/jobs") if each["error"]])
    assert job["error"]["code"] == "over_rating"
    assert "GORE" not in dump_of(stack)


def test_a_cap_that_is_not_enforced_steers_and_costs_no_call(api, model):
    api.connect(model)
    story = api.user("Tam", rating_cap="PG-13").story("Mira")
    model.replies.append(GORY)
    assert story.turn("Hello.")["reply"]["text"] == GORY
    story.settle()
    assert "within PG-13" in model.requests[0].text
    assert not checked(model)


def test_a_story_opens_for_a_child_only_once_all_that_it_holds_has_passed(api, kit, model):
    story = api.story("Mira")
    model.replies.extend([GORY, "A calm reply."])
    rejected = story.turn("Hello. " * 1_500)["reply"]
    story.on(rejected, "regenerate")
    fork = story.fork(rejected)
    assert not checked(model)

    story.post("/backlog/pause")
    story.put(f"/players/{kit.id}")
    wait_until(lambda: state_of(story, kit)["state"] == "refused")

    trouble = state_of(story, kit)["trouble"]
    assert ("rated R" in trouble["detail"], trouble["message_id"]) == (True, rejected["id"])
    assert [job["attempts"] for job in story.items("/jobs") if job["kind"] == "rate"] == [1]
    assert story.played_by(kit).refused("GET", "/messages")["code"] == "story_not_cleared"
    assert kit.items("/stories") == []
    assert kit.get("/status")["notices"][0]["code"] == "stories_closed"
    late_fork = story.fork(rejected)
    assert late_fork.played_by(kit).refused("GET", "")["code"] == "story_not_cleared"
    assert fork.played_by(kit).refused("GET", "")["status"] == 404

    story.on(rejected, "erase")
    wait_until(lambda: state_of(story, kit)["state"] == "playing")
    assert story.played_by(kit).texts()[-1] == "A calm reply."
    model.replies.append(GORY)
    assert story.refused("POST", "/go-on", {})["code"] == "over_rating"
    story.delete(f"/players/{kit.id}")
    model.replies.append(GORY)
    assert story.post("/go-on")["text"] == GORY
    assert story.put(f"/players/{kit.id}")["state"] != "playing"


def test_what_was_being_generated_when_a_child_joined_is_checked_too(api, kit, model):
    story, writing, reading = api.story("Mira"), Hold(), Hold()
    answer = '{"facts": [{"quote": "x", "subject": "Wren", "text": "FRIGHT"}]}'
    model.on_structured = lambda _: Reply(reading, answer)
    story.say("I keep a heron.")
    reading.reached.wait()
    model.on_structured = proposing()
    model.replies.append(Reply("Well. ", writing, GORY))
    with story.stream("POST", "/go-on", {}) as events:
        writing.reached.wait()
        story.put(f"/players/{kit.id}")
        reading.release()
        writing.release()
        list(events)
    wait_until(lambda: state_of(story, kit)["state"] == "refused")
    assert "FRIGHT" not in str(story.items("/events"))


def test_a_stricter_cap_closes_stories_until_they_are_checked_and_a_looser_one_opens_them(
    api, kit, model
):
    api.patch(f"/users/{kit.id}", rating_cap="PG-13")
    scary, calm = kit.story("Mira"), kit.story("Dara")
    model.replies.append("What a FRIGHT.")
    scary.turn("Boo.")
    calm.turn("Hello.")

    api.patch(f"/users/{kit.id}", rating_cap="G")
    wait_until(lambda: calm.send("GET", "").is_success)
    wait_until(lambda: "FRIGHT" in checked(model).partition("FRIGHT")[2])

    assert [each["id"] for each in kit.items("/stories")] == [calm.id]
    api.patch(f"/users/{kit.id}", rating_cap="PG-13")
    assert scary.texts()[-1] == "What a FRIGHT."


def test_an_imported_chat_is_checked_for_an_adult_whose_cap_is_enforced(api, kit):
    tam = api.user("Tam", rating_cap="PG", cap_enforced=True)
    files = {"file": ("chat.jsonl", chat_file(said("Mira", GORY)))}
    path = f"/stories/{tam.ok('POST', '/imports', files=files)['id']}"
    wait_until(lambda: any(each["failed"] for each in api.get("/dashboard")["jobs"]))
    assert tam.refused("GET", f"{path}/messages")["code"] == "story_not_cleared"
    tam.post(f"{path}/erase")


def test_a_child_sees_nothing_unchecked_that_another_front_end_brings(api, kit):
    story = api.story("Mira")
    story.put(f"/players/{kit.id}")
    story.settle()
    theirs = story.played_by(kit)

    def send(*lines):
        said = [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(lines)]
        summary = {"role": "system", "content": f"So far: {GORY}"}
        body = {"model": f"story/{story.id}", "messages": [summary, *said]}
        return api.http.post("/v1/chat/completions", json=body)

    calm = "The ferry rocks gently at the pier while the gulls wheel above it."
    assert problem_in(send("Hello.", GORY, "And then?"))["code"] == "over_rating"
    assert theirs.texts() == []
    assert send("Hello.", calm, "And then?").is_success
    *_, reply = kept = theirs.items("/messages")
    edited = send("Hello.", f"{calm} GORE.", "And then?", reply["text"], "Go on.")
    assert problem_in(edited)["code"] == "over_rating"
    assert theirs.texts() == [each["text"] for each in kept]

    assert theirs.get(f"/messages/{reply['id']}/context")["messages"] is None
    assert theirs.get(f"/messages/{theirs.turn('Hi.')['reply']['id']}/context")["messages"]
    story.delete(f"/players/{kit.id}")
    assert GORY in str(story.get(f"/messages/{reply['id']}/context")["messages"])


def test_a_childs_cap_cannot_be_lifted(api, kit):
    for change in {"rating_cap": "R"}, {"rating_cap": "Unrated"}, {"cap_enforced": False}:
        assert api.refused("PATCH", f"/users/{kit.id}", change)["code"] == "childs_cap"
    demoted = api.patch(f"/users/{api.user('Tam').id}", role="child")
    assert (demoted["rating_cap"], demoted["cap_enforced"]) == ("PG", True)


def test_intensity_is_an_editable_note_within_the_cap(api, kit, model):
    story, tam = api.story("Mira"), api.user("Tam", rating_cap="PG-13")
    plain, reply = story.prompt("Mira"), story.turn("Hello.")["reply"]
    notes = {each["intensity"]: each["note"] for each in story.get("/rating")["choices"]}

    story.patch("/settings", intensity="explicit")
    assert notes["explicit"] in story.prompt("Mira")
    story.patch("/settings", intensity_note="Spare {{ no }} detail.")
    assert "Spare {{ no }} detail." in story.prompt("Mira")
    assert notes["explicit"] not in story.prompt("Mira") + plain
    reply = story.on(reply, "regenerate")

    story.put(f"/players/{tam.id}")
    story.on(reply, "regenerate")
    sent = [each.text for each in model.requests if not each.structured][-1]
    assert notes["fade_to_black"] in sent
    assert "Spare" not in sent
    assert (
        story.refused("PATCH", "/settings", {"intensity": "tasteful"})["code"]
        == "intensity_over_cap"
    )
    assert story.refused("PATCH", "/settings", {"rating": "R"})["code"] == "rating_over_cap"

    story.put(f"/players/{kit.id}")
    held = story.get("/rating")
    assert (held["rating"], held["intensity_note"], held["choices"]) == ("PG", "", [])
    assert "a child" in story.refused("PATCH", "/settings", {"intensity_note": "More."})["detail"]


def test_an_owner_who_is_shut_out_can_erase_the_message_to_blame_and_is_never_shown_it(api, kit):
    tam = api.user("Tam")
    story, childs = tam.story("Mira"), kit.story("Dara")
    story.say("A calm line.")
    blamed = story.say(GORY)
    childs.say("What a FRIGHT.")
    story.put(f"/players/{(ann := api.user('Ann', rating_cap='PG', cap_enforced=True)).id}")
    api.patch(f"/users/{tam.id}", rating_cap="PG", cap_enforced=True)
    api.patch(f"/users/{kit.id}", rating_cap="G")

    def offered(user):
        return [each for each in user.get("/status")["notices"] if "message_id" in each]

    wait_until(lambda: offered(tam))
    wait_until(lambda: sum(each["failed"] for each in api.get("/dashboard")["jobs"]) == 2)
    (notice,) = offered(tam)
    assert (notice["story_id"], notice["message_id"]) == (story.id, blamed["id"])
    assert offered(ann) == offered(kit) == []
    path = f"/messages/{blamed['id']}"
    for read in path, f"{path}/erasure":
        assert story.refused("GET", read)["code"] == "story_not_cleared"
    assert story.played_by(ann).refused("POST", f"{path}/erase")["code"] == "owner_only"

    assert GORY not in str([notice, story.on(blamed, "erase")])
    wait_until(lambda: story.send("GET", "").is_success)
    assert (story.texts()[-1], offered(tam)) == ("A calm line.", [])
