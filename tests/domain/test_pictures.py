import pytest

from canonry_domain.pictures.clothes import worn
from canonry_domain.pictures.looks import action_in, looks_in


@pytest.mark.parametrize(
    ("put_on", "left"),
    [
        (["a red dress", "a blue gown"], ["a blue gown"]),
        (["red", "deep blue silk"], ["deep blue silk"]),
        (["a red dress", "a grey cloak", "a ring"], ["a red dress", "a grey cloak", "a ring"]),
        (["a shirt and trousers", "a skirt"], ["a shirt", "a skirt"]),
        (["a red and gold dress", "boots", "a tunic"], ["boots", "a tunic"]),
        (["a coat over a shirt", "a raincoat"], ["a shirt", "a raincoat"]),
    ],
)
def test_a_later_garment_replaces_what_it_would_have_to(put_on, left):
    assert worn(enumerate(put_on)) == left


def test_garments_of_one_message_are_worn_together():
    assert worn([(2, "a dress"), (2, "leggings"), (1, "a suit")]) == ["a dress", "leggings"]


def test_looks_are_kept_apart_from_clothes_and_from_what_cannot_be_seen():
    card = "Mira has **grey eyes** and wears a green cloak. She hates tax. She secretly has fangs."
    assert looks_in([card], "Mira") == (["grey eyes"], ["a green cloak"])
    assert action_in('*She lifts the lamp.* "Who is there?"') == "She lifts the lamp"
