"""Chapters and recaps. The scripted chronicler keeps the marked words of what it is shown."""

import random
import re

import pytest

from tests.support.facts import fact, narrations, proposing, summaries
from tests.support.model_server import Fail, Hold, Reply
from tests.support.waiting import wait_until

MARK = re.compile(r"\bx\w+")
ALTAR = fact("The key is under the xaltar", "the key", "The key is under the xaltar.", "xaltar")


def marks(text):
    return MARK.findall(text)


def so_far(story, name="Mira"):
    system = story.post("/context", speaker_id=story[name], text="Hm.")["messages"][0]
    return marks(system["content"])


def chapters(story, **looking):
    return [marks(chapter["text"]) for chapter in story.items("/chapters", **looking)]


def next_session(story):
    session = story.post("/sessions")
    story.settle()
    return session


@pytest.fixture(autouse=True)
def chronicler(model):
    model.on_summary = lambda call: " ".join(["Told:", *marks(call.messages[-1]["content"])])


def test_chapters_cover_what_was_cut_and_the_transcript_the_rest(api, model):
    api.connect(model, context_tokens=4_600)
    story, chance = api.story(), random.Random(0)
    written = [
        story.say(f"x{n} {'and so on ' * chance.choice((1, 4, 12, 40))}", "Mira" if n % 2 else None)
        for n in range(100)
    ]
    story.settle()

    story.turn("Go on.")

    sent = narrations(model)[-1].text.partition("[Notes from")[0]
    assert marks(sent) == [f"x{n}" for n in range(100)]
    manifest = story.post("/context", speaker_id=story["Mira"], as_of=written[-1]["id"])["manifest"]
    place = {message["id"]: n for n, message in enumerate(written)}
    ranges = [item for item in manifest["taken"] if "first_id" in item]
    ranges.sort(key=lambda item: item["part"])
    assert len(ranges) > 2
    told = [
        n for item in ranges for n in range(place[item["first_id"]], place[item["last_id"]] + 1)
    ]
    assert told == list(range(100))
    assert manifest["story_tokens"] > manifest["budget_tokens"] >= manifest["used_tokens"]


def test_a_chapter_follows_edits_and_swipes_and_returns_with_no_model_call(story, model):
    line = story.say("I hid xmap.")
    model.replies.extend(["It is xburnt.", "It is xsafe."])
    burnt = story.post("/go-on")
    next_session(story)
    assert so_far(story) == ["xmap", "xburnt"]

    story.on(burnt, "regenerate")
    next_session(story)
    assert so_far(story) == ["xmap", "xsafe"]

    calls = len(summaries(model))
    story.on(burnt, "select")
    assert so_far(story) == ["xmap", "xburnt"]
    story.settle()
    assert len(summaries(model)) == calls

    model.on_summary, chronicle = lambda call: Reply(held, chronicle(call)), model.on_summary
    held = Hold()
    story.edit(line, "I hid xchart.")
    context = story.post("/context", speaker_id=story["Mira"], text="Hm.")
    assert "xmap" not in str(context["messages"])
    gap = context["manifest"]["dropped"][0]
    assert (gap["part"], gap["first_id"], gap["last_id"]) == ("chapter", line["id"], burnt["id"])
    held.release()
    story.settle()
    assert so_far(story) == ["xchart", "xburnt"]
    story.assert_rebuilds()


def test_each_viewpoint_has_a_chapter_of_what_it_witnessed(api, model):
    api.connect(model)
    story = api.story("Ana", "Bram", "Dara")
    story.say("All hear xbell. ((And xaside.))")
    story.present("Ana", "Bram")
    story.say("Two hear xplot.")
    story.present("Ana", "Bram", "Dara")
    next_session(story)
    assert [so_far(story, name) for name in ("Ana", "Dara")] == [["xbell", "xplot"], ["xbell"]]
    assert len(summaries(model)) == 2
    assert story.recall("xplot", viewpoint=story["Dara"], kinds=["chapter"]) == ["Told: xbell"]

    story.post("/grants", character_id=story["Dara"])
    assert so_far(story, "Dara") == ["xbell", "xplot"]
    story.post(f"/actions/{story.items('/actions')[-1]['id']}/undo")
    assert so_far(story, "Dara") == ["xbell"]
    story.settle()
    assert len(summaries(model)) == 2


def test_whoever_can_answer_again_has_their_chapters_by_their_first_reply(api, model):
    api.connect(model)
    story = api.story("Ana", "Bram")
    story.say("All hear xbell.")
    story.delete(f"/cast/{story['Bram']}")
    story.say("Ana hears xplot.")
    story.say("Only she hears xname.", audience=[story["Ana"]])
    next_session(story)

    story.post("/cast", character_id=story["Bram"])
    story.settle()
    assert so_far(story, "Bram") == ["xbell"]
    story.patch("/settings", narrator=True)
    story.settle()
    assert chapters(story, viewpoint="narrator") == [["xbell", "xplot"]]


