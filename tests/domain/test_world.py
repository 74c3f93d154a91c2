"""The fold decides what can happen."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from canonry_domain.world.board import board_of
from canonry_domain.world.fold import advance
from tests.domain.worlds import RESET, Telling, change, part

PURSE = part("ledger", "purse", start={"coins": 30})
HOLD = part("ledger", "hold", open=True, capacity=10)
HEAT = part("meter", "heat", most=5, stride=2)
STAGES = ["strangers", "friends", "dating", "committed"]
BOND = part("ladder", "bond", per="pair", stages=[{"name": s, "scenes": 2} for s in STAGES])
COINS, MIRA = ("purse", "coins"), ("bond", "Wren & Mira Holt")


def hours(count):
    return change("time", by=count)


def test_a_trade_stands_or_falls_as_one():
    t = Telling(PURSE, HOLD)
    assert t.shows(change("hold", "silk", 2), change("purse", "coins", -50)) == ["too_little"] * 2
    assert t.shows(change("hold", "silk", 11), change("purse", "coins", -5)) == ["no_room"] * 2
    assert (t[COINS], t["hold", "silk"]) == (30, None)
    assert "only 30" in t.told("refused")[0]
    assert not t.shows(change("purse", "coin", -35.1), change("purse", "Coins", 5.2))
    assert t[COINS] == 0.1
    assert t.shows(change("purse", "coins", to="99")) == ["fixed"]


def test_a_meter_moves_by_its_stride_once_a_message_and_keeps_its_bounds():
    t = Telling(HEAT)
    t.shows(change("heat", by=100), change("heat", by=1))
    assert t["heat"] == 2
    assert [t.shows(change("heat", by=2)) for _ in range(3)] == [[], [], ["at_bound"]]
    assert t["heat"] == 5


def test_a_stage_takes_several_scenes_and_comes_one_at_a_time_in_both_directions():
    t = Telling(BOND)
    for _ in range(5):
        t.shows(change("bond", "the Captain", to="friends"))
    assert t[MIRA] == "strangers"
    assert t.shows(change("bond", "Mira Holt", to="committed"), session=2) == ["too_soon"]
    t.shows(change("bond", "Mira Holt & Wren", to="friends"), session=2)
    t.shows(change("bond", "Mira Holt", to="dating"), session=2)
    t.shows(hours(3), change("bond", "Mira Holt", to="dating"), session=2)
    assert t[MIRA] == "friends"
    t.shows(change("here", "the pier"), change("bond", "Mira Holt", to="dating"), session=2)
    assert t[MIRA] == "dating"
    for _ in range(3):
        t.shows(change("bond", "Mira Holt", -1), session=2)
    assert t[MIRA] == "friends"


def test_an_item_needs_its_conditions_and_pays_its_cost_once():
    wall = {"name": "The wall", "needs": [{"part": "heat", "at_least": 1}]}
    wall["then"] = [{"part": "purse", "item": "coins", "by": -20}]
    works = part(
        "board", "works", states=["planned", "begun", "done"], items=[wall, wall | {"name": "Gate"}]
    )
    t = Telling(PURSE, HEAT, works)
    assert t.shows(change("works", "wall", to="begun")) == ["unmet"]
    t.shows(change("heat", by=1), change("works", "wall", to="begun"))
    t.shows(change("works", "wall", to="done"))
    assert t.shows(change("works", "gate", to="begun")) == ["too_little"]
    assert t.shows(change("works", "wall", to="planned")) == ["fixed"]
    assert t.shows(change("works", "moat")) == ["unknown"]
    assert (t[COINS], t["works", "wall"], t["works", "gate"]) == (10, "done", "planned")


def test_a_cost_that_narration_also_tells_is_paid_once():
    wall = {"name": "The wall", "then": [{"part": "purse", "item": "coins", "by": -10}]}
    t = Telling(PURSE, part("board", "works", states=["planned", "begun", "done"], items=[wall]))
    t.shows(change("purse", "coins", -10), change("works", "wall", to="begun"))
    assert t[COINS] == 20
    t.shows(change("purse", "coins", -3), change("works", "wall", to="done"))
    assert t[COINS] == 17


COST = [{"part": "purse", "item": "coins", "by": -10}]
BEGUN = [{"part": "works", "state": "begun"}]
WORKS = part("board", "works", states=["planned", "begun"], items=[{"name": "The wall"}])
CHARGING = {
    "item": [WORKS | {"items": [{"name": "The wall", "then": COST}]}],
    "clock": [WORKS, part("clock", "toll", hours=0, starts_when=BEGUN, then=COST)],
    "stage": [
        WORKS,
        part(
            "ladder",
            "town",
            automatic=True,
            stages=[{"name": "open"}, {"name": "walled", "when": BEGUN, "then": COST}],
        ),
    ],
}
PAID, BUILT = change("purse", "coins", -10), change("works", "wall", to="begun")


@pytest.mark.parametrize("parts", CHARGING.values(), ids=CHARGING)
@pytest.mark.parametrize(
    ("messages", "left"),
    [
        ([PAID, None, BUILT], 20),
        ([BUILT, None, PAID], 20),
        ([BUILT, PAID, PAID], 10),
        ([PAID, None, None, BUILT], 10),
        ([BUILT, None, None, PAID], 10),
        ([BUILT, change("purse", "coins", -3)], 17),
        ([change("purse", "coins", -15), PAID, BUILT], 5),
    ],
)
def test_a_sum_that_code_books_and_a_nearby_message_tells_counts_once(parts, messages, left):
    t = Telling(PURSE, *parts)
    for each in messages:
        assert not t.shows(*filter(None, [each]))
    assert t[COINS] == left


def test_a_sum_that_was_refused_pays_for_nothing():
    t = Telling(PURSE, HOLD, *CHARGING["item"])
    assert t.shows(PAID, change("hold", "stone", 11))
    t.shows(BUILT)
    assert t[COINS] == 20


@pytest.mark.parametrize(
    ("states", "steps", "left"),
    [
        (["offered", "fulfilled", "failed"], ["failed"], 30),
        (["offered", "Ruled out", "fulfilled"], ["Ruled out", "fulfilled"], 20),
        (["offered", "fulfilled", "failed"], ["fulfilled", "failed"], 20),
        (["whole", "broken"], ["broken"], 20),
    ],
)
def test_an_item_that_fails_brings_nothing_unless_that_is_its_only_way(states, steps, left):
    t = Telling(PURSE, part("board", "deals", states=states, items=[{"name": "Ale", "then": COST}]))
    for state in steps:
        assert not t.shows(change("deals", "Ale", to=state))
    assert t[COINS] == left


def test_an_item_can_fail_without_what_it_needs():
    ale = {"name": "Ale", "needs": [{"part": "heat", "at_least": 1}]}
    t = Telling(HEAT, part("board", "deals", states=["offered", "kept", "failed"], items=[ale]))
    assert [t.shows(change("deals", "Ale", to=s)) for s in ("kept", "failed")] == [["unmet"], []]


def test_a_map_that_was_never_drawn_binds_nobody():
    assert not Telling(bound_to_map=True).shows(change("here", "Quay"), change("here", "Inn"))


def test_a_skip_passes_each_midnight_and_each_deadline_in_order():
    food = part("ledger", "food", start={"bread": 5}, per_day={"bread": -2})
    out = [{"part": "food", "item": "bread", "at_most": 0}]
    hunger = part(
        "clock", "hunger", hours=24, repeats=True, starts_when=out, then=[{"part": "heat", "by": 1}]
    )
    dead = {"name": "Starved", "when": [{"part": "heat", "at_least": 4}]}
    whole, stepwise = (Telling(food, HEAT, hunger, endings=[dead], start_hour=8.1) for _ in "ab")
    whole.shows(hours(6 * 24))
    for _ in range(6 * 24 * 3):
        stepwise.shows(hours(1 / 3))
    for t in whole, stepwise:
        assert (t["food", "bread"], t["heat"], t["endings", "Starved"]) == (0, 3, None)
        assert t.told("ran_out") == ["bread"]
    whole.shows(hours(24))
    assert whole["endings", "Starved"] == "reached"
    assert board_of(whole.world, remembers=True).time.text == "Day 8, 08:06"


def test_a_map_is_learned_by_walking_or_else_binds():
    places = [{"name": "Quay", "connections": ["Inn"]}, {"name": "Inn"}, {"name": "Tower"}]
    free, bound = (Telling(places=places, start_place="Inn", bound_to_map=b) for b in (False, True))
    assert (free.shows(change("here", "tower")), bound.shows(change("here", "tower"))) == (
        [],
        ["no_way"],
    )
    assert (free["here"], free["places", "Inn", "connections"]) == ("Tower", ("Quay", "Tower"))
    assert not bound.shows(change("here", "the quay"))


def test_the_player_outranks_every_rule_but_bounds_and_a_lock_holds_against_the_rest():
    t = Telling(
        PURSE | {"per_day": {"coins": -1}}, HEAT, BOND, values=[{"name": "Tide", "start": True}]
    )
    assert not t.edits(change("bond", "Mira Holt", to="committed"))
    assert t.edits(change("heat", to="6")) == ["at_bound"]
    assert t.edits(change("purse", "coins", to="-1")) == ["too_little"]
    assert t.edits(change("values", "tide", to="7")) == ["unknown"]
    t.edits(change("purse", "coins"), "lock")
    assert t.shows(change("purse", "coins", -5), hours(48)) == ["locked"]
    t.edits(change("purse", "coins", 2))
    t.edits(change("purse", "coins"), "unlock")
    t.shows(change("purse", "coins", -5))
    assert (t[MIRA], t[COINS], t["values", "Tide"]) == ("committed", 27, True)


def test_a_reset_rewinds_the_world_and_keeps_what_was_learned():
    notes = part("board", "notes", states=["noted"], open=True, rewinds=False)
    clue = {"text": "Wet boots.", "when": [{"part": "here", "state": "Inn"}]}
    secret = {"id": "5ec2e7aa", "text": "It was Dara.", "clues": [clue]}
    places = [{"name": "Quay"}, {"name": "Inn"}]
    t = Telling(
        PURSE, notes, part("loop", "day"), places=places, start_place="Quay", secrets=[secret]
    )
    t.shows(
        change("purse", "coins", -5), hours(9), change("here", "Inn"), change("notes", "the code")
    )
    t.shows(
        change("places", "Inn", field="hazards", to="fire"),
        change("places", "Inn", field="description", to="low"),
        RESET,
    )
    assert (t[COINS], t["time"], t["here"], t["day"]) == (30, 0, "Quay", 2)
    assert (t["places", "Inn", "hazards"], t["places", "Inn", "description"]) == ((), ("low",))
    board = board_of(t.world, remembers=True)
    assert (t["notes", "code"], board.secrets[0].clues[0].entry.text) == ("noted", "Wet boots.")
    assert "Dara" not in str(board)


AMOUNTS = st.integers(-40, 40)
CHANGES = st.one_of(
    st.builds(change, st.just("purse"), st.just("coins"), AMOUNTS),
    st.builds(change, st.just("hold"), st.sampled_from(["silk", "salt", ""]), AMOUNTS),
    st.builds(
        change,
        st.just("heat"),
        st.sampled_from(["", "x"]),
        AMOUNTS,
        st.sampled_from(["", "9", "x"]),
    ),
    st.builds(
        change,
        st.just("bond"),
        st.just("Mira Holt"),
        st.integers(-2, 2),
        st.sampled_from([*STAGES, "", "x"]),
    ),
    st.builds(
        change,
        st.sampled_from(["here", "places", "values", "secrets", "nothing"]),
        st.sampled_from(["", "Inn", "?"]),
    ),
    st.builds(hours, st.integers(-1, 50)),
)


@given(st.lists(st.tuples(st.lists(CHANGES, max_size=4), st.booleans()), max_size=25))
def test_every_rule_holds_whatever_is_shown_and_whichever_messages_are_deleted(messages):
    t = Telling(PURSE | {"per_day": {"coins": -7}}, HOLD, HEAT, BOND)
    at_once, records = t.world.copy(), []
    for changes, deleted in messages:
        before, shown = STAGES.index(t[MIRA]), t.records(*changes)
        if not deleted:
            records += shown
            advance(t.world, shown)
        stock = [each.value for each in t.world.items("hold")]
        assert min([t[COINS], t["heat"], *stock]) >= 0
        assert (sum(stock) <= 10, t["heat"] <= 5) == (True, True)
        assert abs(STAGES.index(t[MIRA]) - before) <= 1
    advance(at_once, records[::-1])
    assert board_of(at_once, remembers=True) == board_of(t.world, remembers=True)
