"""What a plugin is shown, and what becomes of what it writes."""

import json
from concurrent.futures import ThreadPoolExecutor

from canonry_store.database import MAX_CONNECTIONS
from tests.support.api import until
from tests.support.facts import fact, proposing
from tests.support.model_server import Error, Hold, Reply
from tests.support.plugins import run
from tests.support.stack import dump_of
from tests.support.waiting import wait_until

NOTES = """
    def note(story, text):
        story.set("note", text)

    def loud(story, text):
        story.say("A note is made.")
        story.set("note", text)

    @hook
    def register_commands():
        return [Command("note", "", note), Command("loud", "", loud)]

    @hook
    def register_panels():
        return [Panel("Note", lambda story: [story.get("note", "none")])]

    @hook
    def add_context(story):
        return story.get("note")
"""
COUNTER = """
    @hook
    def on_event(story, event):
        if event.type == "message.written":
            story.set("said", [*story.get("said", []), event.message.text])

    @hook
    def register_panels():
        return [Panel("Said", lambda story: story.get("said", []))]
"""


def shown(story, **looking):
    return [block["text"] for block in story.items("/panels", **looking)[0]["blocks"]]


def through_v1(api, story):
    chat = [{"role": "system", "content": "You are Mira."}, {"role": "user", "content": "Hello."}]
    asked = {"model": f"story/{story.id}", "messages": chat}
    answer = api.http.post("/v1/chat/completions", json=asked).json()
    return answer["choices"][0]["message"]["content"]


def test_a_context_hook_has_its_writers_viewpoint_alone(pair, install):
    install(
        "spy",
        """
        import json

        @hook
        def add_context(story, line):
            heard = [f"{each.speaker.name}: {each.text}" for each in story.messages()]
            names = [each.name for each in story.viewers]
            return json.dumps([names, line, heard, story.recall("where is the key")])
        """,
    )
    pair.say("Good evening.")
    pair.settle()
    before = pair.prompt("Dara", "Well?")
    secret = pair.say("The key is under the anvil.", audience=[pair["Mira"]])
    pair.post("/memories", text="The key lies under the anvil.", evidence=[secret["id"]])
    pair.settle()
    assert pair.prompt("Dara", "Well?") == before
    (line,) = [each for each in pair.prompt("Mira", "Well?").splitlines() if each.startswith("- [")]
    names, answered, heard, recalled = json.loads(line[2:])
    assert (names, answered) == (["Mira"], "Well?")
    assert heard == ["Wren: Good evening.", "Wren: The key is under the anvil."]
    assert "The key lies under the anvil." in recalled


def test_what_a_command_sets_is_known_to_its_hearers_and_follows_the_story(api, pair, install):
    install("notes", NOTES)
    start = pair.say("We set out.")
    run(pair, "/note for all")
    later = pair.say("Later.")
    run(pair, "/note for Mira", audience=[pair["Mira"]])
    assert ("- for Mira" in pair.prompt("Mira"), "for Mira" in pair.prompt("Dara")) == (True, False)
    assert shown(pair, viewpoint=pair["Dara"]) == shown(pair, as_of=start["id"]) == ["for all"]
    assert (shown(pair.fork(start)), shown(pair.fork(later))) == (["for all"], ["for Mira"])

    said = run(pair, "/loud aloud")["message"]
    assert (said["text"], shown(pair)) == ("(OOC: A note is made.)", ["aloud"])
    pair.remove(said)
    assert shown(pair) == ["for Mira"]
    said = run(pair, "/loud note")["message"]
    pair.edit(said, "A note is taken.")
    assert shown(pair) == ["note"]
    pair.edit(said, "Nothing is taken.")
    assert shown(pair) == ["for Mira"]
    archive = pair.send("GET", "/export", params={"format": "archive"}).content
    other = api.user("Tam")
    copy = other.ok("POST", "/imports", files={"file": archive})
    assert shown(other.story_at(other.get(f"/stories/{copy['id']}"))) == ["for Mira"]
    assert not [each for each in pair.items("/actions") if "plugin" in each["type"]]


def test_an_old_value_is_found_under_any_number_that_a_viewer_missed(pair, install):
    install("notes", NOTES)
    run(pair, "/note for all")
    for number in range(20):
        run(pair, f"/note {number}", audience=[pair["Mira"]])
    assert (shown(pair), shown(pair, viewpoint=pair["Dara"])) == (["19"], ["for all"])


