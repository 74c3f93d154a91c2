"""A reset takes the loop from those who do not remember it, and from nobody else."""

import pytest

from tests.support import facts
from tests.support.conduct import Habit, seed, studying
from tests.support.model_server import Hold, Reply
from tests.support.worlds import Game, change

PARTS = [
    {"kind": "ledger", "id": "purse", "name": "Purse", "start": {"coins": 30}},
    {"kind": "clock", "id": "midnight", "name": "Midnight", "hours": 16},
    {
        "kind": "loop",
        "id": "day",
        "name": "The day",
        "description": "This day repeats.",
        "when": [{"part": "midnight", "state": "due"}],
        "phrases": ["break the hourglass"],
        "remembered_by": ["Dara"],
        "text": "The bell rings again.",
    },
]
LINE = "I keep a heron named Pike. I promise to feed the heron. A heron feather lies here."
TRUSTING = "I trust you with it."
QUESTION = "What of the heron?"


@pytest.fixture
def game(api, model):
    api.connect(model, context_tokens=2_000, reply_tokens=100)
    api.connect(model, task="background")
    cast = [api.post("/characters", name=name)["id"] for name in ("Mira", "Dara")]
    return Game.of(api, model, cast, parts=PARTS)


def live_a_day(game, model):
    """It leaves something of every kind that a prompt is built from."""
    learning = facts.proposing(
        facts.fact("I keep a heron named Pike", "Wren", "Wren keeps a heron.", "a heron", "owns"),
        facts.thread("I promise to feed the heron", "promise", "Wren will feed the heron."),
        facts.scene("A heron feather lies here", "object", "a heron feather"),
        *(facts.feeling("I trust you with it", who, "Wren") for who in ("Mira", "Dara")),
    )
    model.on_structured = lambda request: learning(request) | game.extract(request)
    model.on_summary = lambda request: (
        "A heron came." if "heron" in request.text else "Time passed."
    )
    game.play(LINE, ("You pay 9 coins.", change("purse", "coins", -9)), to="Mira")
    for name in "Mira", "Dara":
        game.say(TRUSTING, by=name)
    game.post("/memories", text="The heron is lame.")
    game.post("/grants", character_id=game["Mira"])
    for _ in range(4):
        game.say("The heron stands about. " * 60)
    game.settle()


def test_the_players_word_resets_it_at_once_and_deleting_that_undoes_it(game, model):
    fresh = game.prompt("Mira", QUESTION)
    live_a_day(game, model)
    knowing = game.prompt("Mira", QUESTION)
    for text in (
        "Wren keeps a heron.",
        "will feed",
        "feather",
        "is lame",
        "A heron came.",
        "coins: 21",
    ):
        assert text in knowing
    assert "repeats" not in knowing
    assert {each["from_id"] for each in game.items("/relationships")} == {
        game["Mira"],
        game["Dara"],
    }

    exchange = game.turn("I break the hourglass.", "Mira")
    assert not {"heron", "hourglass", "repeats"} & set(game.told.replace(".", " ").split())
    game.remove(exchange["reply"])
    game.settle()
    assert game.prompt("Mira", QUESTION) == fresh
    assert (
        game.recall(QUESTION, viewpoint=game["Mira"]) == game.memories(viewpoint=game["Mira"]) == []
    )
    for name in "Dara", "Narrator":
        prompt = game.prompt(name, QUESTION)
        for text in "Wren keeps a heron.", "is lame", "number 2", "This day repeats.", "coins: 30":
            assert text in prompt
    assert game.memory("Wren keeps")["visible_to"] == sorted(
        [game["Wren"], game["Dara"], "narrator"]
    )
    assert game.scene() == []
    assert [each["from_id"] for each in game.items("/relationships")] == [game["Dara"]]
    assert game.items("/relationships", viewpoint=game["Mira"]) == []
    game.assert_rebuilds()

    game.remove(exchange["message"])
    game.settle()
    assert (game["day"], game["purse", "coins"]) == (1, 21)
    assert "Wren keeps a heron." in game.prompt("Mira", QUESTION)


def test_what_is_said_after_a_reset_is_known_and_the_past_can_be_told(game):
    def hearers():
        touched = game.post("/impact", message_id=password["id"])["characters"]
        return [each["name"] for each in touched if each["heard"]]

    password = game.say("The password is heron.")
    reset = game.post("/loop/reset")
    assert hearers() == ["Dara"]
    lines = game.get("/handoff", format="json")["contents"]["lines"]
    assert [each["unknown_to"] for each in lines if "heron" in each["text"]] == [["Mira"]]
    game.play(
        "Good morning, stranger.", ("You pay 4 coins.", change("purse", "coins", -4)), to="Mira"
    )
    heard = [each["text"] for each in game.items("/messages", viewpoint=game["Mira"])]
    assert (reset["text"], heard) == (
        "The bell rings again.",
        ["Good morning, stranger.", "You pay 4 coins."],
    )
    assert "coins: 26" in game.prompt("Mira")
    game.post("/grants", character_id=game["Mira"])
    assert "The password is heron." in game.prompt("Mira")
    assert hearers() == ["Mira", "Dara"]
    game.post("/loop/reset")
    assert "password" not in game.prompt("Mira")


