"""A reply is checked after it has been shown, or before."""

import pytest

from tests.support.api import until
from tests.support.facts import extractions, fact, narrations, proposing
from tests.support.model_server import Fail, Hold, Reply
from tests.support.reviews import found, review
from tests.support.tavern import Tavern

SOUND = "She pours the tea."
SECRET = "I buried the bishop's silver beneath the walnut tree."
OLD = "The rain has not let up since the bells rang for evening prayer."
BY_MODEL = {
    "continuity": "Your brother is alive and well.",
    "passive": "She waits, and says nothing.",
    "leak": "I hear you were once a thief.",
    "unsupported": "Now that we are in Paris, rest.",
    "too_fast": "I love you, so marry me.",
    "for_the_player": "You feel ashamed, and leave.",
}
BY_CODE = {
    "leak": "So the bishop's silver lies beneath the walnut tree.",
    "for_the_player": '"I will go," Wren says.',
    "repetition": OLD,
}
FAULTS = [(k, t, "model") for k, t in BY_MODEL.items()] + [
    (k, t, "code") for k, t in BY_CODE.items()
]


@pytest.fixture
def pair(api, model):
    """Dara has heard a secret, and Mira has not."""
    api.connect(model)
    story = api.story("Mira", "Dara")
    story.say(OLD, by="Mira")
    story.say(SECRET, audience=[story["Dara"]])
    return story


def drafted(model, kind, text, by):
    model.replies.append(f"Well. {text}" if by == "model" else text)
    model.checks.append(found(kind, text.upper()) if by == "model" else {})


def told(findings):
    return [(each["kind"], each["quote"].strip("."), each["by"]) for each in findings]


def calls(model):
    kinds = {"plan": lambda r: r.plans, "check": lambda r: r.checks}
    kinds["reply"] = lambda r: r in narrations(model)
    return [kind for r in model.requests for kind, is_one in kinds.items() if is_one(r)]


def test_each_kind_of_finding_marks_a_reply_that_has_been_shown(pair, model):
    pair.patch("/settings", verifier="diagnose")
    for kind, text, by in FAULTS:
        drafted(model, kind, text, by)
        reply = pair.turn("And then?", "Mira")["reply"]
        pair.settle()
        marked = pair.get(f"/messages/{reply['id']}")
        assert told(marked["findings"]) == [(kind, text.strip("."), by)]
        assert pair.items("/messages")[-1]["findings"] == marked["findings"]
        pair.remove(reply)
    pair.assert_rebuilds()


def test_each_kind_of_finding_is_corrected_before_a_held_reply_shows(pair, model):
    pair.patch("/settings", verifier="retry")
    for kind, text, by in FAULTS:
        drafted(model, kind, text, by)
        model.replies.append(SOUND)
        with pair.stream("POST", "/turns", {"text": "And?", "speaker_id": pair["Mira"]}) as events:
            streamed = [(name, data) for name, data, _ in events]
        reply = pair.items("/messages")[-1]
        assert (reply["text"], reply["findings"]) == (SOUND, [])
        assert "".join(data["text"] for name, data in streamed if name == "token") == SOUND
        stages = [data["stage"] for name, data in streamed if name == "stage"]
        assert stages == ["writing", "checking", "redrafting", "checking"]
        check = review(pair, reply)["check"]
        assert ([[f["kind"] for f in d] for d in check["drafts"]], check["kept"]) == (
            [[kind], []],
            1,
        )
        first, second = (each.text for each in narrations(model)[-2:])
        assert ("turned down" in first, "turned down" in second) == (False, True)
        assert (text.strip(".") in second.partition("turned down")[2]) == (kind != "leak")
    pair.assert_rebuilds()


def test_a_finding_that_does_not_quote_the_draft_is_dropped(story, model):
    story.patch("/settings", verifier="retry")
    model.replies.append(SOUND)
    quotes = "She burns the house down", "tea", ""
    model.checks.append({"findings": [found("continuity", q)["findings"][0] for q in quotes]})
    reviewed = review(story, story.turn("Tea?")["reply"])
    assert (reviewed["findings"], reviewed["check"]["dropped"]) == ([], 3)
    assert calls(model) == ["reply", "check"]


def test_a_clean_turn_costs_three_calls_which_its_timeline_and_the_report_show(story, model):
    story.turn("Hello.")
    assert calls(model) == ["reply"]
    story.patch("/settings", planner=True, verifier="retry")
    reply = story.turn("Tea?")["reply"]
    assert calls(model)[1:] == ["plan", "reply", "check"]
    story.settle()
    assert len(calls(model)) == 4
    steps = story.get(f"/messages/{reply['id']}/turn")["steps"]
    order = [
        f"call to {each['call']['purpose']}" if each["call"] else each["kind"] for each in steps
    ]
    assert [each for each in order if "extract" not in each] == [
        *["input", "context", "call to plan", "plan"],
        *["call to reply", "call to check", "draft", "check"],
    ]