def test_what_a_plugin_says_keeps_its_name_wherever_the_line_goes(api, story, install):
    install("notes", NOTES)
    story.say("Mine.", aside=True)
    said = run(story, "/loud aloud")["message"]
    story.edit(said, "A note is taken.")
    story.post(f"/messages/{said['id']}/alternatives", text="A note is lost.")
    archive = story.send("GET", "/export?format=archive").content
    other = api.user("Tam")
    other.ok("POST", "/imports", files={"file": archive})
    imported = other.story_at(other.items("/stories")[0])
    for each in story, story.fork(said), imported:
        assert [message["via"] for message in each.items("/messages")][-2:] == [None, "notes"]
    assert [branch["first"]["via"] for branch in story.items("/branches")] == ["notes"]
    assert "#### notes\n\n" in story.send("GET", "/export?format=md").text
    *_, mine, its = map(json.loads, story.send("GET", "/export?format=jsonl").text.splitlines())
    assert (mine["is_user"], its["is_user"], its["name"]) == (True, False, "notes")
    assert (its["extra"], len(its["swipes"])) == ({"type": "narrator"}, 2)
    story.assert_rebuilds()


def test_reactions_come_in_order_and_follow_swipes_and_whispers(pair, model, install, stack):
    pair.say("Before the plugin.")
    assert not stack.sql("SELECT FROM jobs WHERE kind = 'react'")
    install("counter", COUNTER)
    model.replies += ["First.", "Second."]
    first = pair.turn("Hello.", "Mira")["reply"]
    pair.on(first, "regenerate")
    pair.settle()
    assert shown(pair) == ["Hello.", "Second."]
    pair.on(first, "select")
    assert shown(pair) == ["Hello.", "First."]
    secret = pair.say("Zanzibar.", audience=[pair["Mira"]])
    pair.say("Aloud.")
    pair.settle()
    assert shown(pair, viewpoint=pair["Dara"]) == ["Hello.", "First.", "Aloud."]
    assert "zanzibar" in dump_of(stack).lower()
    pair.on(secret, "erase", confirm=True)
    assert "zanzibar" not in dump_of(stack).lower()
    pair.assert_rebuilds()


def test_a_plugin_is_told_of_each_kind_of_event_but_not_of_a_forks_past(story, install, tmp_path):
    told = tmp_path / "told"
    install(
        "diary",
        f"""
        @hook
        def on_event(event):
            with open({str(told)!r}, "a") as file:
                text = event.message and event.message.text
                print(event.type + '*' * event.edited, text, event.memory, event.tier, file=file)
        """,
    )
    said = story.say("One.")
    story.settle()
    story.edit(said, "Two.")
    story.post("/sessions")
    story.post("/memories", text="It rains.")
    story.remove(said)
    story.settle()
    story.fork(said).settle()
    assert told.read_text().splitlines() == [
        "message.written One. None None",
        "message.written* Two. None None",
        "session.started None None None",
        "memory.transitioned None It rains. canon",
        "message.deleted Two. None None",
    ]


def test_memory_is_written_only_through_the_gate(story, model, install):
    install(
        "clerk",
        """
        def claim(story, typed):
            quote, value = typed.split("|")
            last, fact = story.messages()[-1], f"Wren keeps {value}."
            return story.propose(last, quote=quote, subject="Wren", value=value, fact=fact)

        @hook
        def register_commands():
            return [Command("claim", "", claim)]
        """,
    )
    said = story.say("I keep a heron.")
    story.settle()
    assert run(story, "/claim I keep a dragon|a dragon")["notice"] == "quote_not_found"
    for _ in range(2):
        assert run(story, "/claim I keep a heron|a heron")["notice"] is None
    (memory,) = story.items("/memories")
    assert (memory["text"], memory["tier"]) == ("Wren keeps a heron.", "heuristic")
    assert len(memory["evidence"]) == 1
    assert story.events("proposal.refused")[0]["payload"]["extractor"]["model"] == "plugin clerk"
    story.say("I keep a ferret.", aside=True)
    assert run(story, "/claim I keep a ferret|a ferret")["notice"] == "aside"
    story.remove(said)
    assert story.memories() == []


def test_a_proposal_does_not_stand_in_for_the_models_reading(api, model, install):
    clerk = """
        @hook
        def on_event(story, event):
            if event.message:
                claim = {"subject": "Wren", "value": "a heron", "fact": "Wren keeps a heron."}
                story.propose(event.message, quote="I keep a heron", **claim)
    """
    install("clerk", clerk)
    install("twin", clerk)
    story = api.story("Mira")
    story.say("I keep a heron. I own a boat.")
    story.settle()
    assert story.memories() == ["Wren keeps a heron."]
    model.on_structured = proposing(fact("I own a boat", "Wren", "Wren owns a boat.", "a boat"))
    api.connect(model)
    story.settle()
    assert story.memories() == ["Wren keeps a heron.", "Wren owns a boat."]


