"""What a scenario's author is told, and that whatever passes can be played."""

import re
from contextlib import suppress
from copy import deepcopy
from itertools import count
from random import Random

import pytest
from msgspec.structs import replace

from canonry_domain.limits import Limits
from canonry_domain.problems import Invalid
from canonry_domain.scenarios.casting import with_names
from canonry_domain.scenarios.checks import check_scenario
from canonry_domain.scenarios.documents import as_document, resolve, resolve_type
from canonry_domain.scenarios.drafts import plan
from canonry_domain.scenarios.drafts.section import take
from canonry_domain.scenarios.parts import Change
from canonry_domain.stories.story import Participant
from canonry_domain.world import fold
from canonry_domain.world.beginning import begin, rewind
from canonry_domain.world.board import board_of
from canonry_domain.world.consequences import pass_time
from canonry_domain.world.state import Refused
from canonry_engine.scenarios import gallery

SECRET = "The cook did it."
STAGES = [{"name": "low"}, {"name": "high"}]
PARTS = [
    {"kind": "ledger", "id": "money", "name": "Money", "start": {"coins": 5}},
    {"kind": "meter", "id": "heat", "name": "Heat"},
    {"kind": "board", "id": "jobs", "name": "Jobs", "states": ["open", "done"], "items": ["Dig"]},
    {"kind": "clock", "id": "tide", "name": "Tide", "hours": 6},
    {"kind": "ladder", "id": "rank", "name": "Rank", "stages": STAGES},
    {"kind": "loop", "id": "loop", "name": "Loop"},
]
TYPES = {"caper": resolve_type({"id": "caper", "name": "Caper", "parts": PARTS})}


def new_id(numbers=count()):  # noqa: B008
    return f"{next(numbers):020x}"


def written(**fields):
    bare = {"type": "caper", "title": "A", "premise": "B", "places": [{"name": "Quay"}]}
    return resolve(bare | fields, TYPES, new_id)


def when(**condition):
    return {"endings": [{"name": "End", "when": [condition]}]}


def then(**change):
    return {"tide": {"then": [change]}}


def secret(**fields):
    return {"secrets": [{"text": SECRET} | fields]}


REFUSED = [
    ({"type": "capers"}, "$.type", 'Did you mean "caper"?'),
    ({"title": None}, "$.title", "missing"),
    ({"title": " "}, "$.title", "empty"),
    ({"mony": {}}, "$.mony", 'Did you mean "money"?'),
    ({"money": 30}, "$.money", "a table"),
    ({"money": {"strat": {}}}, "$.money.strat", "no such field"),
    ({"money": {"start": {"gems": 1, "coins": "x"}}}, "$.money.start.coins", "a number"),
    ({"money": {"start": {"coins": float("nan")}}}, "$.money.start.coins", "a number"),
    ({"money": {"start": {"": 1}}}, '$.money.start[""]', "a name"),
    ({"money": {"start": {"gold bars": -1}}}, '$.money.start["gold bars"]', "below `least`"),
    ({"money": {"capacity": 4}}, "$.money.start` (as the type has it)", "capacity"),
    ({"heat": {"least": 3, "most": 3}}, "$.heat.most", "above `least`"),
    ({"heat": {"start": 11}}, "$.heat.start", "between 0 and 10"),
    ({"heat": {"stride": 0}}, "$.heat.stride", "above 0"),
    ({"heat": {"per": "place", "starts": {"Moon": 1}}}, "$.heat.starts.Moon", "no place"),
    ({"tide": {"hours": 0.5, "repeats": True}}, "$.tide.hours", "an hour"),
    ({"tide": {"hours": 0, "then": [{"part": "tide", "to": "running"}]}}, "$.tide.then[0]", "hour"),
    ({"jobs": ["Dig", "the digs"]}, "$.jobs[1].name", 'told from "Dig"'),
    ({"jobs": ["Cut & run"]}, "$.jobs[0].name", '"and"'),
    ({"jobs": [{"name": "Dig", "state": "lost"}]}, "$.jobs[0].state", "open, done"),
    ({"rank": {"stages": STAGES * 2}}, "$.rank.stages[2].name", "Rename"),
    ({"parts": [*PARTS[:2], {"kind": "gauge"}]}, "$.parts[2].kind", "meter, ledger, clock"),
    ({"parts": [PARTS[1], PARTS[1]]}, "$.parts[1].id", "another part's"),
    ({"parts": [PARTS[1] | {"id": "time"}]}, "$.parts[0].id", "not free"),
    ({"parts": [PARTS[1] | {"id": "Heat"}]}, "$.parts[0].id", "small letters"),
    ({"parts": [PARTS[5], PARTS[5] | {"id": "other"}]}, "$.parts[1]", "one loop"),
    ({"loop": {"when": [{"part": "heat", "at_most": 3}]}}, "$.loop.when", "at the start"),
    ({"loop": {"when": [{"part": "loop", "at_least": 2}]}}, "$.loop.when", "rewinds"),
    ({"start_place": "Moon"}, "$.start_place", "Quay"),
    ({"places": [{"name": "A1", "connections": ["B1"]}]}, "$.places[0].connections[0]", "no place"),
    ({"people": [{"name": "Ann"}, {"name": "ANN"}]}, "$.people[1].name", "Rename"),
    (when(part="luck", at_least=1), "$.endings[0].when[0].part", "money, heat"),
    (when(part="heat"), "$.endings[0].when[0]", "`at_least`"),
    (when(part="heat", state="hot"), "$.endings[0].when[0].state", "a number"),
    (when(part="heat", at_least=11), "$.endings[0].when[0].at_least", "stops at 10"),
    (when(part="time", at_least=2, at_most=1), "$.endings[0].when[0].at_least", "`at_most`"),
    (when(part="money", item="gems", at_least=1), "$.endings[0].when[0].item", "coins"),
    (when(part="rank", state="top"), "$.endings[0].when[0].state", "low, high"),
    (when(part="here", item="Quay"), "$.endings[0].when[0].item", "no items"),
    (when(part="secrets", item="Who", state="revealed"), "$.endings[0].when[0].item", "no secret"),
    (then(part="time", by=1), "$.tide.then[0].part", "no change can"),
    (then(part="money", by=1), "$.tide.then[0].item", "coins"),
    (then(part="heat", to="much"), "$.tide.then[0].to", "a number"),
    (then(part="jobs", item="Dig", to="lost"), "$.tide.then[0].to", "open, done"),
    (then(part="here", to="Moon"), "$.tide.then[0].to", "no place"),
    (secret(answers=[SECRET], suspects=["Ann"]), "$.secrets[0].answers[0]", "`suspects`"),
    (secret(known_by="Ann"), "$.secrets[0].known_by", "a list"),
    ({"secrets": [SECRET]}, "$.secrets[0]", "a table"),
    ({"lore": [{"name": "A", "text": "x" * 8_000}] * 70}, "$`", "500,000"),
]