def test_living_the_day_again_is_neither_a_leak_nor_a_repetition(game, model):
    morning = {
        "Mira": "Fresh loaves came from the baker before sunrise, so help yourself.",
        "Narrator": "A cart of turnips overturns in the square outside the window.",
    }
    for name, text in morning.items():
        game.say(text, by=name)
    game.post("/loop/reset")
    game.patch("/settings", verifier="retry")
    for name, text in morning.items():
        model.replies.append(text)
        assert game.turn("Good morning.", name)["reply"]["text"] == text


def test_it_resets_when_its_condition_comes_true_or_when_narration_shows_it(game):
    skipped = game.post("/skip", hours=17)
    assert (game["day"], game["time"]) == (2, "Day 1, 08:00")
    game.remove(skipped)
    assert game["day"] == 1
    game.play("I wait.", ("Twenty hours pass.", change("time", "hours", 20)))
    for line in "I get up.", "I go out.":
        game.play(line)
    woken = "You wake in the same bed again.", change("day")
    reply = game.play("I jump.", woken, to="Mira")["reply"]
    assert (game["day"], reply["speaker_id"]) == (3, game["Mira"])
    game.on(reply, "continue")
    assert "I jump." in game.told
    assert "You wake in the same bed again." in game.told
    assert "same bed" not in game.prompt("Mira")
    game.on(reply, "regenerate")
    assert game["day"] == 2


def test_the_telling_of_a_reset_is_not_another(game):
    woken = ("You wake in the same bed again.", change("day"))
    late = ("Twenty hours pass.", change("time", "hours", 20))
    resets = [
        lambda: game.say("I break the hourglass."),
        lambda: game.post("/loop/reset"),
        lambda: game.play("I wait.", late),
    ]
    for number, reset in enumerate(resets, 2):
        reset()
        game.play("Where am I?", woken, to="Narrator")
        assert game["day"] == number
        assert woken[0] in game.prompt("Mira")


def test_a_reset_that_falls_due_and_is_told_in_one_passage_is_one(game, model):
    held = Hold()
    model.on_structured = lambda _: Reply(held, "{}")
    game.say("I wait.")
    held.reached.wait()
    model.on_structured = game.extract
    beats = {"Twenty hours pass.": change("time", "hours", 20), "You wake again.": change("day")}
    game.proposals = [{"quote": text} | each for text, each in beats.items()]
    for text in beats:
        game.say(text, by="Mira")
    held.release()
    game.settle()
    assert game["day"] == 2


def test_an_edit_can_add_the_reset_keep_it_or_take_it_away(game):
    said = game.say("I polish the hourglass.")
    for text, number in (
        ("I break the hourglass.", 2),
        ("Oh well. I break the hourglass.", 2),
        ("I nap.", 1),
    ):
        game.edit(said, text)
        assert game["day"] == number


def test_a_habit_that_was_learned_in_a_loop_goes_with_it(game, model):
    habit = Habit("Feeds the heron first.", "I feed the heron first")
    studying(model, habit)
    seed(game, habit)
    assert habit.text in game.prompt("Mira", QUESTION)
    game.post("/loop/reset")
    assert habit.text not in game.prompt("Mira", QUESTION)


def test_a_loop_that_is_begun_in_mid_story_goes_back_to_there_on_any_branch(api, story, model):
    halls = [f"hall{chr(97 + n)}x" for n in range(20)]
    places = (facts.scene(f"We enter {each}", "place", each) for each in ("the inn", *halls))
    model.on_structured = facts.proposing(*places)
    story.say("We enter the inn.")
    early, *_ = [story.say(f"Mile {n}.") for n in range(4)]
    document = {"type": "free-form", "title": "A test", "premise": "It rains.", "parts": PARTS}
    story.post("/scenario", scenario_id=api.post("/scenarios", **document)["id"])

    walk = story.on(early, "alternatives", text=" ".join(f"We enter {each}." for each in halls))
    aware = story.turn("Which hall is this?")["reply"]
    story.settle()
    assert story.scene() == halls[-1:]
    story.post("/loop/reset")

    assert story.scene() == ["the inn"]
    heard = story.items("/messages", viewpoint=story["Mira"])
    assert [each["text"] for each in heard] == ["We enter the inn."]
    story.turn("Good morning.", "Mira")
    influenced = story.post("/impact", message_id=walk["id"])["influenced"]
    assert [each["id"] for each in influenced] == [aware["id"]]
