"""The one gate, for facts, the scene, threads and presence."""

import sys
from typing import get_args

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from canonry_domain.extraction.briefing import Briefing, OpenThread, Person, Said
from canonry_domain.extraction.findings import Fact, PresenceHint, SceneChange, ThreadStep
from canonry_domain.extraction.gate import judge
from canonry_domain.extraction.proposal import Answer, Refusal
from canonry_domain.memory.claim import Claim
from canonry_domain.recall.terms import terms
from canonry_domain.scene.item import SceneItem
from tests.support.facts import fact, moves, scene, thread

PEOPLE = (
    Person(id="wren", name="Wren", is_player=True),
    Person(id="mira", name="Mira Holt", aliases=("the Captain",)),
    Person(id="dara", name="Dara", present=False),
)
NAMES = {"narrator": "Narrator"} | {person.id: person.name for person in PEOPLE}
LANTERN = SceneItem("holds", "a brass lantern", "Wren")
DEBT = OpenThread(id="t1", kind="debt", state="open", text="Wren owes Mira ten crowns")


def said(speaker_id, text, withdrawn=""):
    return Said(
        message_id=f"from-{speaker_id}",
        speaker_id=speaker_id,
        speaker=NAMES[speaker_id],
        text=text,
        withdrawn=frozenset(terms(withdrawn)),
    )


def judged(exchange, *proposals, **briefing):
    """A string stands for an exchange of one line by Wren."""
    marks = {
        "facts": {"fact"},
        "scene": {"kind", "value"},
        "threads": {"state"},
        "presence": {"present"},
    }
    answer = {
        name: [each for each in proposals if keys <= set(each)] for name, keys in marks.items()
    }
    lines = [said("wren", exchange)] if isinstance(exchange, str) else exchange
    return judge(msgspec.convert(answer, Answer), lines, Briefing(people=PEOPLE, **briefing))


def verdict(exchange, proposal, **briefing):
    findings = judged(exchange, proposal, **briefing)
    (only,) = [*findings.accepted, *(each.reason for each in findings.refused)]
    return only


def test_an_answer_may_leave_out_any_list():
    assert msgspec.json.decode('{"facts": []}', type=Answer) == Answer()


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


@pytest.mark.parametrize("secret", ["altar", "smuggler", "Dara"])
def test_nothing_stored_carries_words_from_another_message_or_the_briefing(secret):
    exchange = [
        said("wren", "It is under the altar."),
        said("mira", "I will hide the key. I keep bees."),
    ]
    known = (Claim(subject_id="wren", subject="Wren", attribute="other", value="a smuggler"),)
    findings = judged(
        exchange,
        fact("I keep bees", "Mira", f"Mira keeps bees for the {secret}.", "bees"),
        fact("I keep bees", "Mira", "Mira keeps bees.", f"keeps {secret} bees"),
        fact("I keep bees", f"the {secret} bees", "The bees are kept.", "keep"),
        scene("I will hide the key", "object", f"the {secret} key"),
        thread("I will hide the key", "promise", f"Mira will hide the {secret} key"),
        known=known,
    )
    assert {type(each) for each in findings.accepted} == {Fact, ThreadStep}
    assert secret not in repr(findings.accepted)


@pytest.mark.parametrize(
    "proposal",
    [
        fact("The password is heron", "the password", "The password is heron.", "heron"),
        scene("The password is heron", "object", "heron"),
        thread("I will remember heron", "promise", "Mira will remember heron"),
    ],
)
def test_a_reply_cannot_bring_back_withdrawn_words(proposal):
    text = "The password is heron. I will remember heron."
    assert not isinstance(verdict([said("mira", text)], proposal), str)
    assert verdict([said("mira", text, withdrawn="heron")], proposal) == "withdrawn_echo"


def test_a_promise_that_opens_a_thread_is_not_also_a_fact():
    text = "I keep bees, and I'll repay you by the new moon."
    findings = judged(
        text,
        fact(text, "Wren", "Wren will repay Mira.", "repay by the new moon"),
        fact(text, "Wren", "Wren keeps bees.", "bees"),
        thread(text, "promise", "Wren will repay Mira by the new moon"),
    )
    bees, promise = findings.accepted
    assert (bees.claim.value, promise.text) == ("bees", "Wren will repay Mira by the new moon")
    assert [each.reason for each in findings.refused] == ["kept_as_thread"]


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
        ("There is no fire.", ("hazard", "fire"), "negation_differs"),
        ("I pick up a key.", ("holds", "a key", "Mira"), "wrong_subject"),
        ("I pick up a key.", ("holds", "a key", ""), "unknown_subject"),
    ],
)
def test_a_new_scene_item_needs_a_quote_that_bears_it(text, item, reason):
    assert verdict(text, scene(text, *item)) == reason


def test_an_unchanged_item_is_accepted_with_a_quote_and_skipped_without():
    text = "I raise the brass lantern."
    quoted, bare = (scene(quote, "holds", "brass lantern", "Wren") for quote in (text, ""))
    assert verdict(text, quoted, scene=(LANTERN,)).item.key == LANTERN.key
    findings = judged(text, bare, scene=(LANTERN,))
    assert findings.accepted == findings.refused == ()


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


PIECES = [
    "I",
    "you",
    "Mira",
    "not",
    "boat",
    "live in",
    "((",
    "))",
    "ooc:",
    "?",
    ".",
    "\n",
    "ﷺ",
    "北",
]


@given(st.text() | st.lists(st.sampled_from(PIECES)).map(" ".join), st.data())
def test_whatever_is_proposed_a_finding_quotes_its_message_exactly(text, data):
    parts = st.sampled_from([text, text[data.draw(st.integers(0, len(text))) :], text.upper(), "x"])
    quote, value = data.draw(parts), data.draw(parts)
    who = data.draw(st.sampled_from(["Wren", "you", "Mira", value]))
    findings = judged(
        [said("mira", ""), said("wren", text)],
        fact(quote, who, value, value),
        scene(quote, "holds", value, who),
        thread(quote, "deed", value),
        moves(quote, who, False),
        scene=(SceneItem("object", "boat"),),
    )
    assert all(each.quote and each.quote in text for each in findings.accepted)
    assert all(each.reason in get_args(Refusal) for each in findings.refused)


@pytest.mark.parametrize(
    "piece", ["I own a boat? ", "boat ", "boat, ", "He has a boat. ", "((boat ", "boat\n"]
)
def test_the_work_grows_in_step_with_the_message(piece):
    def calls(repeats):
        count = 0

        def counted(*_):
            nonlocal count
            count += 1

        sys.setprofile(counted)
        try:
            judged(piece * repeats, fact("boat", "Mira", "Mira owns a boat.", "boat"))
        finally:
            sys.setprofile(None)
        return count

    assert calls(400) < 5 * calls(100)
