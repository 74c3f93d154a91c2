"""A world follows the timeline and the viewpoint, and the player has the last word on it."""

import pytest

from tests.support.api import Api
from tests.support.facts import extractions
from tests.support.worlds import Game, change

PARTS = [
    {"kind": "ledger", "id": "purse", "name": "Purse", "start": {"coins": 30}},
    {
        "kind": "ledger",
        "id": "food",
        "name": "Food",
        "start": {"bread": 9},
        "per_day": {"bread": -2},
    },
    {"kind": "clock", "id": "rent", "name": "Rent", "hours": 48, "text": "The landlord knocks."},
    {
        "kind": "board",
        "id": "fates",
        "name": "Fates",
        "states": ["looming", "met"],
        "open": True,
        "takes_choices": True,
    },
]
COINS = ("purse", "coins")


def coins(by):
    return f"You {'earn' if by > 0 else 'pay'} {abs(by)} coins.", change(*COINS, by)


@pytest.fixture
def game(api, model):
    api.connect(model)
    cast = [api.post("/characters", name=name)["id"] for name in ("Mira", "Dara")]
    return Game.of(api, model, cast, parts=PARTS)


def test_the_sums_hold_after_swipes_edits_deletions_and_forks(game):
    wage = game.play("I work.", coins(25))["reply"]
    bought = game.play("I buy a mule.", coins(-50))["reply"]
    assert (
        game.entries("purse")["coins"].items() >= {"amount": 5, "message_id": bought["id"]}.items()
    )

    game.script("The dealer has gone home.")
    game.on(bought, "regenerate")
    assert game[COINS] == 55
    game.on(bought, "select")
    assert game[COINS] == 5

    going = [each["text"] for each in game.post("/impact", message_id=wage["id"])["withdrawn"]]
    assert going == ["Purse, coins: +25", "Purse, coins: -50"]
    game.remove(wage)
    assert (game[COINS], game.refusals()) == (30, [("purse", "too_little")])
    game.on(wage, "restore")
    game.edit(wage, f"At last! {wage['text']}")
    game.settle()
    assert (game[COINS], game.refusals()) == (5, [])
    assert game.fork(wage).get("/world")["parts"] == game.world(as_of=wage["id"])["parts"]
    game.assert_rebuilds()


def test_a_refusal_is_told_to_the_next_writer_and_then_dropped(game):
    reply = game.play(("I find 500 coins.", change(*COINS, 500)), coins(-50), to="Narrator")[
        "reply"
    ]
    proposals = game.get(f"/messages/{reply['id']}/proposals")["items"]
    assert [(e["kind"], e["refusal"]) for e in proposals] == [
        ("world", None),
        ("world", "only_attempted"),
    ]
    for told in True, True, False:
        game.play("Well?", to="Narrator")
        assert ("the balance of coins is only 30" in game.told) == told
        assert "coins: 30" in game.told


def test_a_turn_costs_one_call_before_its_reply_and_one_after(game, model):
    for number in range(2, 8):
        before = len(model.requests)
        game.play("I work.", coins(number))
        assert not model.requests[before].structured
    assert len(model.requests) <= 6 * 2.5
    assert game[COINS] == 30 + sum(range(2, 8))


def test_one_who_missed_a_change_still_has_the_old_value(game):
    game.play("Good morning.", to="Dara")
    before = game.prompt("Dara", "How much have I?")
    game.play("Quietly, now.", coins(7), audience=[game["Mira"]])
    game.present("Mira")
    game.join("Osk")
    game.play("Again.", coins(3))
    assert game.prompt("Dara", "How much have I?") == before
    assert "coins: 40" in game.prompt("Mira")
    assert "coins: 33" in game.prompt("Narrator")


def test_the_player_can_edit_lock_and_undo(game):
    edit = game.post("/world/edits", part="purse", item="coins", to="100")
    game.post("/world/edits", part="purse", item="coins", edit="lock")
    reply = game.play("I pay.", coins(-5))["reply"]
    assert (game[COINS], game.refusals()) == (100, [("purse", "locked")])
    game.post("/world/edits", part="values", item="Weather", to="sleet")
    game.on(reply, "regenerate")
    assert game["values", "Weather"] == "sleet"
    game.post(f"/actions/{edit['action_id']}/undo")
    assert game[COINS] == 30
    for body, cause in [
        ({"part": "purse", "item": "coins", "to": "-1"}, "only 30"),
        ({"part": "purse", "item": "coins", "to": "lots"}, "not a number"),
        ({"part": "secrets", "item": "x", "to": "revealed"}, "no part"),
        ({"part": "people", "item": "Osk", "field": "height", "to": "tall"}, "looks"),
    ]:
        problem = game.refused("POST", "/world/edits", body)
        assert (problem["code"], cause in problem["detail"]) == ("impossible_edit", True)