def test_a_refusal_gives_the_path_as_it_was_written_and_what_to_do():
    for fields, path, advice in REFUSED:
        with pytest.raises(Invalid) as refusal:
            written(**fields)
        detail = refusal.value.detail
        assert detail.startswith(f"`{path}" if "`" in path else f"`{path}`:"), detail
        assert advice in detail, detail
        assert SECRET not in detail


def test_a_scenario_that_was_never_decoded_is_held_to_the_same_limits():
    sound = written(**secret())
    check_scenario(sound)
    for broken, path in [
        (replace(sound, start_hour=float("nan")), "$.start_hour"),
        (replace(sound, secrets=sound.secrets * 2), "$.secrets[0].id"),
    ]:
        with pytest.raises(Invalid, match=re.escape(path)):
            check_scenario(broken)


def test_a_chain_of_consequences_is_refused_before_it_is_too_deep_to_follow():
    def chain(links):
        items = [
            {"name": f"j{n}", "then": [{"part": "jobs", "item": f"j{n + 1}", "to": "done"}]}
            for n in range(links)
        ]
        return written(jobs=[*items, f"j{links}"], **then(part="jobs", item="j0", to="done"))

    world = begin(chain(99), [Participant("p", 1, "Wren")])
    pass_time(world, 6)
    assert world.state("jobs", "j99") == "done"
    with pytest.raises(Invalid, match="100 changes"):
        chain(100)


def test_names_that_break_a_scenario_are_refused_as_they_are_filled_in():
    scenario = written(people=[{"name": "{{char}}"}, {"name": "Ann"}], role="{{User}} rows.")
    assert with_names(scenario, "Wren", "Mira", Limits()).role == "Wren rows."
    with pytest.raises(Invalid, match=r"people\[1\].name`, with the names filled in"):
        with_names(scenario, "Wren", "Ann", Limits())


ROUNDS = 15
ODD = [None, True, 0, -1, 0.5, 8.0000005, 1e12, "", " ", "the", "😀", "due", "here", [], {}, [{}]]


def places_in(value):
    steps = value if isinstance(value, dict) else range(len(value))
    for step in steps:
        yield value, step
        if isinstance(value[step], dict | list):
            yield from places_in(value[step])


def test_a_damaged_scenario_is_refused_or_can_be_played():
    random, played = Random(1), 0
    for sound in gallery.bundled() * ROUNDS:
        document = as_document(sound, None)
        places = list(places_in(document))
        (holder, step), (other, at) = random.sample(places, 2)
        holder[step] = deepcopy(random.choice([other[at], random.choice(ODD)]))
        try:
            scenario = resolve(document, {}, new_id)
        except Invalid as refusal:
            assert refusal.detail.startswith("`$")  # noqa: PT017
            continue
        world, played = begin(scenario, [Participant("p", 1, "Wren")]), played + 1
        for part in scenario.parts:
            for cell in world.items(part.id):
                with suppress(Refused):
                    to = getattr(part, "states", [""])[-1]
                    fold.edit(world, "set", Change(part=part.id, item=cell.name, by=1, to=to))
        pass_time(world, 72)
        if scenario.loop:
            rewind(world, scenario.loop)
        board_of(world, remembers=True, spoilers=True)
    assert played > ROUNDS


def test_every_section_can_be_redrafted_and_what_comes_of_it_is_sound():
    entry = {
        "name": "Lamp",
        "note": "Low.",
        "text": "yes",
        "amount": 2,
        "truth": "T",
        "milestone": 1,
    }
    for scenario in gallery.bundled():
        for key in {*plan.SECTIONS, *(each.id for each in scenario.parts)} - {"parts"}:
            section = plan.section(scenario, key, None, new_id)
            answers = [entry], "storyteller", 3, True
            taken = next(filter(None, (take(scenario, section, a)[0] for a in answers)), None)
            if taken:
                check_scenario(taken)
            assert taken or scenario.part(key) or key in ("start_place", "endings"), key
