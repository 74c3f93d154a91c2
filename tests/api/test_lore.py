"""Lorebooks, through the API and down to the prompt."""

from tests.support.facts import narrations
from tests.support.model_server import Reply

DRAGON = {
    "keys": ["Vyrmax"],
    "content": "Vyrmax is a dragon who breathes fire and sleeps on a hoard of gold.",
}


def book(api, *entries, name="World", by_meaning=False, **fields):
    return api.post("/lorebooks", name=name, entries=entries, by_meaning=by_meaning, **fields)


def keyed(key, content="", **fields):
    return {"keys": [key], "content": content or f"Of x{key}.", **fields}


def story_with(api, *books, cast=("Mira",), **card):
    story = api.story(*cast, **card)
    story.patch("/settings", lorebook_ids=[each["id"] for each in books])
    return story


def lore_in(items):
    return [each for each in items if each["part"] == "lore"]


def test_each_story_uses_exactly_its_own_books_and_all_see_an_edit(api, model):
    api.connect(model)
    world, races, dungeon = (book(api, keyed("k", f"x{name}"), name=name) for name in "wrd")
    cast = [api.post("/characters", name="Mira")["id"]]
    first, second = (
        api.story_at(
            api.post("/stories", title="T", character_ids=cast, lorebook_ids=[world["id"], id_])
        )
        for id_ in (races["id"], dungeon["id"])
    )

    def marks(story):
        return {mark for mark in ("xw", "xr", "xd", "xnew") if mark in story.prompt("Mira", "k")}

    assert [marks(first), marks(second)] == [{"xw", "xr"}, {"xw", "xd"}]
    reply = first.turn("k")["reply"]
    path = f"/lorebooks/{world['id']}"
    edited = api.patch(f"{path}/entries/{world['entries'][0]['id']}", content="xnew")
    assert edited == world["entries"][0] | {"content": "xnew", "revision": 2}
    assert [marks(first), marks(second)] == [{"xnew", "xr"}, {"xnew", "xd"}]
    reply = first.on(reply, "regenerate")
    assert "xnew" in narrations(model)[-1].text

    api.delete(path)
    first.on(reply, "regenerate")
    assert "xnew" not in narrations(model)[-1].text
    assert api.post(f"{path}/restore")["revision"] == 2
    assert marks(second) == {"xnew", "xd"}
    assert api.refused("PATCH", path, {"name": "W", "revision": 1})["code"] == "stale_edit"
    first.assert_rebuilds()


def test_an_edit_of_an_entry_is_stale_only_once_that_entry_has_changed(api):
    made = book(api, keyed("a"))
    path = f"/lorebooks/{made['id']}"
    both, saved = [*made["entries"], api.post(f"{path}/entries", **keyed("b"))], []
    for read in both:
        entry = f"{path}/entries/{read['id']}"
        assert api.patch(entry, revision=read["revision"]) == read
        first = api.patch(entry, content="One tab.", revision=read["revision"])
        stale = {"content": "Another.", "revision": read["revision"]}
        assert api.refused("PATCH", entry, stale)["code"] == "stale_edit"
        saved.append(api.patch(entry, sticky=2, revision=first["revision"]))
    assert api.get(path)["entries"] == saved
    assert [each["content"] for each in saved] == ["One tab."] * 2


def test_a_restored_entry_is_as_it_was_last_and_in_its_place(api):
    path = f"/lorebooks/{book(api, *map(keyed, 'abc'))['id']}"
    paths = [f"{path}/entries/{each['id']}" for each in api.get(path)["entries"]]
    for index, entry in enumerate(paths):
        last = api.patch(entry, content=f"Edit {index}.")
        api.delete(entry)
        api.patch(paths[index - 1], sticky=index + 1)
        assert api.post(f"{entry}/restore") == api.post(f"{entry}/restore") == last
        assert [f"{path}/entries/{each['id']}" for each in api.get(path)["entries"]] == paths
    assert api.refused("POST", f"{path}/entries/none/restore")["code"] == "entry_not_found"


