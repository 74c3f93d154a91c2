"""The dating type's stages, against prose that shows one and prose that only seems to."""

import msgspec
import pytest

from canonry_domain.extraction.briefing import Briefing
from canonry_domain.extraction.gate import judge
from canonry_domain.extraction.proposal import Answer
from canonry_domain.recall.chunks import sentences_around
from canonry_engine.scenarios.catalog import shipped
from tests.domain.judging import PEOPLE, said
from tests.domain.worlds import Telling, change, part

LADDER = shipped("types")["dating"]["parts"][0]
STAGES = [each["name"] for each in LADDER["stages"]]
PAIR = ("relationship", "Mira Holt & Wren")
FORWARD = [*({"to": each} for each in STAGES), {"by": 1}, {"by": 99}, {"by": 4, "to": "committed"}]


def at(stage):
    telling = Telling(LADDER)
    telling.edits(change(*PAIR, to=stage))
    return telling


def passed(telling, reply, steps=FORWARD, line="I wait."):
    """What the gate lets by, of each step with each sentence for its quote."""
    quotes = [line, reply, *sentences_around(reply, reply)]
    world = [{"quote": q, "part": PAIR[0], "item": "Mira"} | step for q in quotes for step in steps]
    found = judge(
        msgspec.convert({"world": world}, Answer),
        [said("wren", line), said("mira", reply)],
        Briefing(people=PEOPLE, world=telling.world),
    )
    return [each.change for each in found.accepted]


@pytest.mark.parametrize(
    "reply",
    [
        "Today's date is the ninth of May.",
        '"It\'s the date that worries me," she says, and smiles.',
        "She writes the date on the jar.",
        "We agreed on the date of the show, and the first date was taken.",
        "These are dates from my uncle's tree.",
        "The carbon dating came back today.",
        "We have spoken twice.",
        "We have spoken twice, and I am committed to this job.",
        "It is an exclusive club.",
        "I don't want to be exclusive.",
        "I refuse to be exclusive.",
        "I won’t be exclusive with you, or with anyone.",
        "Exclusive? No.",
        "Being exclusive is the last thing I want.",
        "You want to be exclusive, and I want my freedom.",
        "I would rather stay single than make it official.",
        "We're not exclusive.",
        "You think we're exclusive. We aren't.",
        "I love you, but I need my freedom.",
        "I love you. But exclusivity is off the table.",
        "I love you. I mean that. I still want to see other people.",
        '"I can\'t be exclusive." She sighs. She kisses your cheek.',
        'She laughs. She takes your hand. "Let\'s keep things casual."',
        "I love you like a brother.",
        "If I said I love you, what then",
        "One day I will say I love you.",
        "Do you want to make it official?",
        "She wants to kiss you.",
        "She almost kisses you.",
        "(OOC: they kiss, and I love you is said)",
    ],
)
def test_no_proposal_makes_a_step_of_this(reply):
    assert [passed(at(stage), reply) for stage in STAGES] == [[]] * len(STAGES)


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("I love you. We are exclusive.", "She waters the beans."),
        ("I won't be exclusive.", "I love you."),
    ],
)
def test_it_takes_both(line, reply):
    assert not passed(at("dating"), reply, line=line)


@pytest.mark.parametrize(
    ("reply", "stage"),
    [
        ("Mira laughs and offers you the trowel.", "friends"),
        ('"I\'m glad you came," she says.', "friends"),
        ("*grins* You are terrible at this.", "friends"),
        ("Her gaze lingers a moment too long.", "flirting"),
        ("She is nervous, but she leans in.", "flirting"),
        ("Her lips meet yours.", "dating"),
        ("You walk home hand in hand.", "dating"),
        ("“I want to be exclusive,” she says.", "committed"),
        ("I don't want anyone else.", "committed"),
        ("I love you too. Come here.", "committed"),
    ],
)
def test_ordinary_prose_shows_a_stage(reply, stage):
    before = STAGES[STAGES.index(stage) - 1]
    assert change(*PAIR, to=stage) in passed(at(before), reply, [{"to": stage}])


@pytest.mark.parametrize(
    ("reply", "falls"),
    [
        ("No, we're done.", True),
        ("I can't trust you.", True),
        ("She storms off.", True),
        ("I would never break up with you.", False),
        ("It looks like rain.", False),
    ],
)
def test_a_step_back_needs_a_setback(reply, falls):
    assert bool(passed(at("dating"), reply, [{"by": -1}])) == falls


def test_the_most_ardent_model_needs_eight_scenes():
    telling, reached = Telling(LADDER), []
    for session in range(1, 9):
        for _ in range(4):
            for step in passed(telling, 'She laughs. She kisses you. "I love you."'):
                telling.shows(step, session=session)
        reached.append(STAGES.index(telling[PAIR]))
    assert reached == [0, 1, 1, 2, 2, 3, 3, 4]


@pytest.mark.parametrize(
    ("reply", "moves"), [("You corner it. It does not blink.", True), ("We will corner it.", False)]
)
def test_on_a_ladder_of_deeds_only_the_deed_counts(reply, moves):
    hunt = Telling(part("ladder", PAIR[0], stages=[{"name": "loose"}, {"name": "cornered"}]))
    assert bool(passed(hunt, reply, [{"to": "cornered"}])) == moves
