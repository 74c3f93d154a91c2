"""Reasoning in tags, wherever the pieces of a stream end."""

from itertools import pairwise

import pytest

from canonry_models.calls import ChatRequest, Thought
from canonry_models.reasoning import TAGS, Sorter
from tests.support import model_server
from tests.support.model_server import Reply

openai = pytest.mark.parametrize("kind", ["openai"])

KNOWN = {"opening_think_tag": "part of the chat template"}


def sort(pieces, out_of_tokens=False, **fields):
    sorter = Sorter(ChatRequest("m", (), 4096, 200, **fields))
    items = [item for piece in pieces for item in sorter.add(piece, "")]
    items += sorter.end(out_of_tokens=out_of_tokens)
    thought = "".join(item.text for item in items if isinstance(item, Thought))
    text = "".join(item for item in items if isinstance(item, str))
    return text[: sorter.misread_chars] + thought, text[sorter.misread_chars :], sorter


def splits(text):
    yield list(text)
    for first in range(len(text)):
        for second in (first, first + 3):
            yield [text[a:b] for a, b in pairwise((0, first, second, len(text) + 3))]


@pytest.mark.parametrize(
    ("written", "thought", "text"),
    [
        *[(f"\n{tag}Hm.{closing}\n\nHalt.", "Hm.", "Halt.") for tag, closing in TAGS.items()],
        ("<think></think>Halt.", "", "Halt."),
        ("<think>a < b</think><think> c</think>Halt.", "a < b c", "Halt."),
        ("<think>Hm, </thin", "Hm, </thin", ""),
        ("Wren: <think>Hm.</think>Halt.", "Hm.", "Wren: Halt."),
        ("Hm.\n</think>\n\nHalt.", "Hm.\n", "Halt."),
        ("Hm. </think>\nHalt.", "Hm. ", "Halt."),
        ("</think>Halt.", "", "Halt."),
    ],
)
def test_reasoning_is_told_from_the_reply(written, thought, text):
    for pieces in splits(written):
        assert sort(pieces)[:2] == (thought, text), pieces


@pytest.mark.parametrize(
    "story",
    [
        "She wrote <think> on the wall, and left.",
        'She wrote </think> and "</think>" on the wall.',
        "She smiled. <thought>He knows.</thought> Then she left.",
        "<thin ice> lay ahead <",
        " [The door opens.]",
        "<thi",
    ],
)
def test_a_tag_in_the_story_swallows_none_of_it(story):
    for pieces in splits(story):
        thought, text, sorter = sort(pieces)
        assert (thought, text, sorter.learned) == ("", story, {}), pieces


def test_a_thought_on_a_line_of_its_own_that_runs_out_of_tokens_is_no_story():
    assert sort("Halt.\n<think>Now", out_of_tokens=True)[:2] == ("Now", "Halt.\n")


def test_once_the_opening_tag_is_known_to_be_missing_no_reasoning_comes_as_text():
    for pieces in splits("Hm.\n</think>\n\nHalt."):
        thought, text, sorter = sort(pieces, adjusted=KNOWN)
        assert (thought, text, sorter.misread_chars) == ("Hm.\n", "Halt.", 0)


@openai
async def test_a_missing_opening_tag_is_owned_up_to_and_learned(caller):
    text, finish = await caller.chat(Reply("She lies.", "</think>", "Halt."))
    assert text[finish.misread_chars :] == "Halt."
    assert caller.meter.adjusted == KNOWN
    failure = await caller.failure(Reply("She lies", finish="length"), adjusted=KNOWN)
    assert (failure.code, caller.thoughts) == ("thought_too_long", "She lies")


@openai
async def test_a_model_that_no_longer_thinks_unmarked_is_streamed_again(caller):
    assert (await caller.chat(Reply("Halt. ", "Who?"), adjusted=KNOWN))[0] == "Halt. Who?"
    await caller.chat(Reply("Halt. ", "Who?"), adjusted=KNOWN | caller.meter.adjusted)
    assert caller.heard[:2] == ["Halt. ", "Who?"]
    await caller.chat(Reply("Halt. ", "Who?"), adjusted=KNOWN, thinking=False)
    assert caller.heard[:2] == ["Halt. ", "Who?"]
    await caller.chat(Reply(model_server.Thought("Hm."), "Halt. ", "Who?"), adjusted=KNOWN)
    assert caller.heard[1:3] == ["Halt. ", "Who?"]
