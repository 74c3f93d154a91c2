"""Which entries fire."""

from collections import Counter
from itertools import count
from time import thread_time

import pytest

from canonry_domain.characters.card import Card
from canonry_domain.characters.macros import Macros, Occasion
from canonry_domain.limits import Limits
from canonry_domain.lore.activation import Activation
from canonry_domain.lore.book import Book, Entry, Knowers
from canonry_domain.lore.decorators import apply_decorators
from canonry_domain.lore.rules import Playable, size
from canonry_domain.lore.situation import InAStory, Reader, Situation


def entry(name, *keys, **fields):
    return Entry(**{"id": name, "content": f"Of x{name}.", "keys": keys or (name,)} | fields)


def book(*entries, **fields):
    return Playable("book", 1, Book(name="Book", entries=entries, **fields))


def run(books, *messages, room=10_000, close=(), story=None, **situation):
    """`messages` are oldest first."""
    books = books if isinstance(books, list) else [books]
    moment = {"seed": "", "trigger": "normal", "length": len(messages), "unanswered": 1}
    situation = Situation(
        messages=messages[::-1],
        scan_depth=2,
        by_meaning={books[0].by_id[id_]: 0.6 for id_ in close},
        story=InAStory(**moment | (story or {})),
        **{"clock": thread_time} | situation,
    )
    macros = Macros(Occasion(persona=Card(name="Wren")), Limits())
    return Activation(books, situation, macros, Card(name="Mira"), (room, 10_000))


def fired(*args, **options):
    return [each.rule.entry.id for each in run(*args, **options).fired]


def causes(*args, **options):
    return {each.rule.entry.id: each.cause for each in run(*args, **options).explained()}


def played(lore, *lines):
    """Whether it fired for each of the player's lines, each of which gets a reply."""
    messages, fired_at, seen = [], {}, ""
    for line in lines:
        messages.append(line)
        result = run(lore, *messages, story={"fired_at": fired_at})
        fired_at, seen = result.fired_at, seen + ("x" if result.fired else "-")
        messages.append("Hm.")
    return seen


@pytest.mark.parametrize(
    ("logic", "expected"),
    [("any", "-xx"), ("not_all", "xx-"), ("none", "x--"), ("all", "--x")],
)
def test_secondary_keys_follow_their_logic(logic, expected):
    lore = book(entry("key", secondary_keys=("iron", "gate"), logic=logic))
    assert played(lore, "key", "iron key", "iron gate key") == expected
    assert not fired(lore, "iron gate")
    assert fired(book(entry("key", secondary_keys=("iron",), selective=False)), "key")


def test_the_entrys_scan_depth_goes_before_the_books_and_that_before_the_storys():
    entries = entry("a"), entry("b", scan_depth=1), entry("c", "a", scan_depth=0)
    assert fired(book(*entries), "a", "b", ".") == []
    assert fired(book(*entries, scan_depth=3), "a", ".", "b") == ["a", "b"]


def test_keys_and_content_have_their_macros_filled_in():
    (verdict,) = run(book(entry("a", "{{user}}", content="{{char}}'s friend")), "Hi, Wren").fired
    assert verdict.text == "Mira's friend"


def test_an_entry_can_scan_the_card():
    lore = book(entry("a", "harbour", also_scans=("scenario",)), entry("b", "harbour"))
    assert fired(lore, "Hi", fields={"scenario": "A harbour."}) == ["a"]


def test_recursion_and_its_flags():
    entries = (
        entry("a", content="b excluded late {{hidden_key:hidden}} quiet a"),
        *(entry("b", content="c"), entry("c"), entry("hidden")),
        entry("excluded", exclude_recursion=True),
        *(entry("quiet", content="unreached", prevent_recursion=True), entry("unreached")),
        entry("late", delay_until_recursion=2),
    )
    assert fired(book(*entries), "a") == ["a", "b", "c", "hidden", "quiet", "late"]
    assert fired(book(*entries, recursive=False), "a") == ["a"]
    assert fired(book(*entries), "excluded") == ["excluded"]
    assert causes(book(*entries), "late")["late"] == "recursion_rule"