def test_someone_met_in_play_is_remembered_and_can_join_the_cast(game, api):
    met = "A pilot named Osk, grey-bearded and gruff, nods from under a red oilskin."
    details = {"looks": "grey-bearded", "voice": "gruff", "wearing": "a red oilskin"}
    game.play(
        "Who is there?",
        (met, *(change("people", "Osk", to=v, field=f) for f, v in details.items())),
    )
    assert "Wearing: a red oilskin." in game.prompt("Narrator", "Osk, is it far?")
    joined = game.post("/world/cast", name="osk")
    card = api.get(f"/characters/{joined['character_id']}")
    assert (card["name"], card["description"], card["personality"]) == (
        "Osk",
        "Looks: grey-bearded",
        "gruff",
    )
    assert game.post("/turns", text="Osk?")["reply"]["speaker_id"] == card["id"]
    game.post("/world/edits", part="people", item="Osk", field="wearing", to="a dry coat")
    assert "Osk wears: a dry coat" in str(game.post("/context", speaker_id=card["id"]))
    assert game.refused("POST", "/world/cast", {"name": "Nobody"})["status"] == 404


def test_a_skip_uses_up_its_days_at_once_and_only_once_and_can_be_deleted(game):
    game.proposals = [{"quote": "3 days later"} | change("time", "days", 3)]
    skipped = game.post("/skip", days=3, text="The rain never lets up.")
    assert (game["food", "bread"], game["rent"], game["time"]) == (3, "due", "Day 4, 08:00")
    assert "The landlord knocks." in game.prompt("Narrator")
    game.settle()
    assert game["food", "bread"] == 3
    retold = game.play("And now?", ("Three days have passed.", change("time", "days", 3)))
    assert game["time"] == "Day 4, 08:00"
    game.remove(retold["reply"])
    game.remove(skipped)
    assert (game["food", "bread"], game["rent"]) == (9, "running")
    assert game.refused("POST", "/skip", {})["code"] == "invalid_skip"


def test_choices_follow_the_timeline_and_the_picked_one_leaves_its_consequence(game, model):
    reply = game.play("I look about.", "A ferry waits.")["reply"]
    offer = [
        ("I board.", "The ferryman will want paying."),
        ("I board", ""),
        ("I swim.", "A fever."),
    ]
    model.on_structured = lambda _: {"choices": [{"action": a, "consequence": c} for a, c in offer]}
    choices = game.post("/choices")["items"]
    assert [each["text"] for each in choices] == ["I board.", "I swim."]
    model.on_structured = game.extract
    game.on(reply, "regenerate")
    assert game.get("/choices")["items"] == []
    assert game.refused("POST", "/turns", {"choice_id": choices[0]["id"]})["status"] == 404
    game.on(reply, "select")

    picked = game.post("/turns", choice_id=choices[0]["id"])
    assert picked["message"]["text"] == "I board."
    assert "will want paying" in game.told
    assert "fever" not in game.told
    game.remove(picked["message"])
    assert game.entries("fates") == {}

    game.remove(picked["reply"])
    assert game.get("/choices")["items"] == choices
    game.edit(reply, "The bank is empty.")
    assert game.get("/choices")["items"] == []


def test_a_storytellers_directions_are_never_evidence(game, model):
    game.patch("/settings", play="storyteller")
    game.play(("Have Mira find 90 coins.", change(*COINS, 90)), coins(9))
    assert "Wren is its author" in game.told
    assert "Have Mira find" in game.told
    assert all("Have Mira" not in each.text for each in extractions(model))
    assert game[COINS] == 39
    assert all("Have Mira" not in each for each in game.recall("Have Mira find coins"))


def test_a_long_world_reads_the_same_from_what_a_process_has_kept(game):
    texts = [f"You earn {number} coins." for number in range(2, 72)]
    game.proposals = [{"quote": text} | change(*COINS, by) for by, text in enumerate(texts, 2)]
    first, *_ = [game.say(" ".join(texts[at : at + 5]), by="Mira") for at in range(0, 70, 5)]
    game.settle()
    total = 30 + sum(range(2, 72))
    assert [game[COINS], game[COINS]] == [total] * 2
    game.remove(first)
    assert game[COINS] == total - sum(range(2, 7))
    assert game.world(as_of=first["id"])["parts"][0]["entries"][0]["amount"] == 30


def test_a_world_is_whole_in_an_archive_and_a_handoff_and_loses_what_is_erased(game, api):
    met = game.play("Who?", ("It is Zygmunt.", change("people", "Zygmunt")), coins(4))["reply"]
    game.post("/world/edits", part="people", item="Zygmunt", field="goals", to="To retire.")
    assert "coins: 34" in game.send("GET", "/handoff").text
    archive = game.send("GET", "/export", params={"format": "archive"}).content
    other = api.user("Ash")
    copy = other.ok("POST", "/imports", files={"file": ("a.zip", archive)})
    assert Api(other.http).get(f"/stories/{copy['id']}/world") == game.world()

    game.on(met, "erase")
    assert "Zygmunt" not in str(game.items("/events", spoilers=True)) + str(game.world())
    assert game[COINS] == 30


def test_a_story_with_no_scenario_says_so(story):
    assert story.refused("GET", "/world")["code"] == "no_scenario"
    assert story.post("/skip", hours=2)["text"] == "2 hours later."