def test_each_has_a_model_of_its_own(api, story, model):
    api.connect(model, task="plan", model="planner")
    api.connect(model, task="check", model="verifier")
    story.patch("/settings", planner=True, verifier="retry")
    reviewed = review(story, story.turn("Tea?")["reply"])
    assert (
        [each.model for each in model.requests if each.plans or each.checks]
        == [
            reviewed["brief"]["model"],
            reviewed["check"]["model"],
        ]
        == ["planner", "verifier"]
    )


def test_after_two_redrafts_the_best_shows_and_the_others_are_never_evidence(story, model):
    drafts = [f"I keep a {pet} in the attic." for pet in ("wolf", "goose", "viper")]
    model.on_structured = proposing(*(fact(d, "Mira", f"Mira says: {d}", d[9:14]) for d in drafts))
    model.replies += drafts
    model.checks += [
        found(k, d) for k, d in zip(("continuity", "passive", "leak"), drafts, strict=True)
    ]
    story.patch("/settings", verifier="retry")
    reply = story.turn("Any pets?")["reply"]
    assert calls(model) == ["reply", "check"] * 3
    assert (reply["text"], told(reply["findings"])) == (
        drafts[1],
        [("passive", drafts[1][:-1], "model")],
    )
    story.turn("How nice.")
    story.settle()
    assert story.memories() == [f"Mira: “{drafts[1]}”"]
    read = [each.text for each in extractions(model)] + [narrations(model)[-1].text]
    read += [*story.recall("wolf viper goose attic"), *story.texts()]
    assert [each for each in read if "wolf" in each or "viper" in each] == []


def test_feedback_carries_no_secret_to_the_responder(pair, model):
    leak = BY_CODE["leak"]
    for mode in "retry", "diagnose":
        pair.patch("/settings", verifier=mode)
        model.replies += [leak, SOUND]
        model.checks.append(found("continuity", "beneath the walnut tree", "No walnut was named."))
        reply = pair.turn("Well?", "Mira")["reply"]
        pair.settle()
    reviewed = review(pair, reply)
    assert {each["kind"] for each in reviewed["findings"]} == {"leak", "continuity"}
    pair.edit(reply, leak.replace("So", "Then"))
    assert review(pair, reply)["feedback"] == "Keep to what has been established."
    assert pair.on(reply, "regenerate", feedback=reviewed["feedback"])["text"] == SOUND
    assert "only what you have witnessed" in narrations(model)[-1].text
    assert [each for each in narrations(model) if "walnut" in each.text] == []
    assert [each for each in model.requests if each.checks and "buried" in each.text] == []


def test_a_leak_counts_however_many_faults_come_before_it(pair, model):
    pair.patch("/settings", verifier="retry")
    model.replies += [f"{OLD} " * 4 + BY_CODE["leak"], SOUND]
    model.checks.append(found("continuity", "beneath the walnut tree"))
    assert pair.turn("Well?", "Mira")["reply"]["text"] == SOUND
    assert "walnut" not in narrations(model)[-1].text


def test_what_a_character_has_heard_is_no_leak(pair, model):
    pair.patch("/settings", verifier="retry")
    model.replies.append(BY_CODE["leak"])
    assert pair.turn("Well?", "Dara")["reply"]["text"] == BY_CODE["leak"]


@pytest.mark.parametrize("mode", ["diagnose", "retry"])
def test_a_failure_costs_the_check_and_never_the_reply(story, model, mode):
    story.patch("/settings", planner=True, verifier=mode)
    for failure in Fail(400, "No."), "I would rather not.":
        model.plans += [failure] * 3
        model.checks += [failure] * 3
        model.replies.append(SOUND)
        reply = story.turn("Tea?")["reply"]
        story.settle()
        reviewed = review(story, reply)
        assert reply["text"] == SOUND
        assert None not in (reviewed["brief"]["failure"], reviewed["check"]["failure"])
        model.plans.clear()
        model.checks.clear()


def test_a_redraft_that_fails_leaves_the_first_draft(story, model):
    story.patch("/settings", verifier="retry")
    model.replies += [SOUND, Fail(400, "No.")]
    model.checks.append(found("passive", SOUND))
    reply = story.turn("Tea?")["reply"]
    assert (reply["text"], len(reply["findings"])) == (SOUND, 1)