def test_no_word_of_a_reply_is_shown_or_stored_before_plugins_have_changed_it(
    api, story, model, install
):
    install("a-mild", "@hook\ndef change_reply(text): return text.replace('Damn', 'Bother')")
    install(
        "b-count",
        """
        @hook
        def change_reply(story, text):
            story.set("last", text)

        @hook
        def register_panels():
            return [Panel("Last", lambda story: [story.get("last")])]
        """,
    )
    model.replies.append(Reply("Damn ", "it."))
    with story.stream("POST", "/turns", {"text": "Ouch."}) as events:
        streamed = [data["text"] for name, data, _ in events if name in ("token", "reply")]
    assert streamed == ["Bother it.", "Bother it."]
    assert shown(story) == ["Bother it."]

    model.replies.append(Reply("Damn the ", hold := Hold(repeat=" ")))
    with story.stream("POST", "/turns", {"text": "Again."}) as events:
        turn = until(events, "turn")
        hold.reached.wait()
        story.post(f"/turns/{turn['id']}/stop")
        assert until(events, "reply")["text"] == "Bother the"

    model.replies.append(Reply("Damn ", Error("The GPU fell over.")))
    assert "Damn" not in f"{story.refused('POST', '/turns', {'text': 'More.'})}{story.get()}"

    model.replies.append("Damn, no.")
    assert through_v1(api, api.story("Mira")) == "Bother, no."


def test_another_front_ends_prompt_gets_a_plugins_line(api, story, model, install):
    install("fog", "@hook\ndef add_context(): return 'Fog lies\\n# on the river.'")
    through_v1(api, story)
    assert "\n- Fog lies # on the river.\n" in model.requests[0].text


def test_a_repeated_request_runs_its_command_once(story, install):
    install("notes", NOTES)
    body, key = {"name": "LOUD", "text": "x"}, {"Idempotency-Key": "once"}
    first, again = (story.ok("POST", "/commands", body, headers=key) for _ in range(2))
    assert first == again
    assert (len(story.texts()), len(story.events("plugin.stored"))) == (1, 1)


def test_a_stop_does_not_cut_a_plugins_change_short(story, model, install, stack, tmp_path):
    begun, go = tmp_path / "begun", tmp_path / "go"
    install(
        "mild",
        f"""
        import pathlib, time

        @hook
        def change_reply(text):
            pathlib.Path({str(begun)!r}).touch()
            while not pathlib.Path({str(go)!r}).exists():
                time.sleep(0.01)
            return "Bother."
        """,
    )
    model.replies.append("Damn.")
    with story.stream("POST", "/turns", {"text": "Ouch."}) as events, ThreadPoolExecutor() as pool:
        turn = until(events, "turn")
        wait_until(begun.exists)
        ((leased,),) = stack.sql("SELECT expires_at FROM turn_leases")
        pool.submit(story.post, f"/turns/{turn['id']}/stop")
        unheard = "SELECT FROM turn_leases WHERE expires_at = $1 OR NOT stop_requested"
        wait_until(lambda: not stack.sql(unheard, leased))
        go.touch()
        assert until(events, "reply")["text"] == "Bother."


def test_a_tally_counts_a_message_once_whatever_becomes_of_it(story, model, install):
    install(
        "stops",
        """
        @hook
        def on_event(story, event):
            if event.type == "message.deleted":
                story.set("stops", -1)
            elif event.type == "message.written" and (stops := event.message.text.count(".")):
                story.set("stops", story.get("stops", 0) + stops)

        register_panels = hook(lambda: [Panel("Stops", lambda story: [str(story.get("stops"))])])
        """,
    )
    model.replies += ["Two.", "Three."]
    reply = story.turn("One.")["reply"]
    story.on(reply, "continue")
    story.edit(reply, "Two. Three. Four.")
    story.remove(reply)
    story.on(reply, "restore")
    story.settle()
    assert shown(story) == ["4"]
    story.edit(reply, "Two! Three! Four!")
    assert shown(story) == shown(story.fork(reply)) == ["1"]


def test_commands_take_turns_and_one_whose_reply_is_refused_leaves_nothing(pair, install):
    install(
        "clicker",
        """
        def click(story, text):
            story.set("clicks", story.get("clicks", 0) + 1)
            if text:
                story.say(text, answered=True)

        register_commands = hook(lambda: [Command("click", "", click)])
        register_panels = hook(lambda: [Panel("Clicks", lambda story: [str(story.get("clicks"))])])
        """,
    )
    with ThreadPoolExecutor(at_once := MAX_CONNECTIONS + 2) as pool:
        clicks = list(pool.map(lambda _: run(pair, "/click"), range(at_once)))
    asked = {"name": "click", "text": "Psst.", "audience": [pair["Mira"]]}
    assert pair.refused("POST", "/commands", asked | {"speaker_id": pair["Dara"]})["status"] < 500
    assert (shown(pair), pair.texts()) == ([str(len(clicks))], [])
