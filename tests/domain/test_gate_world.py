"""The gate lets through only what narration shows."""

import msgspec
import pytest

from canonry_domain.extraction.amounts import amounts_in
from canonry_domain.extraction.briefing import Briefing
from canonry_domain.extraction.gate import judge
from canonry_domain.extraction.proposal import Answer
from canonry_domain.log.event import Source
from canonry_domain.world.resets import triggered
from tests.domain.judging import PEOPLE, said
from tests.domain.worlds import change, part, world_of

WORLD = world_of(
    part("ledger", "purse", start={"coins": 30}),
    part("ledger", "hold", open=True, start={"bolts of silk": 1}),
    part(
        "board", "locks", states=["armed", "beaten", "failed"], items=[{"name": "The vault door"}]
    ),
    part("meter", "standing", per="faction"),
    part("clock", "dawn", hours=3),
    part("loop", "day", phrases=["break the hourglass"]),
    places=[{"name": "The Salt Market"}],
    factions=[{"name": "The Weavers' Guild"}],
    secrets=[{"id": "5ec2e7aa", "text": "It was Dara."}],
)


def verdict(reply, proposal, line="I look around."):
    proposed = {"quote": reply.partition(". ")[0] or line} | msgspec.to_builtins(proposal)
    lines = [said("wren", line), said("narrator", reply or "Nothing happens.")]
    found = judge(
        msgspec.convert({"world": [proposed]}, Answer), lines, Briefing(people=PEOPLE, world=WORLD)
    )
    (only,) = [
        *(getattr(e, "change", "reset") for e in found.accepted),
        *(e.reason for e in found.refused),
    ]
    return only


PAY = change("purse", "coins", -25)


@pytest.mark.parametrize(
    ("reply", "proposal", "expected"),
    [
        ("You count out twenty-five silver pieces.", change("Purse", "silver", -25), PAY),
        ("You pay for five jars at 5 each.", PAY, PAY),
        ("Pagas veinticinco monedas en el mercado de la sal.", PAY, PAY),
        ("You hand over a few coins.", PAY, "not_in_quote"),
        ("You hand over 18 coins.", change("purse", "coins", -1), "not_in_quote"),
        ("She pays you twelve gold crowns.", change("purse", "crowns", 1), "not_in_quote"),
        ("He loads three sacks of salt.", change("hold", "salt", 1), "not_in_quote"),
        ("You hand over a coin.", change("purse", "coins", -1), None),
        ("You pay five coins for a lantern.", change("hold", "lantern", 1), None),
        ("You pay five for rope.", change("hold", "rope", 1), None),
        ("You take one of the three swords.", change("hold", "swords", 1), None),
        ("That will be 25 coins, he says.", PAY, "only_attempted"),
        ("He demands 25 coins.", PAY, "only_attempted"),
        ("Do you have 25 coins?", PAY, "question"),
        ("If you pay 25 coins, it is yours.", PAY, "hypothetical"),
        ("You don't have 25 coins.", PAY, "negation_differs"),
        ("He refuses your 25 coins.", PAY, "negation_differs"),
        ("(OOC: you lose 25 coins)", PAY, "out_of_character"),
        ("He loads two of silk.", change("hold", "silk", 2), change("hold", "bolts of silk", 2)),
        ("He loads two crates.", change("hold", "pepper", 2), "not_in_quote"),
        ("He loads two rolls of brocade.", change("hold", "bolts of silk", 2), None),
        ("Two days pass.", change("hold", "bolts of silk", -2), "not_in_quote"),
        ("The toll costs you 25 coins.", PAY, PAY),
        ("The toll costs 25 coins.", PAY, "only_attempted"),
        ("He asks you for 25 coins.", PAY, "only_attempted"),
        (
            "The door swings open.",
            change("locks", "vault door", to="Beaten"),
            change("locks", "The vault door", to="beaten"),
        ),
        (
            "The door does not budge.",
            change("locks", "vault door", to="beaten"),
            "negation_differs",
        ),
        (
            "The door does not budge.",
            change("locks", "vault door", to="failed"),
            change("locks", "The vault door", to="failed"),
        ),
        ("The cat purrs.", change("locks", "vault door", to="beaten"), "not_in_quote"),
        (
            "The weavers cheer.",
            change("standing", "Weavers", 1),
            change("standing", "The Weavers' Guild", 1),
        ),
        ("The pirates cheer.", change("standing", "pirates", 1), "unknown_subject"),
        ("Three days pass.", change("time", "days", 3), change("time", by=72)),
        ("You blink.", change("time", "days", 3), "no_sign"),
        ("We will sail in three days.", change("time", "days", 3), "only_attempted"),
        (
            "You reach the market.",
            change("here", to="salt market"),
            change("here", "The Salt Market"),
        ),
        (
            "A pilot named Osk nods, in a red oilskin.",
            change("people", "Osk", to="a red oilskin", field="wearing"),
            None,
        ),
        (
            "A pilot named Osk nods.",
            change("people", "Osk", to="a secret spy", field="profile"),
            "not_in_quote",
        ),
        ("You wake in the same bed again.", change("day"), "reset"),
        ("You yawn.", change("day"), "no_sign"),
        ("It was Dara, all along.", change("secrets", "5ec2e7aa", to="revealed"), "unknown_part"),
        ("Dawn breaks.", change("dawn", to="due"), "unknown_part"),
        ("You pay 25 coins.", change("purse", "coins", float("inf")), "incomplete"),
    ],
)
def test_a_change_needs_a_quote_that_shows_it(reply, proposal, expected):
    assert verdict(reply, proposal) == (expected or proposal)


