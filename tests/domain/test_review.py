"""What code finds in a draft without a model."""

import pytest

from canonry_domain.review.checks import Unwitnessed, check_draft

WHISPER = "Keep it quiet. I buried the bishop's silver beneath the walnut tree."


def kinds(draft, *, player="Wren", earlier=(), secrets=(), known=()):
    unwitnessed = Unwitnessed(secrets, [WHISPER], known)
    found = check_draft(draft, player=player, earlier=earlier, unwitnessed=unwitnessed)
    assert all(each.quote in draft for each in found)
    return [each.kind for each in found]


@pytest.mark.parametrize(
    "draft",
    [
        "You buried the bishop's silver beneath it.",
        "*She smiles.* So the BISHOP’S silver lies under a walnut tree?",
        "That walnut tree hides silver, and the bishop wants it.",
    ],
)
def test_an_unheard_sentence_is_a_leak_quoted_or_retold_unless_the_writer_knows_it(draft):
    assert kinds(draft) == ["leak"]
    assert (
        kinds(draft, known=["They say the bishop's silver is buried beneath a walnut tree."]) == []
    )


def test_a_short_secret_needs_fewer_words():
    assert kinds("So Dara drowned the xylophonist.", secrets=["Dara drowned the xylophonist."]) == [
        "leak"
    ]
    assert kinds("Dara nearly drowned.", secrets=["Dara drowned the xylophonist."]) == []


@pytest.mark.parametrize(
    "draft",
    [
        "Wren: I agree.",
        "**Wren:** I agree.",
        'She waits. "I agree," Wren says.',
        "“I agree,” you whisper.",
        'She waits. Wren says, "I agree."',
    ],
)
def test_a_line_spoken_as_the_player_is_found_unless_they_only_direct(draft):
    assert (kinds(draft), kinds(draft, player=None)) == (["for_the_player"], [])


@pytest.mark.parametrize(
    "draft",
    [
        "Keep it quiet, will you?",
        "The bishop admires the walnut table.",
        '"Wren, sit down," she says.',
        '"Never." You said that yesterday, and she has not forgotten.',
        "Wrens: they nest in the eaves.",
        "She nods. She nods.",
        "",
    ],
)
def test_ordinary_prose_is_left_alone(draft):
    assert kinds(draft, earlier=["She nods."]) == []


def test_a_long_sentence_is_a_repetition_the_second_time_in_a_draft_or_across_replies():
    line = "The rain has not let up since the bells rang."
    assert kinds(line) == []
    assert kinds(f"{line} {line}") == kinds(line.upper(), earlier=[line]) == ["repetition"]
