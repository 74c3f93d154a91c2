from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from canonry_domain.memory.gate import Fact, judge
from canonry_domain.memory.proposal import Proposal
from canonry_domain.stories.story import Participant, Story
from canonry_domain.timeline.message import Message

STORY = Story(cast=(Participant("mira", 1, "Mira Holt"),), persona=Participant("wren", 1, "Wren"))


def said(speaker_id, text):
    return Message(
        id=f"from-{speaker_id}",
        version=1,
        parent_id=None,
        depth=1,
        session=1,
        speaker_id=speaker_id,
        witnesses=("mira", "narrator", "wren"),
        at=datetime(2030, 1, 1, tzinfo=UTC),
        revision=1,
        finish=None,
        text=text,
    )


def verdict(exchange, quote, subject, value, fact=None):
    proposal = Proposal(
        quote=quote,
        subject=subject,
        fact=fact or f"{subject}: {value}",
        attribute="other",
        value=value,
        mode="claimed",
    )
    return judge(proposal, exchange, STORY)


@pytest.mark.parametrize(
    ("text", "quote", "subject", "value", "resolved"),
    [
        ("My birthday is 2 April.", "My birthday is 2 April.", "Wren", "2 April", "Wren"),
        ("My birthday is 2 April.", "Wren: my birthday is 2 april", "I", "2 April", "Wren"),
        ("You own the ferry.", "You own the ferry", "Mira", "the ferry", "Mira Holt"),
        ("Hm. Jack hates football.", "Jack hates football", "Jack", "football", "Jack"),
        ("I met Jack. He is a spy.", "He is a spy", "Jack", "a spy", "Jack"),
        ("*I'm from **Harrow**.*", "I’m from Harrow", "Wren", "Harrow", "Wren"),
        ("Я живу в Омске.", "я живу в Омске", "Wren", "в Омске", "Wren"),
        ("你好。我住在北京。", "我住在北京", "Wren", "北京", "Wren"),
    ],
)
def test_a_sound_fact_passes_with_a_span_of_its_message(text, quote, subject, value, resolved):
    fact = verdict([said("wren", text)], quote, subject, value)
    assert fact.claim.subject == resolved
    assert fact.quote in text


@pytest.mark.parametrize(
    ("text", "quote", "subject", "value", "reason"),
    [
        ("I own a boat.", "I own a boat", "Wren", " ", "incomplete"),
        ("I own a boat.", "I own a ship", "Wren", "a ship", "quote_not_found"),
        ("I own a boathouse.", "I own a boat", "Wren", "a boat", "quote_not_found"),
        ("I own a boat.", "...", "Wren", "a boat", "quote_not_found"),
        ("I own a boat.", "I own a boat", "Wren", "a castle", "not_in_quote"),
        ("I own a boat.", "I own a boat", "Bram", "a boat", "unknown_subject"),
        ("I own a boat.", "I own a boat", "Mira", "a boat", "wrong_subject"),
        ("You own a boat.", "You own a boat", "Wren", "a boat", "wrong_subject"),
        ("Jack owns a boat.", "Jack owns a boat", "Wren", "a boat", "wrong_subject"),
        ("Did I own a boat?", "I own a boat", "Wren", "a boat", "question"),
        ("If I own a boat, we sail.", "I own a boat", "Wren", "a boat", "hypothetical"),
        ("Hi. (OOC: I own a boat.)", "I own a boat", "Wren", "a boat", "out_of_character"),
        ("Hi. ((I own a boat))", "I own a boat", "Wren", "a boat", "out_of_character"),
        ("I never owned a boat.", "owned a boat", "Wren", "a boat", "negation_differs"),
    ],
)
def test_an_unsound_fact_is_refused_with_its_reason(text, quote, subject, value, reason):
    assert verdict([said("wren", text)], quote, subject, value) == reason


def test_the_speaker_comes_from_where_the_quote_stands():
    exchange = [said("wren", "I fear owls."), said("mira", "Noted. I fear deep water.")]
    assert verdict(exchange, "I fear deep water", "I", "deep water").claim.subject_id == "mira"
    assert verdict(exchange, "Wren: I fear deep water", "Wren", "deep water") == "quote_not_found"


def test_a_claim_and_its_denial_are_never_equal():
    spy = verdict([said("wren", "I am a spy.")], "I am a spy", "Wren", "a spy")
    denial = verdict([said("wren", "I'm not a spy.")], "a spy", "Wren", "spy", "Wren is not a spy.")
    assert spy.claim.key != denial.claim.key


@given(st.text(), st.data())
def test_whatever_is_proposed_a_fact_quotes_its_message_exactly(text, data):
    start = data.draw(st.integers(0, len(text)))
    quote = data.draw(st.sampled_from([text, text[start:], text.upper(), "x"]))
    subject = data.draw(st.sampled_from(["Wren", "you", text[:start]]))

    result = verdict([said("wren", text)], quote, subject, quote)

    assert isinstance(result, str) or (isinstance(result, Fact) and result.quote in text)