def test_books_attach_to_characters_and_personas_and_only_to_ones_own(api):
    own, other, players = (book(api, keyed("k", mark))["id"] for mark in ("xown", "xother", "xme"))
    story = api.story("Mira", "Bram")
    api.patch(f"/characters/{story['Mira']}", lorebook_id=own, lorebook_ids=[other, own])
    api.patch(f"/personas/{story['Wren']}", lorebook_ids=[players])
    assert all(mark in story.prompt("Mira", "k") for mark in ("xown", "xother", "xme"))
    assert ["xown" in (prompt := story.prompt("Bram", "k")), "xme" in prompt] == [False, True]
    assert {each["id"]: each["person_ids"] for each in story.items("/lorebooks")} == {
        own: [story["Mira"]],
        other: [story["Mira"]],
        players: [story["Wren"]],
    }

    stranger = api.user("Ash")
    theirs = stranger.story()
    for client, path in (stranger, f"/characters/{theirs['Mira']}"), (theirs, "/settings"):
        assert client.refused("PATCH", path, {"lorebook_ids": [own]})["status"] == 404
    api.put(f"/stories/{story.id}/players/{stranger.id}")
    refused = story.played_by(stranger).refused("PATCH", "/settings", {"lorebook_ids": [own]})
    assert refused["code"] == "owner_only"


def test_six_entries_fire_and_three_fit_and_the_manifest_names_the_rest(api, model):
    api.connect(model, context_tokens=4_096, reply_tokens=96)
    six = [keyed("k", f"x{n} " + "word " * 200, name=f"Entry {n}", order=n) for n in range(6)]
    context = story_with(api, book(api, *six)).post("/context", text="k")
    manifest = context["manifest"]
    assert [each["name"] for each in lore_in(manifest["taken"])] == [
        f"Entry {n}" for n in (3, 4, 5)
    ]
    assert [(each["name"], each["reason"]) for each in lore_in(manifest["dropped"])] == [
        (f"Entry {n}", "no room; the key “k”") for n in range(3)
    ]
    assert [n for n in range(6) if f"x{n} " in str(context["messages"])] == [3, 4, 5]


def test_lore_and_the_cards_fields_go_where_they_say(api):
    places = (
        "before_character after_character before_examples after_examples before_note after_note"
    )
    lore = book(
        api,
        *(keyed("k", f"x_{place}", position=place) for place in places.split()),
        keyed("k", "x_deep", position="at_depth", depth=3, role="assistant"),
        keyed("k", "x_outlet", position="outlet", outlet="here"),
        keyed("k", "x_nowhere", position="outlet", outlet="elsewhere"),
        keyed("other", "x_constant", constant=True, order=0),
    )
    card = {
        "description": "x_card {{outlet::here}}",
        "examples": "{{char}}: x_example",
        "post_history_instructions": "x_last {{lastUserMessage}}",
    }
    story = story_with(api, lore, **card)
    story.patch("/settings", authors_note="x_note", authors_note_depth=2)
    for text in "x_one", "x_two", "x_three":
        story.say(text)

    def order():
        messages = story.post("/context", text="k")["messages"]
        words = [(each["role"], word) for each in messages for word in each["content"].split()]
        assert "\0" not in str(words)
        return [f"{role[0]}:{word.strip('[]')[2:]}" for role, word in words if "x_" in word]

    assert order() == [
        *("s:constant", "s:before_character", "s:card", "s:outlet", "s:after_character"),
        *("s:before_examples", "s:example", "s:after_examples", "u:one", "a:deep", "u:two"),
        *("u:before_note", "u:note", "u:after_note", "u:three", "u:last"),
    ]
    assert story.prompt("Mira", "k").endswith("x_last k")
    story.patch("/settings", lore_in_notes=True)
    system = [story.post("/context", text=text)["messages"][0] for text in ("k", "Hello")]
    assert system[0] == system[1]
    assert order()[:4] == ["s:constant", "s:card", "s:example", "u:one"]
    assert "u:before_character" in order()


def test_an_entry_can_switch_the_cards_prompts_off(api):
    fields = {"system_prompt": "xmain", "post_history_instructions": "xlast"}
    entries = [keyed(field[:4], f"@@disable_ui_prompt {field}\n{field}") for field in fields]
    story = story_with(api, book(api, *entries), **fields)
    for line, kept in ("Hi", ["xmain", "xlast"]), ("syst", ["xlast"]), ("post", ["xmain"]):
        prompt = story.prompt("Mira", line)
        assert [mark for mark in fields.values() if mark in prompt] == kept
        assert "Never invent a shared past" in prompt


