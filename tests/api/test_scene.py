"""The scene, and threads."""

import pytest

from tests.support.facts import fact, gone, narrations, proposing, scene, thread
from tests.support.prose import filler

DEBT = "Wren will repay Mira by the new moon."
DEBTS = proposing(
    thread("I'll repay you by the new moon", "debt", DEBT),
    thread("The new moon has risen", "debt", DEBT, "due"),
    thread("I repay you in full", "debt", DEBT, "closed"),
)


def test_the_scene_is_diffed_and_each_change_follows_its_own_message(story, model):
    model.on_structured = proposing(
        scene("We enter the inn", "place", "the inn"),
        scene("A lamp burns", "object", "a lamp"),
        scene("A kettle sings", "object", "a kettle"),
        scene("I wear a red cloak", "wears", "a red cloak", "Wren"),
        gone("The kettle is carried off", "a kettle"),
        scene("We reach the ford", "place", "the ford"),
    )
    said = []
    for text in [
        "A lamp burns. A kettle sings. We enter the inn. I wear a red cloak.",
        "Nothing happens.",
        "The kettle is carried off.",
        "We reach the ford.",
    ]:
        said.append(story.say(text))
        story.settle()

    assert [story.scene(as_of=each["id"]) for each in said] == [
        ["the inn", "a lamp", "a kettle", "a red cloak"],
        ["the inn", "a lamp", "a kettle", "a red cloak"],
        ["the inn", "a lamp", "a red cloak"],
        ["the ford", "a red cloak"],
    ]
    story.turn("Look around.")
    assert "The scene:\n- Place: the ford\n- Wren wears: a red cloak\n" in narrations(model)[0].text
    assert story.memories(tier="reflex") == ["Place: the ford", "Wren wears: a red cloak"]
    assert story.memories() == []
    story.remove(said[0])
    assert story.scene() == ["the ford"]


def test_editing_the_scene_tells_those_present_only_what_changed_and_can_be_undone(api, model):
    model.on_structured = proposing(scene("I hold a dagger", "holds", "a dagger", "Wren"))
    api.connect(model)
    story = api.story("Ana", "Dara")
    story.say("I hold a dagger.", audience=[story["Ana"]])
    story.settle()
    dagger = {"kind": "holds", "value": "a dagger", "who": "Wren"}

    edited = story.put("/scene", items=[dagger, {"kind": "time", "value": "dusk"}])

    assert (story.scene(), story.scene(viewpoint=story["Dara"])) == (["dusk", "a dagger"], ["dusk"])
    story.post(f"/actions/{edited['action_id']}/undo")
    assert story.scene() == ["a dagger"]


@pytest.mark.long
def test_a_promise_stays_in_the_prompt_until_it_is_kept(api, model):
    model.on_structured = DEBTS
    api.connect(model, context_tokens=4_096)
    story = api.story("Mira")
    story.say("I'll repay you by the new moon.")
    for n in range(200):
        story.say(filler(n, 2), by="Mira" if n % 2 else None)

    def prompt_after(text):
        message = story.say(text)
        story.settle()
        story.turn("What a fine barley harvest.")
        return message, narrations(model)[-1].text

    assert f"Still open:\n- Debt: {DEBT}" in prompt_after("Time passes.")[1]
    assert f"- Debt, now due: {DEBT}" in prompt_after("The new moon has risen.")[1]
    paid, prompt = prompt_after("I repay you in full.")
    assert DEBT not in prompt
    story.remove(paid)
    assert [each["state"] for each in story.items("/threads")] == ["due"]


def test_a_thread_that_was_closed_stays_closed_when_its_opening_is_edited(story, model):
    model.on_structured = DEBTS
    opening = story.say("Fine, I'll repay you by the new moon.")
    story.settle()
    story.say("I repay you in full.")
    story.settle()

    story.edit(opening, "Very well, I'll repay you by the new moon.")

    story.settle()
    assert [each["state"] for each in story.items("/threads")] == ["closed"]


def test_the_player_can_close_a_thread_and_undo_that(story, model):
    model.on_structured = DEBTS
    story.say("I'll repay you by the new moon.")
    story.settle()

    closed = story.patch(f"/threads/{story.items('/threads')[0]['id']}", state="closed")

    assert story.items("/threads", state="open") == []
    story.post(f"/actions/{closed['steps'][-1]['id']}/undo")
    assert len(story.items("/threads", state="open")) == 1


def test_rewording_a_thread_leaves_its_state_to_the_timeline_and_to_who_heard(api, model):
    model.on_structured = DEBTS
    api.connect(model)
    story = api.story("Mira", "Bram")
    story.say("I'll repay you by the new moon.")
    story.settle()
    risen = story.say("The new moon has risen.", audience=[story["Mira"]])
    story.settle()
    path = f"/threads/{story.items('/threads')[0]['id']}"

    story.patch(path, text="Wren owes a mule.")

    assert "Debt, now due: Wren owes a mule." in story.prompt("Mira")
    assert "Debt: Wren owes a mule." in story.prompt("Bram")
    story.remove(risen)
    assert [step["state"] for step in story.items("/threads")[0]["steps"]] == ["open", "open"]
    both = story.patch(path, text="Wren owes a goat.", state="closed")
    assert (both["text"], both["state"]) == ("Wren owes a goat.", "closed")


def test_a_scene_keeps_the_last_twenty_changes_of_each_kind(story, model):
    things = [f"relic{chr(97 + n)}x" for n in range(22)]
    model.on_structured = proposing(
        scene("We enter the vault", "place", "the vault"),
        *(scene(f"Here is {thing}", "object", thing) for thing in things),
        scene("I keep a heron", "object", "a heron"),
        fact("I keep a heron", "Wren", "Wren keeps a heron.", "a heron", "owns"),
    )
    story.put("/scene", items=[{"kind": "object", "value": "a sword"}])
    story.say("We enter the vault.")
    story.say(" ".join(f"Here is {thing}." for thing in things))
    story.settle()
    assert story.scene() == ["the vault", *things[2:]]

    story.say("I keep a heron.")
    story.settle()
    story.rule(story.memory("heron"), "forget")
    assert story.scene() == ["the vault", *things[3:]]


def test_changes_that_a_character_did_not_witness_push_nothing_out_of_their_scene(api, model):
    things = [f"relic{chr(97 + n)}x" for n in range(25)]
    model.on_structured = proposing(*(scene(f"Here is {each}", "object", each) for each in things))
    api.connect(model)
    story = api.story("Ana", "Dara")
    story.say(f"Here is {things[0]}.")
    story.say(" ".join(f"Here is {thing}." for thing in things[1:]), audience=[story["Ana"]])
    story.settle()
    assert (story.scene(), story.scene(viewpoint=story["Dara"])) == (things[5:], things[:1])


def test_a_thread_that_the_player_writes_or_rewords_reaches_only_those_who_know_it(api):
    story = api.story("Ana", "Dara")
    story.say("Dara, leave us.")
    story.present("Ana")
    written = story.post("/threads", kind="debt", text="Wren owes Ana a horse.")
    story.present("Ana", "Dara")
    reworded = story.patch(f"/threads/{written['id']}", text="Wren owes Ana a mule.")

    assert "Debt: Wren owes Ana a mule." in story.prompt("Ana", "Well?")
    assert "owes" not in story.prompt("Dara", "Well?")
    story.post(f"/actions/{reworded['steps'][1]['id']}/undo")
    assert "a horse" in story.prompt("Ana", "Well?")
    story.post(f"/actions/{written['steps'][0]['id']}/undo")
    assert story.items("/threads") == []
