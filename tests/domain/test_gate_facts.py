"""The gate's rules for facts."""

import msgspec
import pytest

from canonry_domain.extraction import english
from canonry_domain.extraction.briefing import Briefing, Person
from canonry_domain.extraction.gate import judge
from canonry_domain.extraction.proposal import Answer
from canonry_domain.memory.claim import Claim
from tests.domain.judging import PEOPLE, judged, said, verdict
from tests.support.facts import fact


@pytest.mark.parametrize(
    ("text", "quote", "subject", "value", "resolved"),
    [
        (
            "My birthday is 2 April.",
            "Wren: my birthday is 2 april",
            "I",
            "birthday 2 April",
            "Wren",
        ),
        ("You own the ferry.", "You own the ferry", "Mira", "the ferry", "Mira Holt"),
        ("You own the ferry.", "You own the ferry", "you", "the ferry", "Mira Holt"),
        ("The Captain owns a ferry.", "owns a ferry", "Captain", "a ferry", "Mira Holt"),
        ("Hm. Jack hates football.", "Jack hates football", "Jack", "football", "Jack"),
        ("I met Jack. He is a spy.", "He is a spy", "Jack", "a spy", "Jack"),
        ("Mira, I fear deep water.", "I fear deep water", "Wren", "deep water", "Wren"),
        ("Wren sighed. She had lost an eye.", "She had lost an eye", "Wren", "an eye", "Wren"),
        ("*She hides her scar.*", "She hides her scar", "Wren", "a scar", "Wren"),
        ("I'm a smith and keep bees.", "keep bees", "Wren", "bees", "Wren"),
        ("Do I own a boat? Yes. I own a boat.", "I own a boat", "Wren", "a boat", "Wren"),
        ("Sorry :(( I own a boat.", "I own a boat", "Wren", "a boat", "Wren"),
        ("Oh :(( I own a boat :))", "I own a boat", "Wren", "a boat", "Wren"),
        ("I own a boat, if you care.", "I own a boat", "Wren", "a boat", "Wren"),
        ("((brb)) I own a boat.", "I own a boat", "Wren", "a boat", "Wren"),
        ("*I'm from **Harrow**.*", "I’m from Harrow", "Wren", "Harrow", "Wren"),
        ("im from Harrow", "I am from Harrow", "Wren", "Harrow", "Wren"),
        ("I am from Harrow.", "I'm from Harrow", "Wren", "Harrow", "Wren"),
        ("I met Jack. He is a spy.", "He's a spy", "Jack", "a spy", "Jack"),
        ("We go tonight. I keep bees.", "We go tonight", "Wren", "keeps bees", "Wren"),
        ("Je déteste les chats.", "Je déteste les chats", "Wren", "hates cats", "Wren"),
        ("Я живу в Омске.", "я живу в Омске", "Wren", "в Омске", "Wren"),
        ("Vivo en Madrid, no en Lugo.", "Vivo en Madrid", "Wren", "Madrid", "Wren"),
        ("你好。我住在北京。", "我住在北京", "Wren", "北京", "Wren"),
    ],
)
def test_a_sound_fact_passes_with_a_span_of_its_message(text, quote, subject, value, resolved):
    found = verdict(text, fact(quote, subject, f"{subject}: {value}", value))
    assert found.claim.subject == resolved
    assert found.quote in text
    assert not found.claim.denied


