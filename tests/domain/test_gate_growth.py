"""The gate's rules for skills, feelings and preferences."""

import msgspec
import pytest

from canonry_domain.extraction.briefing import Briefing, ListedSkill, Person, Said
from canonry_domain.extraction.gate import judge, judge_patterns, judge_self_model
from canonry_domain.extraction.proposal import Answer, ProposedPattern, ProposedSelfModel

BRIEFING = Briefing(
    people=(
        Person(id="Wren", name="Wren", is_player=True),
        Person(id="Mira", name="Mira"),
        Person(id="Dara", name="Dara"),
        Person(id="Bram", name="Bram", present=False),
    ),
    skills=(ListedSkill(id="knots", number=1, who="Mira", text="Ties knots."),),
    development=True,
)


def said(speaker, text, **more):
    return Said(message_id=text, speaker_id=speaker, speaker=speaker, text=text, **more)


def outcome(findings):
    (only,) = (*findings.accepted, *(each.reason for each in findings.refused))
    return only


def judged(line, **answer):
    return outcome(judge(msgspec.convert(answer, Answer), [line], BRIEFING))


@pytest.mark.parametrize(
    ("speaker", "text", "wording", "expected"),
    [
        ("Wren", "I would love more duels.", "Likes duels.", "ordinary"),
        ("Wren", "Less travel, please.", "Dislikes travel.", "ordinary"),
        ("Wren", "I want more kissing.", "Wants kissing.", "private"),
        ("Wren", "Never describe torture.", "No torture.", "limit"),
        ("Wren", "I want more duels.", "Is a violent person.", "identity_label"),
        ("Wren", "I like duels.", "The player is probably male.", "identity_label"),
        ("Wren", "As a nurse I like duels.", "Likes duels as a nurse.", "identity_label"),
        ("Wren", "I want more duels.", "Wants dragons.", "not_in_quote"),
        ("Wren", "I win the duel.", "Likes duels.", "wrong_kind"),
        ("Wren", "Keep the duels short.", "Keeps duels short.", "ordinary"),
        ("Wren", "Can we skip the travel?", "Skips travel.", "ordinary"),
        ("Wren", "My sister keeps bees.", "Wren's sister keeps bees.", "wrong_kind"),
        ("Wren", "I keep bees.", "Likes bees.", "wrong_kind"),
        ("Wren", "I greet the keeper of the inn.", "Likes inns.", "wrong_kind"),
        ("Wren", "They let the horses out.", "Likes horses.", "wrong_kind"),
        ("Wren", "The cart stopped at the inn.", "Dislikes inns.", "wrong_kind"),
        ("Wren", "I skip stones.", "Dislikes stones.", "wrong_kind"),
        ("Wren", "I do not like duels.", "Likes duels.", "negation_differs"),
        ("Mira", "I love duels.", "Likes duels.", "wrong_subject"),
    ],
)
def test_a_preference_is_the_players_wish_and_never_a_label(speaker, text, wording, expected):
    found = judged(said(speaker, text), preferences=[{"quote": text, "text": wording}])
    assert getattr(found, "kind", found) == expected


@pytest.mark.parametrize(
    ("speaker", "text", "who", "toward", "expected"),
    [
        ("Wren", "I kept my word.", "Mira", "Wren", "trust"),
        ("Dara", "Bram robbed us.", "Mira", "Bram", "trust"),
        ("Wren", "I kept my word.", "Bram", "Wren", "not_witnessed"),
        ("Wren", "I kept my word.", "Mira", "Dara", "wrong_subject"),
        ("Mira", "You trust me now.", "Wren", "Mira", "wrong_subject"),
        ("Wren", "I kept my word.", "Mira", "Mira", "unknown_subject"),
        ("Wren", "Suppose I kept my word.", "Mira", "Wren", "hypothetical"),
        ("Wren", "(OOC: she trusts me.)", "Mira", "Wren", "out_of_character"),
    ],
)
def test_a_feeling_moves_only_on_what_its_owner_witnessed(speaker, text, who, toward, expected):
    step = {"quote": text, "who": who, "toward": toward, "feeling": "trust", "change": "up"}
    found = judged(said(speaker, text), feelings=[step])
    assert getattr(found, "feeling", found) == expected


@pytest.mark.parametrize(
    ("in_prompt", "number", "quote", "expected"),
    [
        ({"knots"}, 1, "I tie a knot", "knots"),
        (set(), 1, "I tie a knot", "not_in_prompt"),
        ({"knots"}, 2, "I tie a knot", "not_in_prompt"),
        ({"knots"}, 1, "I tie a bow", "quote_not_found"),
        ({"knots"}, 1, "knot", "incomplete"),
    ],
)
def test_a_showing_needs_its_skill_in_that_replys_prompt(in_prompt, number, quote, expected):
    line = said("Mira", "I tie a knot.", skill_ids=frozenset(in_prompt))
    found = judged(line, shown=[{"quote": quote, "skill": number}])
    assert getattr(found, "skill_id", found) == expected


@pytest.mark.parametrize(
    ("quotes", "known", "expected"),
    [
        (["I tie a knot", "One more knot", "I dance a jig"], [], 2),
        (["I tie a knot", "I knot it twice"], [], "too_few_sessions"),
        (["I dance a jig"], [], "quote_not_found"),
        (["I tie a knot", "One more knot"], ["She ties a knot for a promise"], "already_known"),
        (["I tie a knot", "One more knot"], ["Never ties knots for promises."], 2),
    ],
)
def test_a_pattern_needs_real_quotes_from_two_sessions(quotes, known, expected):
    texts = {"I tie a knot.": 1, "I knot it twice.": 1, "One more knot.": 2}
    lines = [said("Mira", text, session=session) for text, session in texts.items()]
    proposal = ProposedPattern(quotes=quotes, skill="Ties knots for promises.")
    found = outcome(judge_patterns([proposal], lines, known, 2))
    assert (found if isinstance(found, str) else len(found.quotes)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I tie\nknots.", "I tie knots."),
        ("She ties knots.", "wrong_subject"),
        ("I tie knots for Bram.", "not_in_quote"),
        ("I am an assistant.", "not_in_quote"),
        ("I tie knots. " * 100, "incomplete"),
    ],
    ids=range(5),
)
def test_a_self_model_is_in_the_first_person_and_from_the_traits(text, expected):
    assert (
        outcome(judge_self_model(ProposedSelfModel(text=text), ["Ties knots."], ["Bram"]))
        == expected
    )


@pytest.mark.parametrize(
    ("skill", "is_refused"),
    [("Smirks a lot.", True), ("Narrows her eyes.", True), ("Smiles only when she lies.", False)],
)
def test_body_language_is_a_skill_only_with_its_occasion(skill, is_refused):
    lines = [said("Mira", f"She does it again, {n}.", session=n) for n in (1, 2)]
    proposal = ProposedPattern(quotes=["She does it again"], skill=skill)
    assert (outcome(judge_patterns([proposal], lines, [], 2)) == "stock_gesture") == is_refused