@pytest.mark.parametrize(
    ("verdict", "body"),
    [("forget", {}), ("retcon", {"status": "non-canon"}), ("share", {"visible_to": []})],
)
def test_a_fact_that_is_taken_back_is_in_no_chapter_recap_or_recalled_message(
    story, model, verdict, body
):
    model.on_structured = proposing(ALTAR)
    story.say("It xrains. The key is under the xaltar.")
    for _ in range(4):
        next_session(story)
        story.say("More xtalk.")
    story.settle()
    assert "xaltar" in so_far(story)

    ruled = story.rule(story.memory("xaltar"), verdict, **body)

    def everything():
        hits = story.recall("key xaltar", viewpoint=story["Mira"], limit=100)
        return story.prompt("Mira", "Where is the key?") + str(hits)

    assert "xaltar" not in everything()
    story.settle()
    assert "xaltar" not in everything()
    assert so_far(story) == ["xrains", "xtalk", "xtalk", "xtalk"]
    story.undo(ruled)
    assert "xaltar" in so_far(story)


def test_a_reworded_chapter_is_rolled_up_anew_and_leaves_with_its_sources(story, model):
    first = story.say("xone")
    for word in "xtwo", "xthree", "xfour":
        next_session(story)
        story.say(word)
    next_session(story)
    chapter = story.items("/chapters")[0]

    reworded = story.patch(f"/chapters/{chapter['id']}", text="Better: xuno")
    story.settle()

    assert so_far(story) == ["xuno", "xtwo", "xthree", "xfour"]
    assert marks(summaries(model)[-1].text) == ["xuno", "xtwo", "xthree", "xfour"]
    assert story.recall("xuno", kinds=["chapter"])[0] == "Better: xuno"
    assert chapters(story.fork(story.items("/messages")[1]))[0] == ["xuno"]
    story.post(f"/actions/{reworded['action_id']}/undo")
    assert chapters(story)[0] == ["xone"]
    story.patch(f"/chapters/{chapter['id']}", text="Better: xuno")
    story.edit(first, "xeins")
    story.settle()
    assert so_far(story) == ["xeins", "xtwo", "xthree", "xfour"]
    assert story.refused("GET", f"/chapters/{chapter['id']}")["status"] == 404


def test_a_cut_too_large_for_the_model_is_retold_in_parts_that_fit(api, model):
    chronicle = model.on_summary
    model.on_summary = lambda call: (
        Fail(400, "maximum context length") if len(call.text) > 6_000 else chronicle(call)
    )
    api.connect(model, task="summarise", context_tokens=2_048)
    story = api.story()
    story.say(" ".join(f"x{n} {'The rain went on. ' * 100}" for n in range(12)))
    next_session(story)
    assert chapters(story) == [[f"x{n}" for n in range(12)]]


def test_a_recap_is_drawn_from_canon_and_chapters_and_keeps_only_what_it_cites(story, model):
    model.on_structured = proposing(ALTAR)
    line = story.say("We xsailed. The key is under the xaltar.")
    story.post("/memories", text="Wren is xheir.")
    model.on_summary = lambda _: "They xsailed."
    told = [([1], "An heir."), ([2], "A voyage."), ([], "A dragon."), ([9], "A wedding.")]
    model.on_recap = lambda _: {"sentences": [{"sources": s, "text": text} for s, text in told]}

    recap = f"/sessions/{next_session(story)['id']}/recap"

    def sentences():
        return {each["text"]: each["sources"][0]["kind"] for each in story.get(recap)["sentences"]}

    (call,) = [request for request in model.requests if request.recaps]
    assert marks(call.text) == ["xheir", "xsailed"]
    assert sentences() == {"An heir.": "memory", "A voyage.": "chapter"}
    reworded = story.patch(f"/chapters/{story.items('/chapters')[0]['id']}", text="They stayed.")
    assert sentences() == {"An heir.": "memory"}
    story.post(f"/actions/{reworded['action_id']}/undo")
    assert len(sentences()) == 2
    story.edit(line, "We xwalked.")
    assert sentences() == {"An heir.": "memory"}


def test_chapters_and_recaps_wait_for_a_model(api, model):
    story = api.story()
    story.say("xone")
    recap = f"/sessions/{next_session(story)['id']}/recap"
    assert (story.get(recap)["state"], chapters(story)) == ("pending", [])
    api.connect(model, task="background")
    wait_until(lambda: story.get(recap)["state"] == "ready")
    assert chapters(story) == [["xone"]]


def test_a_reply_is_continued_in_its_own_session(story, model):
    model.replies.append("Then xtwo")
    reply = story.turn("xone")["reply"]
    next_session(story)
    story.on(reply, "continue")
    assert marks(narrations(model)[-1].text) == ["xone", "xtwo"]


def test_a_card_that_fills_half_of_a_small_window_leaves_no_gap(api, model):
    api.connect(model, context_tokens=4_096)
    story = api.story(description="She rows. " * 700)
    for n in range(12):
        story.say(f"x{n} {'and so on ' * 55}")
        story.settle()
        sent = story.prompt("Mira", "Hm.").partition("[Notes from")[0]
        assert marks(sent) == [f"x{each}" for each in range(n + 1)]