@pytest.mark.parametrize(
    ("text", "quote", "subject", "value", "reason"),
    [
        ("I own a boat.", "I own a boat", "Wren", " ", "incomplete"),
        ("I own a boat.", "I own a ship", "Wren", "a ship", "quote_not_found"),
        ("I own a boathouse.", "I own a boat", "Wren", "a boat", "quote_not_found"),
        ("I own a boat.", "...", "Wren", "a boat", "quote_not_found"),
        ("I own a boat.", "I own a boat", "Wren", "a castle", "not_in_quote"),
        ("Hello. Do I own a boat?", "Hello", "Wren", "a boat", "not_in_quote"),
        ("Hello. ((I own a boat))", "Hello", "Wren", "a boat", "not_in_quote"),
        ("Je vis en ville.", "Je vis en ville", "Wren", "lives in Paris", "not_in_quote"),
        ("I own a boat.", "I own a boat", "Bram", "a boat", "unknown_subject"),
        ("I own a boat.", "I own a boat", "Mira", "a boat", "wrong_subject"),
        ("Mira, I own a boat.", "I own a boat", "Mira", "a boat", "wrong_subject"),
        ("I own a boat, Captain.", "I own a boat", "Mira", "a boat", "wrong_subject"),
        ("Jack, I own a boat.", "I own a boat", "Jack", "a boat", "wrong_subject"),
        ("You own a boat.", "You own a boat", "Wren", "a boat", "wrong_subject"),
        ("Jack owns a boat.", "Jack owns a boat", "Wren", "a boat", "wrong_subject"),
        ("I think Jack owns a boat.", "Jack owns a boat", "Wren", "a boat", "wrong_subject"),
        ("My sister owns a boat.", "owns a boat", "Wren", "a boat", "wrong_subject"),
        ("I met Jack. He owns a boat.", "He owns a boat", "Wren", "a boat", "wrong_subject"),
        ("I fish, and Jack owns a boat.", "owns a boat", "Wren", "a boat", "wrong_subject"),
        ("Do you remember the night we kissed?", "we kissed", "Wren", "kissed", "question"),
        ("If I own a boat, we sail.", "I own a boat", "Wren", "a boat", "hypothetical"),
        ("Well, if you own a boat...", "you own a boat", "Mira", "a boat", "hypothetical"),
        ("I'll own a boat, if you pay.", "own a boat", "Wren", "a boat", "hypothetical"),
        ("I would have owned a boat.", "owned a boat", "Wren", "a boat", "hypothetical"),
        ("Hi. (OOC: I own a boat.)", "I own a boat", "Wren", "a boat", "out_of_character"),
        ("Hi.\n*OOC: I own a boat.*", "I own a boat", "Wren", "a boat", "out_of_character"),
        ("<think>I own a boat.</think> Hi.", "I own a boat", "Wren", "a boat", "out_of_character"),
        ("<think>So. I own a boat.", "I own a boat", "Wren", "a boat", "out_of_character"),
        ("Hi. ((I own a boat))", "I own a boat", "Wren", "a boat", "out_of_character"),
        ("I never owned a boat.", "owned a boat", "Wren", "a boat", "negation_differs"),
    ],
)
def test_an_unsound_fact_is_refused_with_its_reason(text, quote, subject, value, reason):
    assert verdict(text, fact(quote, subject, f"{subject}: {value}", value)) == reason


@pytest.mark.parametrize("quote", ["My birthday is 2 April", "2 April, noted", "2 April"])
def test_each_fact_goes_to_its_own_subject_and_to_no_other(quote):
    exchange = [
        said("wren", "My birthday is 2 April. Jack hates football."),
        said("mira", "2 April, noted. I fear deep water."),
    ]
    findings = judged(
        exchange,
        fact("My birthday is 2 April", "Wren", "Wren's birthday is 2 April.", "2 April"),
        fact("Jack hates football", "Jack", "Jack hates football.", "football"),
        fact("I fear deep water", "I", "I fear deep water.", "deep water"),
        fact(quote, "Mira", "Mira's birthday is 2 April.", "2 April", "birthday"),
    )
    assert [each.claim.subject for each in findings.accepted] == ["Wren", "Jack", "Mira Holt"]
    assert [each.reason for each in findings.refused] == ["wrong_subject"]


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("I cannot keep bees", "I can't keep bees"),
        ("I will not keep bees", "I won't keep bees"),
        ("I would never keep bees", "I'd never keep bees"),
        ("I had never kept bees", "I'd never kept bees"),
        ("She is not keeping bees", "She’s not keeping bees"),
        ("She is not keeping bees", "She isn't keeping bees"),
        ("She has never kept bees", "She's never kept bees"),
        ("She does not keep bees", "She doesnt keep bees"),
    ],
)
def test_a_quote_may_spell_out_a_contraction_and_its_denial_still_counts(long, short):
    found = verdict(f"{short}.", fact(long, "Wren", "Wren has no bees.", "bees"))
    assert (found.quote, found.claim.denied) == (short, True)
    assert verdict(f"{short}.", fact(long, "Wren", "Wren has bees.", "bees")) == "negation_differs"