def test_timers_follow_the_timeline_and_the_viewpoint(api, model):
    api.connect(model)
    secret = keyed("vault", known_by={"people": ["Bram"]})
    lore = book(api, keyed("bell", sticky=5), keyed("gong", cooldown=4), secret)
    story = story_with(api, lore, cast=("Mira", "Bram"))
    before = story.prompt("Bram", "vault")
    story.present("Mira")
    away = story.prompt("Bram", "vault")
    assert "xvault" in before
    assert "xvault" not in story.prompt("Mira", "vault")

    model.replies.append(Reply("A bell, a gong."))
    rung = story.turn("Listen.", "Mira")["reply"]
    second = story.turn("Yes.", "Mira")
    assert {"xbell.", "xgong."} <= {*narrations(model)[-1].text.split()}
    assert "xbell" in (prompt := story.prompt("Mira", "gong"))
    assert "xgong" not in prompt
    assert story.prompt("Bram", "vault") == away
    why = {each["name"]: each["cause"] for each in story.post("/lore", text="gong")["entries"]}
    assert why == {"bell": "sticky", "gong": "cooling_down", "vault": "unknown"}
    assert "xgong" not in story.fork(second["reply"]).prompt("Mira", "gong")

    story.on(second["reply"], "regenerate")
    assert "xgong" in narrations(model)[-1].text
    assert "xbell" in story.prompt("Mira", "Go on.")
    story.on(rung, "alternatives", text="Silence.")
    assert "xbell" not in (prompt := story.prompt("Mira", "gong"))
    assert "xgong" in prompt


def test_a_timer_runs_from_its_own_message_whatever_becomes_of_those_before(api, model):
    api.connect(model)
    once = keyed("gong", "@@dont_activate_after_match\nOf xgong.")
    story = story_with(api, book(api, keyed("bell", sticky=5), once), cast=("Mira", "Bram"))
    story.present("Bram")
    missed = [story.say("Rain.") for _ in range(4)]
    story.present("Mira", "Bram")
    rung = story.turn("A bell, a gong.", "Mira")["message"]
    story.turn("Yes.", "Mira")

    def running():
        entries = story.post("/lore", text="gong", speaker_id=story["Mira"])["entries"]
        return {each["name"]: each["cause"] for each in entries}

    as_fired = {"bell": "sticky", "gong": "cooling_down"}
    story.post("/grants", character_id=story["Mira"])
    assert running() == as_fired
    story.remove(rung)
    assert running() == {"bell": "no_key", "gong": "key"}
    story.on(rung, "restore")
    story.turn("A bell.", "Bram")
    story.turn("A bell.", "Mira")
    story.turn("Yes.", "Mira")
    for message in missed:
        story.remove(message)
    assert running() == as_fired
    story.turn("Yes.", "Mira")
    assert running() == as_fired | {"bell": "no_key"}


def test_an_entry_is_found_by_meaning_unless_its_book_says_no(api, stack):
    guarded = DRAGON | {"secondary_keys": ["cave"], "content": f"{DRAGON['content']} xguarded"}
    lore = book(api, DRAGON, guarded, by_meaning=True)
    story, path = story_with(api, lore), f"/lorebooks/{lore['id']}"
    story.settle()
    line = "Is there a fire-breathing dragon that guards gold?"
    assert "hoard" in (prompt := story.prompt("Mira", line))
    assert "xguarded" not in prompt
    assert "hoard" not in story.prompt("Mira", "Shall we have some soup, and then go to bed?")
    assert story.recall(line, kinds=["lore"]) == [DRAGON["content"]]

    soup = "The inn serves a hot fish soup with bread every evening."
    api.patch(f"{path}/entries/{lore['entries'][0]['id']}", content=soup, keys=["Gull"])
    story.settle()
    assert "hoard" not in story.prompt("Mira", line)
    assert soup in story.prompt("Mira", "Where can I get hot soup and bread this evening?")
    assert len(stack.sql("SELECT FROM lore_vectors")) == 3
    api.patch(path, by_meaning=False)
    assert soup not in story.prompt("Mira", "Where can I get hot soup and bread this evening?")


