"""A character who writes first. No test here has a client waiting for the message."""

from datetime import timedelta

import pytest

from tests.support.conduct import KNOTS, reply, seed, skill, studying
from tests.support.facts import narrations
from tests.support.model_server import TRIES, Fail, Hold, Reply
from tests.support.reviews import found
from tests.support.waiting import wait_until

DEBT = "Wren owes Mira an oar."


def come_due(story, text):
    thread = story.post("/threads", kind="debt", text=text)
    story.patch(f"/threads/{thread['id']}", state="due")


def switch_on(story, stack):
    story.patch("/settings", proactive=True, quiet_from=0, quiet_until=0)
    stack.advance(days=1)


def lull(stack, story):
    """Waits until a worker has found that nobody writes now. Gives the time when one may."""
    query = """
        SELECT until FROM lulls JOIN story_heads USING (story_id, version)
        WHERE story_id = $1 AND coalesce(until > $2, true)
    """
    wait_until(lambda: stack.sql(query, story.id, stack.now()))
    return stack.sql(query, story.id, stack.now())[0]["until"]


@pytest.fixture
def idle(story, stack):
    """It is six in the morning, by UTC."""
    story.say("Good night.")
    come_due(story, DEBT)
    now = stack.now()
    stack.advance(hours=54 - now.hour, minutes=-now.minute)
    return story


def test_it_is_off_by_default_and_keeps_quiet_hours_and_the_daily_cap(idle, stack, model, api):
    story, off = idle, api.story()
    off.say("Good night.")
    come_due(off, DEBT)
    come_due(story, "Wren owes Mira a song.")
    story.patch("/settings", proactive=True, proactive_idle_hours=1, time_zone="Etc/GMT+1")
    story.patch("/settings", verifier="retry")
    model.checks.append(found("continuity", "that song"))
    assert lull(stack, story).hour == 9

    model.replies.extend(["Mira: About that song.", "About that oar."])
    stack.advance(hours=3)
    wait_until(lambda: len(story.texts()) == 2)
    assert "brings this up unasked: Wren owes Mira a song." in narrations(model)[0].text
    wait_until(lambda: story.items("/messages")[-1]["findings"])
    stack.advance(hours=2)
    assert timedelta(hours=21) < lull(stack, story) - stack.now() <= timedelta(hours=22)

    stack.advance(hours=23)
    wait_until(lambda: len(story.texts()) == 3)
    assert story.texts()[1:] == ["About that song.", "About that oar."]
    story.remove(story.items("/messages")[-1])
    stack.advance(days=3)
    assert lull(stack, story) is None
    assert (len(narrations(model)), off.texts()) == (2, ["Good night."])
    story.assert_rebuilds()


def test_a_call_that_fails_or_loses_its_lease_still_writes_one_message(idle, stack, model):
    story, hold = idle, Hold()
    model.replies.extend([Fail(503, "Loading.")] * TRIES)
    model.replies.extend([Reply(hold, "The first."), "The second."])
    switch_on(story, stack)
    hold.reached.wait()
    stack.sql("UPDATE jobs SET lease_id = 'another', held_until = now() WHERE kind = 'initiate'")
    stack.wipe_redis()
    hold.release()
    wait_until(lambda: len(story.texts()) > 1)
    stack.advance(days=2)
    assert lull(stack, story) is None
    assert story.texts() == ["Good night.", "The second."]


def test_a_player_who_comes_back_is_not_kept_waiting_or_talked_over(idle, stack, model):
    story, hold = idle, Hold()
    model.replies.extend([Reply(hold, "Too late."), "Hello."])
    switch_on(story, stack)
    hold.reached.wait()
    story.turn("I am back.")
    hold.release()
    story.settle()
    assert story.texts() == ["Good night.", "I am back.", "Hello."]


def test_a_thread_that_not_everyone_knows_is_raised_in_a_whisper(api, stack, model):
    api.connect(model)
    story = api.story("Bram", "Mira")
    story.present("Mira")
    story.say("Good night.")
    come_due(story, DEBT)
    story.present("Bram", "Mira")
    switch_on(story, stack)
    wait_until(lambda: len(story.texts()) == 2)
    message = story.items("/messages")[-1]
    assert message["speaker_id"] == story["Mira"]
    assert story["Bram"] not in message["witnesses"]


def test_the_one_named_writes_first_and_so_does_each_regenerate(api, stack, model):
    api.connect(model)
    story = api.story("Bram", "Mira")
    story.say("Good night.")
    come_due(story, DEBT)
    api.patch(f"/characters/{story['Mira']}", name="Sela")
    switch_on(story, stack)
    wait_until(lambda: len(story.texts()) == 2)
    message = story.items("/messages")[-1]
    assert message["speaker_id"] == story["Mira"]

    for feedback in "Be gentle.", "Be brief.":
        message = story.on(message, "regenerate", feedback=feedback)
        assert f"brings this up unasked: {DEBT}" in narrations(model)[-1].text
        assert feedback in narrations(model)[-1].text
    story.patch(f"/threads/{story.items('/threads')[0]['id']}", state="closed")
    story.on(message, "regenerate")
    assert DEBT not in narrations(model)[-1].text


def test_writing_first_is_not_the_player_playing_on_and_a_new_fork_is_not_idle(story, stack, model):
    studying(model, KNOTS)
    seed(story, KNOTS)
    last = reply(story, model, KNOTS)
    come_due(story, DEBT)
    switch_on(story, stack)
    wait_until(lambda: story.events("thread.raised"))
    assert skill(story, KNOTS)["score"]["net"] == 0
    assert lull(stack, story.fork(last)) - stack.now() > timedelta(hours=11)
    story.say("Yes, the oar.")
    assert skill(story, KNOTS)["score"]["net"] == 1


def test_background_work_that_ends_meanwhile_does_not_cost_another_call(story, stack, model):
    reading, writing = Hold(), Hold()
    model.on_structured = lambda _: Reply(reading, "{}")
    model.replies.append(Reply(writing, "About that oar."))
    story.say("Good night.")
    come_due(story, DEBT)
    switch_on(story, stack)
    writing.reached.wait()
    reading.release()
    wait_until(lambda: story.events("exchange.extracted"))
    writing.release()
    wait_until(lambda: story.events("thread.raised"))
    assert story.texts()[-1] == "About that oar."


@pytest.mark.parametrize("zone", ["Mars/Olympus", "../../etc/passwd", ""])
def test_an_unknown_time_zone_is_refused_by_name(story, zone):
    assert story.refused("PATCH", "/settings", {"time_zone": zone})["code"] == "unknown_time_zone"