def test_a_line_said_twice_is_evidence_twice():
    first = said("wren", "I keep bees. I keep bees.")
    exchange = [first, said("mira", "I keep bees."), msgspec.structs.replace(first, message_id="3")]
    findings = judged(exchange, fact("I keep bees", "Wren", "Wren keeps bees.", "bees"))
    assert [each.message_id for each in findings.accepted] == ["from-wren", "3"]


def test_the_narrator_is_nobodys_i():
    line = [said("narrator", "I own a boat.")]
    assert verdict(line, fact("I own a boat", "I", "I own a boat.", "a boat")) == "unknown_subject"


def test_a_short_name_resolves_to_a_known_subject():
    known = (Claim(subject_id=None, subject="Jack Marlow", attribute="other", value="a spy"),)
    found = verdict(
        "Jack hates eels.", fact("hates eels", "Jack", "Jack hates eels.", "eels"), known=known
    )
    assert found.claim.subject == "Jack Marlow"


@pytest.mark.parametrize(
    ("text", "told", "value", "kept", "denied"),
    [
        ("I'm not a spy.", "Wren is not a spy.", "a spy", "a spy", True),
        ("I'm not a spy.", "Wren is not a spy.", "not a spy", "a spy", True),
        ("I can't swim.", "Wren cannot swim.", "cannot swim", "swim", True),
        ("I live in Harrow, not Dunmere.", "Wren lives in Harrow.", "Harrow", "Harrow", False),
        ("I live in Harrow not Dunmere.", "Wren lives in Harrow.", "Harrow", "Harrow", False),
        (
            "I live in Harrow, not Dunmere.",
            "Wren lives in Harrow, not Dunmere.",
            "Harrow, not Dunmere",
            "Harrow",
            False,
        ),
        (
            "I live in Harrow, not Dunmere.",
            "Wren does not live in Dunmere.",
            "Dunmere",
            "Dunmere",
            True,
        ),
        (
            "I'm allergic to nuts, so don't forget.",
            "Wren is allergic to nuts.",
            "nuts",
            "nuts",
            False,
        ),
        ("No, I keep bees.", "Wren keeps bees.", "bees", "bees", False),
    ],
)
def test_a_denial_reaches_only_its_own_clause_and_keeps_the_positive_value(
    text, told, value, kept, denied
):
    claim = verdict(text, fact(text, "Wren", told, value)).claim
    assert (claim.value, claim.denied) == (kept, denied)


@pytest.mark.parametrize(
    ("text", "proposed", "value", "attribute", "kept"),
    [
        ("I live in Dunmere.", "other", "lives in Dunmere", "home", "Dunmere"),
        ("I've moved to Harrow.", "home", "Harrow", "home", "Harrow"),
        ("My birthday is 2 April.", "age", "is 2 April", "birthday", "2 April"),
        ("I was born in Harrow.", "home", "Harrow", "birthplace", "Harrow"),
        ("I was born in Novgorod.", "birthplace", "Novgorod", "birthplace", "Novgorod"),
        ("I was born in Mayfield.", "birthday", "Mayfield", "birthplace", "Mayfield"),
        ("I was born on Gull Island.", "birthplace", "Gull Island", "birthplace", "Gull Island"),
        ("I was born on a barge.", "birthday", "a barge", "other", "a barge"),
        ("I was born in November.", "birthplace", "November", "birthday", "November"),
        ("I was born on 2 April.", "birthplace", "2 April", "birthday", "2 April"),
        ("I was born on the first of May.", "other", "first of May", "birthday", "first of May"),
        ("I'm a blacksmith.", "occupation", "blacksmith", "occupation", "blacksmith"),
        ("I am 31.", "age", "31", "age", "31"),
        ("I visited Harrow.", "home", "Harrow", "other", "Harrow"),
        ("I moved to the window.", "home", "the window", "other", "the window"),
        ("I live in fear.", "other", "fear", "other", "fear"),
        ("I used to live in Harrow.", "home", "Harrow", "other", "Harrow"),
        (
            "My sister lives in Harrow.",
            "home",
            "sister lives in Harrow",
            "other",
            "sister lives in Harrow",
        ),
        ("I'm a coward.", "occupation", "a coward", "other", "a coward"),
        ("I am 6 feet tall.", "age", "6 feet", "other", "6 feet"),
        ("I keep bees.", "hobby", "bees", "other", "bees"),
    ],
)
def test_an_attribute_is_single_valued_only_where_the_sentence_says_so(
    text, proposed, value, attribute, kept
):
    claim = verdict(text, fact(text, "Wren", f"Wren: {text}", value, proposed)).claim
    assert (claim.attribute, claim.value) == (attribute, kept)