def test_a_name_that_a_book_is_full_of_fires_nothing_by_meaning(api):
    told = "Marisande keeps bees. Marisande sells Marisande's honey and wax at the market."
    lore = book(api, keyed("hives", told), by_meaning=True)
    story = api.story("Marisande", lorebook_id=lore["id"])
    story.settle()
    for line, fires in ("Good morning, Marisande!", False), ("Marisande, do you sell honey?", True):
        assert (told in story.prompt("Marisande", line)) == fires
        assert bool(story.recall(line, kinds=["lore"])) == fires
        assert api.post(f"/lorebooks/{lore['id']}/test", text=line)["entries"][0]["fired"] == fires


def test_the_test_box_stops_where_one_key_would_bring_in_a_whole_book(api):
    chained = [keyed(f"k{n}", f"k{2 * n + 1} k{2 * n + 2} " + "word " * 200) for n in range(100)]
    trial = api.post(f"/lorebooks/{book(api, *chained)['id']}/test", text="k0")
    assert 15_000 < sum(each["tokens"] for each in trial["entries"] if each["fired"]) <= 16_000


def test_a_language_that_the_model_cannot_read_fires_nothing_by_meaning(api):
    worlds = {
        "Маяк стоит на западных скалах, и в бурю он ещё горит.": "Она долго смотрит в окно.",
        "盐帮控制着河上所有的生意，向每条船收税。": "我姐姐以前常在河上唱这首歌。",
    }
    for content, line in worlds.items():
        lore = book(api, keyed("k", content), by_meaning=True)
        (verdict,) = api.post(f"/lorebooks/{lore['id']}/test", text=line)["entries"]
        assert verdict["cause"] == "no_key"


def test_the_test_box_says_why_for_every_entry(api):
    entries = keyed("AI"), keyed("Maine", enabled=False), keyed("/(/"), keyed("coast"), DRAGON
    lore = book(api, *entries, by_meaning=True)
    assert [len(each["flaws"]) for each in lore["entries"]] == [0, 0, 1, 0, 0]
    line = "A dragon that breathes fire sleeps on gold by the coast of Maine."
    trial = api.post(f"/lorebooks/{lore['id']}/test", text=line)
    assert [(each["name"], each["cause"]) for each in trial["entries"]] == [
        *(("coast", "key"), ("Vyrmax", "meaning"), ("Maine", "disabled")),
        *(("AI", "no_key"), ("/(/", "no_key")),
    ]
    assert trial["entries"][3]["reason"] == "“AI” is only part of a word"
    assert trial["unread"] == 0


def test_chance_in_a_greeting_is_settled_once_and_a_group_has_its_own_greetings(api):
    card = {"first_message": "{{roll:1000}}", "group_greetings": ["Hello, {{group}}."]}
    solo, group = api.story("Mira", **card), api.story("Mira", "Bram", **card)
    (greeting,) = solo.items("/messages")
    assert 1 <= int(greeting["text"]) <= 1000
    assert f"Mira: {greeting['text']}\n" in solo.prompt("Mira", "Hi")
    assert len(solo.events("message.written")) == 1
    assert group.events("message.written")[-1]["text"] == "Hello, Mira, Bram."
    for field in "alternate_greetings", "group_greetings":
        wordy = api.post("/characters", name="Ash", **{field: ["a" * 100_001]})
        body = {"title": "T", "character_ids": [wordy["id"], solo["Mira"]]}
        assert field in api.refused("POST", "/stories", body)["detail"]


def test_lore_for_one_greeting_holds_in_a_fork(api):
    story = api.story("Mira", first_message="Dawn.", alternate_greetings=["Dusk."])
    entries = [{"content": f"@@is_greeting {n}\nxbell{n}", "constant": True} for n in (0, 1)]
    book = api.post("/lorebooks", name="Hours", entries=entries, by_meaning=False)
    story.patch("/settings", lorebook_ids=[book["id"]])
    story.on({"id": story.items("/messages")[0]["alternatives"][1]}, "select")
    fork = story.fork(story.say("Hello."))
    prompt = fork.prompt("Mira")
    assert ("xbell0" in prompt, "xbell1" in prompt) == (False, True)
    assert prompt == story.prompt("Mira")
    fork.assert_rebuilds()