def test_a_chance_is_drawn_once_for_each_turn():
    lore = book(entry("a", probability=30), entry("never", "a", probability=0))
    drawn = Counter(id_ for n in range(400) for id_ in fired(lore, "a", story={"seed": n}))
    assert drawn.keys() == {"a"}
    assert 90 < drawn["a"] < 150


def test_a_group_has_one_winner():
    def winners(*entries, text="k"):
        lore = book(*entries)
        return Counter(tuple(fired(lore, text, story={"seed": n})) for n in range(200))

    def member(name, *keys, **fields):
        return entry(name, "k", *keys, groups=("g",), **fields)

    drawn = winners(member("a", group_weight=300), member("b"), member("c", group_weight=0))
    assert drawn.keys() == {("a",), ("b",)}
    assert 130 < drawn["a",] < 170
    overriding = [member(name, group_override=True, order=ord(name)) for name in "ab"]
    assert winners(*overriding, member("c", order=999)) == {("b",): 200}
    scored = member("a", group_scoring=True), member("b", "l", group_scoring=True)
    assert winners(*scored, text="k l") == {("b",): 200}
    assert winners(member("a", content="b"), entry("b", groups=("g",))) == {("a",): 200}


@pytest.mark.parametrize(
    ("fields", "lines", "expected"),
    [
        ({}, "k...", "x---"),
        ({"sticky": 5}, "k....", "xxx--"),
        ({"sticky": 4}, "kk...", "xx---"),
        ({"cooldown": 3}, "kkkk", "x-x-"),
        ({"sticky": 3, "cooldown": 3}, "k.kk", "xx-x"),
        ({"delay": 4}, "kkk", "--x"),
        ({"content": "@@keep_activate_after_match\nText"}, ".k...", "-xxxx"),
        ({"content": "@@dont_activate_after_match\nText"}, "kk.k", "x---"),
    ],
)
def test_timers_count_messages(fields, lines, expected):
    assert played(book(entry("k", **fields)), *lines) == expected


def test_a_sticky_entry_begins_at_a_key_that_was_heard_while_others_spoke():
    lore, heard = book(entry("k", sticky=5)), {"unanswered": 9}
    assert run(lore, *".k...", story=heard).fired_at == {"k": 2}
    assert not fired(lore, *"k.....", story=heard)


def test_the_budget_keeps_the_highest_orders_and_the_prompt_runs_from_the_lowest():
    entries = [entry(name, "k", order=order) for order, name in enumerate("abcdef")]
    room = 3 * size(entries[0].content)
    assert fired(book(*entries[::-1]), "k", room=room) == ["d", "e", "f"]
    assert fired(book(*entries, token_budget=room), "k") == ["d", "e", "f"]
    favoured = entry("g", "k", order=-1, priority=9), entry("h", "k", order=-2, ignore_budget=True)
    assert fired(book(*entries, *favoured), "k", room=room) == ["h", "g", "e", "f"]
    assert fired([book(*entries[:3]), book(*entries[3:])], "k", room=room) == ["a", "b", "c"]


def test_the_same_content_goes_in_once():
    twins = [book(entry("a", "k", content="Same.")), book(entry("b", "k", content="Same."))]
    assert causes(twins, "k") == {"a": "key", "b": "repeated"}


def test_an_entry_fires_only_for_those_who_know_it():
    lore = book(
        entry("id", "k", known_by=Knowers(people=("7",))),
        entry("name", "k", known_by=Knowers(people=("mira.png",)), content="chained"),
        entry("tag", "k", known_by=Knowers(tags=("Elf",))),
        entry("but", "k", known_by=Knowers(people=("7",), excluded=True)),
        entry("chained"),
    )
    mira, bram = Reader("7", ["Mira"], ["elf"]), Reader("8", ["Bram"])
    assert fired(lore, "k", readers=[mira]) == ["id", "name", "tag", "chained"]
    assert fired(lore, "k", readers=[bram]) == ["but"]
    assert run(lore, "k", readers=[bram]).stopped == []


