"""The gate's rules for the scene, threads and presence."""

import pytest

from canonry_domain.extraction.findings import PresenceHint, SceneChange
from canonry_domain.scene.item import SceneItem
from tests.domain.judging import DEBT, LANTERN, judged, verdict
from tests.support.facts import moves, scene, thread


def test_a_change_of_place_comes_before_what_is_found_there():
    text = "We enter the crypt. I pick up a key."
    findings = judged(
        text, scene("I pick up a key", "holds", "a key", "I"), scene(text, "place", "the crypt")
    )
    assert [each.item for each in findings.accepted] == [
        SceneItem("place", "the crypt"),
        SceneItem("holds", "a key", "Wren"),
    ]


@pytest.mark.parametrize(
    ("text", "item", "reason"),
    [
        ("We walk on.", ("place", "the crypt"), "not_in_quote"),
        ("Is this the crypt?", ("place", "the crypt"), "question"),
        ("I was born in Harrow.", ("place", "Harrow"), "wrong_kind"),
        ("My forge is in Harrow.", ("place", "Harrow"), "wrong_kind"),
        ("The gold lies buried on Gull Island.", ("place", "Gull Island"), "wrong_kind"),
        ("There is no fire.", ("hazard", "fire"), "negation_differs"),
        ("I pick up a key.", ("holds", "a key", "Mira"), "wrong_subject"),
        ("I pick up a key.", ("holds", "a key", ""), "unknown_subject"),
    ],
)
def test_a_new_scene_item_needs_a_quote_that_bears_it(text, item, reason):
    assert verdict(text, scene(text, *item)) == reason


@pytest.mark.parametrize(
    "text", ["We are in the crypt.", "The crypt is in darkness.", "Rain drips into the crypt."]
)
def test_a_place_where_the_story_stands_is_accepted(text):
    assert verdict(text, scene(text, "place", "the crypt")).item.value == "the crypt"


def test_an_unchanged_item_is_accepted_with_a_quote_and_skipped_without():
    text = "I raise the brass lantern."
    quoted, bare = (scene(quote, "holds", "brass lantern", "Wren") for quote in (text, ""))
    assert verdict(text, quoted, scene=(LANTERN,)).item.key == LANTERN.key
    findings = judged(text, bare, scene=(LANTERN,))
    assert findings.accepted == findings.refused == ()


@pytest.mark.parametrize("who", ["Mira Holt", "the Captain"])
def test_what_someone_held_under_an_old_name_is_neither_dropped_nor_doubled(who):
    held, text = SceneItem("holds", "a lantern", "the Captain"), "Mira raises a lantern."
    quoted, bare = (scene(quote, "holds", "a lantern", who) for quote in (text, ""))
    assert judged(text, bare, scene=(held,)).accepted == ()
    assert [(e.item, e.gone) for e in judged(text, quoted, scene=(held,)).accepted] == [
        (held, False)
    ]


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("Oh. I drop the lantern.", "I drop the lantern."),
        ("I walk on.", None),
        ("Where is the lantern?", None),
        ("((forget the lantern))", None),
    ],
)
def test_an_omitted_item_is_gone_only_if_the_story_mentions_it(text, quote):
    expected = [SceneChange(message_id="from-wren", quote=quote, item=LANTERN, gone=True)]
    findings = judged(text, scene=(SceneItem("place", "the lantern"), LANTERN))
    assert list(findings.accepted) == (expected if quote else [])


@pytest.mark.parametrize("state", ["due", "closed"])
@pytest.mark.parametrize("text", [DEBT.text, "the ten crowns"])
def test_a_step_names_a_listed_thread(state, text):
    step = verdict(
        "Here are your crowns.",
        thread("Here are your crowns", "deed", text, state),
        threads=(DEBT,),
    )
    assert (step.thread_id, step.kind, step.state, step.text) == ("t1", "debt", state, DEBT.text)


@pytest.mark.parametrize(
    ("line", "text", "state", "reason"),
    [
        ("I owe you ten crowns.", "Wren owes Mira the ten crowns.", "open", "already_open"),
        ("I owe a song.", "Wren will slay the dragon", "open", "not_in_quote"),
        ("I saw a dragon.", "Wren saw a dragon", "open", "wrong_kind"),
        ("Shall I slay the dragon?", "Wren will slay the dragon", "open", "question"),
        ("The dragon is slain.", "Wren will slay the dragon", "closed", "unknown_thread"),
        ("Did I pay the crowns?", DEBT.text, "closed", "question"),
        ("I have not paid the crowns.", DEBT.text, "closed", "negation_differs"),
    ],
)
def test_an_unsound_step_is_refused_with_its_reason(line, text, state, reason):
    assert verdict(line, thread(line, "debt", text, state), threads=(DEBT,)) == reason


def test_an_open_question_has_to_ask_or_wonder():
    assert verdict("Listen.", thread("Listen", "question", "Listen")) == "wrong_kind"
    for line in ("Did Jack drown?", "I wonder if Jack drowned."):
        assert verdict(line, thread(line, "question", "Did Jack drown?")).state == "open"


def test_the_same_debt_the_other_way_is_a_new_thread():
    line = "You owe me ten crowns."
    step = verdict(line, thread(line, "debt", "Mira owes Wren ten crowns"), threads=(DEBT,))
    assert step.thread_id is None


def test_a_presence_hint_names_one_of_the_cast_and_a_change():
    text = "Dara walks in"
    hint = PresenceHint(message_id="from-wren", quote=text, character_id="dara", present=True)
    assert verdict(text, moves(text, "Dara", True)) == hint
    assert verdict(text, moves(text, "Dara", False)) == "no_change"
    assert verdict(text, moves(text, "Mira", False)) == "wrong_subject"
    assert verdict("Dara sings", moves("Dara sings", "Dara", True)) == "wrong_kind"
    assert verdict(text, moves(text, "Wren", False)) == "unknown_subject"
    assert verdict(text, moves(text, "Jack", True)) == "unknown_subject"