def test_a_passage_can_end_in_the_place_where_it_began():
    world = world_of(places=[{"name": "Quay"}, {"name": "Inn"}], start_place="Quay")
    moves = [("You reach the quay.", "Quay"), ("You enter the inn.", "Inn")]
    moves.append(("You are back on the quay.", "Quay"))
    proposed = [{"quote": q} | msgspec.to_builtins(change("here", to=to)) for q, to in moves]
    lines = [said("narrator", quote) for quote, _ in moves]
    found = judge(
        msgspec.convert({"world": proposed}, Answer), lines, Briefing(people=PEOPLE, world=world)
    )
    assert [(f"{each.quote}.", each.change.item) for each in found.accepted] == moves[1:]
    assert world.here == "Quay"


def test_the_players_line_is_an_attempt_whose_price_counts_once_it_is_narrated():
    assert verdict("", PAY, "I pay 25 coins.") == "only_attempted"
    assert verdict("He pockets the coins.", PAY, "I pay 25 coins.") == PAY


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("two hundred and five crowns", 205), ("1,250 marks", 1250), ("a dozen eggs", 12),
        ("three thousand two hundred", 3200), ("2.5 tons", 2.5), ("two five-pound notes", 10),
        ("ten and six", 6), ("2 dozen", 24), ("forty, then nine", 40),
    ],
)  # fmt: skip
def test_amounts_are_read_in_words_and_digits(text, amount):
    assert amount in amounts_in(text)


@pytest.mark.parametrize(
    ("line", "resets"),
    [
        ("I sigh. *breaks the hourglass*", True),
        ("Enough! I break an hourglass on the floor, and I will not look back.", True),
        ("Should I break the hourglass?", False),
        ("I won't break the hourglass.", False),
        ("If it fails, I break the hourglass.", False),
        ("Tomorrow I will break the hourglass.", False),
        ("((how do I break the hourglass))", False),
        ("I break the vase beside the hourglass.", False),
    ],
)
def test_only_doing_it_resets_the_loop(line, resets):
    events = triggered(WORLD.scenario.loop, [(Source("m", 1), line)], lambda: "r")
    assert len(list(events)) == resets