def test_a_time_out_costs_the_check_and_never_the_reply(own_stack, model):
    _, api = own_stack(max_review_seconds=1)
    api.connect(model)
    story = api.story("Mira")
    story.patch("/settings", planner=True, verifier="retry")
    model.plans.append(Reply(Hold()))
    model.checks.append(Reply(Hold()))
    model.replies.append(SOUND)
    reply = story.turn("Tea?")["reply"]
    reviewed = review(story, reply)
    assert reply["text"] == SOUND
    assert (reviewed["brief"]["failure"], reviewed["check"]["failure"]) == ("model_timeout",) * 2


def test_stopping_a_held_reply_shows_the_best_draft_so_far(story, model):
    story.patch("/settings", verifier="retry")
    hold = Hold()
    model.replies += [SOUND, Reply("Half ", hold)]
    model.checks.append(found("passive", SOUND))
    with story.stream("POST", "/turns", {"text": "Tea?"}) as events:
        turn = until(events, "turn")
        hold.reached.wait()
        story.post(f"/turns/{turn['id']}/stop")
    assert story.texts()[-1] == SOUND
    assert len(story.items("/messages")[-1]["findings"]) == 1


def test_an_edit_takes_away_the_findings_whose_words_it_removes(story, model):
    story.patch("/settings", verifier="diagnose")
    model.replies.append(f"{SOUND} Marry me now.")
    model.checks.append(found("too_fast", "Marry me now"))
    reply = story.turn("Tea?")["reply"]
    story.settle()
    assert len(review(story, reply)["findings"]) == 1
    assert story.edit(reply, SOUND)["findings"] == []


def test_a_reply_that_was_swiped_away_unchecked_is_checked_once_when_it_is_back(story, model):
    story.patch("/settings", verifier="diagnose")
    hold = Hold()
    model.checks += [Reply(hold, "{}"), {}, found("passive", SOUND)]
    story.turn("Hello.")
    hold.reached.wait()
    model.replies.append(SOUND)
    first = story.turn("Tea?")["reply"]
    second = story.on(first, "regenerate")
    hold.release()
    for reply in first, second, first:
        story.settle()
        story.on(reply, "select")
    story.settle()
    assert [len(review(story, each)["findings"]) for each in (first, second)] == [1, 0]
    assert calls(model).count("check") == 3


def test_a_check_in_the_background_has_its_fallback(api, story, model):
    provider = api.items("/providers")[0]["id"]
    api.connect(model, task="check", fallback={"provider_id": provider, "model": "spare"})
    story.patch("/settings", verifier="diagnose")
    for checks, outcome in ([{}], ("spare", False)), ([Fail(400, "No.")], ("", True)):
        model.checks += [Fail(400, "No."), *checks]
        reply = story.turn("Tea?")["reply"]
        story.settle()
        check = review(story, reply)["check"]
        assert (check["model"], bool(check["failure"])) == outcome


def test_a_window_with_no_room_to_spare_costs_the_options_and_never_the_reply(api, model):
    api.connect(model, context_tokens=1_000, reply_tokens=100)
    api.connect(model, task="background")
    for task in "plan", "check":
        api.connect(model, task=task, context_tokens=256, reply_tokens=50)
    story = api.story("Mira", description="She is tall. " * 150)
    for mode in "retry", "diagnose":
        story.patch("/settings", planner=True, verifier=mode)
        reply = story.turn("Tea?")["reply"]
        story.settle()
        reviewed = review(story, reply)
        assert {reviewed[each]["failure"] for each in ("brief", "check")} == {"prompt_too_large"}
    assert calls(model) == ["reply"] * 2


def test_a_continued_reply_keeps_its_start_and_only_the_rest_is_redrafted(story, model):
    model.replies += [SOUND, " Marry me now.", " It is hot."]
    reply = story.turn("Tea?")["reply"]
    story.patch("/settings", planner=True, verifier="retry")
    model.checks.append(found("too_fast", "Marry me now"))
    assert story.on(reply, "continue")["text"] == f"{SOUND} It is hot."
    assert calls(model)[1:] == ["reply", "check"] * 2
    story.assert_rebuilds()


def test_a_reply_to_another_front_end_is_only_marked_afterwards(story, model):
    story.patch("/settings", planner=True, verifier="retry")
    model.checks.append(found("too_fast", "Marry me now"))
    Tavern(story, model).send("Tea?", "Marry me now.")
    story.settle()
    assert calls(model) == ["reply", "check"]
    assert len(story.items("/messages")[-1]["findings"]) == 1
