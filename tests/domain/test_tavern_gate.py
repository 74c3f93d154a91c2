from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from canonry_domain.front_ends.gate import TavernGate


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("Mira: Hello.  \nWell?\nWren: I run.\nMira: Wait!", "Hello.\nWell?"),
        ("One.\n\nOld Tom: Two.", "One."),
        (
            "One.\nOld Tomas: Two. Wren: three\n  four \n",
            "One.\nOld Tomas: Two. Wren: three\n  four",
        ),
        ("One.\nMira: Two.\nWre", "One.\nMira: Two.\nWre"),
    ],
)
@given(data=st.data())
def test_a_reply_is_what_sillytavern_keeps_however_it_is_split(written, kept, data):
    cuts = sorted(data.draw(st.sets(st.integers(0, len(written)))) | {0, len(written)})
    gate = TavernGate("Mira", others=("Wren", "Mira", "Old Tom"))
    pieces = [gate.feed(written[start:end]) for start, end in pairwise(cuts)]
    assert "".join(pieces) + gate.close() == kept