def test_meaning_stands_in_for_the_key_and_for_nothing_else():
    lore = book(entry("a"), entry("b", probability=0), entry("Will", case_sensitive=True))
    expected = {"a": "meaning", "b": "chance", "Will": "no_key"}
    assert causes(lore, "I will", close=expected) == expected
    others = entry("a", secondary_keys=("x",)), entry("/b/"), entry("/{{user}}/"), entry("c")
    assert [rule.by_meaning for rule in book(*others).rules] == [False, False, False, True]
    rivals = book(entry("keyed", groups=("g",)), entry("close", groups=("g",)))
    won = {
        id_ for n in range(20) for id_ in fired(rivals, "keyed", close=["close"], story={"seed": n})
    }
    assert won == {"keyed"}


def test_patterns_that_are_each_within_the_limit_have_one_together():
    ticks = count(step=0.04)
    lore = book(*(entry(f"/z{n}/") for n in range(100)), entry("plain", prevent_recursion=True))
    found = Counter(causes(lore, "plain", clock=lambda: next(ticks)).values())
    assert found["key"] == 1
    assert 70 < found["slow_pattern"] < 80


def test_a_search_finds_what_it_names_and_no_more():
    lore = book(entry("a", content="b"), entry("b"), entry("c", constant=True))
    assert fired(lore, "a", searching=True) == ["a"]


def test_a_pattern_that_never_ends_is_given_up_and_the_others_still_fire():
    endless = [entry(f"e{n}", f"/(a|aa)+{n}?$/") for n in range(20)]
    found = causes(book(*endless, entry("sound", "/a!/")), "a" * 80 + "!")
    assert Counter(found.values()) == {"slow_pattern": 20, "key": 1}


@pytest.mark.parametrize(
    ("decorators", "story", "text", "fires"),
    [
        ("@@activate\n@@dont_activate", {}, ".", True),
        ("@@dont_activate", {}, "k", False),
        ("@@activate_only_after 2", {"replies": 1}, "k", False),
        ("@@activate_only_after 2", {"replies": 2}, "k", True),
        ("@@activate_only_every 3", {"replies": 4}, "k", False),
        ("@@activate_only_every 3", {"replies": 6}, "k", True),
        ("@@is_greeting 1", {"greeting": 0}, "k", False),
        ("@@is_greeting 0", {"greeting": 0}, "k", True),
        ("@@additional_keys a, b\n@@additional_keys c", {}, "k b", False),
        ("@@additional_keys a, b\n@@additional_keys c", {}, "k b c", True),
        ("@@exclude_keys a,b", {}, "k b", False),
        ("@@exclude_keys_all a,b", {}, "k b", True),
        ("@@exclude_keys_all a,b", {}, "k a b", False),
        ("@@match_partial_word", {}, "kin", True),
        ("@@other\n@@@another\n@@@dont_activate", {}, "k", False),
        ("@@depth 1\n@@@dont_activate", {}, "k", True),
        ("@@scan_depth 0\n@@scan_depth 5", {}, "k", False),
    ],
)
def test_decorators_decide_and_leave_the_text(decorators, story, text, fires):
    lore = book(entry("k", content=f"{decorators}\nText @@here"))
    assert [each.text for each in run(lore, text, story=story).fired] == ["Text @@here"] * fires


def test_decorators_place_an_entry():
    def placed(decorators):
        played, said = apply_decorators(Entry(content=f"{decorators}\r\nText"))
        return played.position, played.depth, played.role, said.from_start, said.ignored

    assert placed("@@depth 0\r\n@@role Assistant") == ("at_depth", 0, "assistant", False, ())
    assert placed("@@reverse_depth 2") == ("at_depth", 2, "system", True, ())
    assert placed("@@depth 1\n@@position after_desc")[0] == "after_character"
    assert placed("@@depth deep") == ("before_character", 4, "system", False, ("depth",))