@pytest.mark.parametrize(
    ("text", "proposed", "mode"),
    [
        ("I think Jack keeps bees.", "shown", "believed"),
        ("I promise Jack gets the bees.", "claimed", "promised"),
        ("Jack keeps bees.", "promised", "claimed"),
        ("Jack frees the bees.", "shown", "shown"),
    ],
)
def test_belief_and_promise_follow_the_sentence(text, proposed, mode):
    assert verdict(text, fact(text, "Jack", "Jack has bees.", "bees", mode=proposed)).mode == mode


@pytest.mark.parametrize(
    ("text", "value", "kept"),
    [
        ("Just tea for me.", "drinks just tea", "Just tea for me"),
        ("*I wear a red cloak.*", "has a long red cloak", "wear a red cloak"),
        ("Well, I've kept bees, so mind.", "raises bees", "kept bees"),
        ("I never saw rain.", "never encountered rain", "saw rain"),
        ("Gran left me a locket.", "bequeathed Wren a locket", "Gran left me a locket"),
        ("I love football.", "hates football", "love football"),
    ],
)
def test_a_reworded_value_is_stored_in_the_words_of_its_sentence(text, value, kept):
    found = verdict(text, fact(text, "Wren", f"Wren {value}.", value, "likes"))
    assert (found.claim.attribute, found.claim.value) == ("other", kept)
    assert text in found.wording
    assert found.claim.denied == ("never" in text)


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ('"Hello. I keep bees."', "I keep bees."),
        ('"I keep bees. Hello."', "I keep bees."),
        ("“I keep bees.”", "I keep bees."),
        ("«Hello. I keep bees.»", "I keep bees."),
        ('I keep bees, or "the girls".', 'I keep bees, or "the girls".'),
        ('"I keep bees," I say.', '"I keep bees," I say.'),
    ],
)
def test_a_sentence_that_stands_as_the_wording_sheds_the_marks_of_its_speech(text, sentence):
    found = verdict(text, fact("I keep bees", "Wren", "I keep bees.", "keep bees"))
    assert found.wording == f"Wren: “{sentence}”"


@pytest.mark.parametrize(
    "value", ["owns a cat", "has a black cat", "owns a black dog called Rex", "owns 3 black dogs"]
)
def test_a_value_that_adds_a_thing_a_name_or_a_number_is_no_rewording(value):
    text = "I own a black dog."
    assert verdict(text, fact(text, "Wren", f"Wren {value}.", value)) == "not_in_quote"


@pytest.mark.parametrize("name", ["Will", "May", "Don"])
@pytest.mark.parametrize("in_the_cast", ["", "{}", "{} Turner"])
def test_a_name_that_is_also_a_verb_is_told_from_the_verb(name, in_the_cast):
    people = (*PEOPLE, Person(id="them", name=in_the_cast.format(name))) if in_the_cast else PEOPLE

    def subjects(text):
        proposal = fact(text, name, f"{name} keeps bees.", "bees")
        answer = msgspec.convert({"facts": [proposal]}, Answer)
        found = judge(answer, [said("wren", text)], Briefing(people=people))
        return [each.claim.subject for each in found.accepted]

    for text in f"{name} keeps bees.", f"I think {name} keeps bees.", f"{name.lower()} keeps bees":
        assert subjects(text) == [in_the_cast.format(name) or name], text
    for text in "I will keep bees.", "Jack may keep bees.", "Don't tell that I keep bees.":
        assert subjects(text) == [], text


@pytest.mark.parametrize("verbs", [english.MODAL, english.NOT_YET])
def test_what_will_does_is_not_taken_for_what_will_be_done(verbs):
    texts = "Will pays May.", "I pay Will.", "I will pay.", "I WILL PAY.", "Will you pay"
    assert [text for text in texts if verbs.search(text)] == list(texts[2:])
