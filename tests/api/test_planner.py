"""A brief is made from what the responder knows, and goes into their prompt alone."""

from tests.support.facts import extractions, fact, narrations, proposing, scene, thread
from tests.support.model_server import Fail
from tests.support.reviews import planning, review

POINTS = {
    "aim": ("Calm the guest.", "I fear owls"),
    "intent": ("To close up for the night.", "I fear owls", "Mira"),
    "boundary": ("Go up to the loft.", "I fear owls", "Mira"),
    "beat": ("An owl calls.", "I fear owls"),
    "fact": ("Wren is afraid of owls.", "I fear owls"),
    "for_the_player": ("Whether to stay.", "I fear owls"),
    "relationship": ("A little more trust.", "I fear owls"),
    "change": ("The shutters get closed.", "I fear owls"),
}


def test_a_brief_steers_one_reply_and_is_no_evidence(story, model):
    story.patch("/settings", planner=True)
    model.plans.append(planning(**POINTS))
    with story.stream("POST", "/turns", {"text": "I fear owls."}) as events:
        assert [data["stage"] for name, data, _ in events if name == "stage"] == [
            "planning",
            "writing",
        ]
    line, reply = story.items("/messages")[-2:]
    items = review(story, reply)["brief"]["items"]
    assert {each["kind"]: each["text"] for each in items} == {k: p[0] for k, p in POINTS.items()}
    assert all(each["sources"] == [{"part": "transcript", "id": line["id"]}] for each in items)
    assert all(text in narrations(model)[-1].text for text, *_ in POINTS.values())

    story.turn("Good night.")
    story.settle()
    later = [*extractions(model), narrations(model)[-1]]
    assert [each for each in later if "An owl calls" in each.text] == []
    fork = story.fork(reply)
    assert (
        review(fork, fork.items("/messages")[-1])["brief"]["items"][0]["text"] == "Calm the guest."
    )


def test_an_item_with_a_citation_that_does_not_exist_is_dropped(story, model):
    story.patch("/settings", planner=True)
    points = [{"who": "", "text": f"Cites {n}.", "sources": n} for n in ([1], [1, 99], [0], [])]
    stranger = {"who": "Old Tom", "text": "To be fed.", "sources": [1]}
    model.plans.append({"beat": points, "intent": [stranger]})
    brief = review(story, story.turn("Hello.")["reply"])["brief"]
    assert ([each["text"] for each in brief["items"]], brief["dropped"]) == (["Cites [1]."], 4)
    assert narrations(model)[-1].text.count("Cites") == 1


def test_a_brief_is_cut_to_the_window_of_a_fallback(api, story, model):
    provider = api.items("/providers")[0]["id"]
    spare = {"provider_id": provider, "model": "spare", "context_tokens": 1_000}
    api.connect(model, reply_tokens=100, fallback=spare)
    story.patch("/settings", planner=True)
    beats = [{"who": "", "text": f"Beat {n}. " + "So on. " * 55, "sources": [1]} for n in range(3)]
    model.plans.append({"beat": beats})
    model.replies.append(Fail(400, "No."))
    brief = review(story, story.turn("Hello.")["reply"])["brief"]
    assert [each.text.count("Beat ") for each in narrations(model)] == [3, len(brief["items"])]
    assert len(brief["items"]) == 1


def test_a_brief_goes_with_an_erased_message_that_it_cites_or_that_its_source_came_from(
    story, model
):
    said = "I promise to pay the ferryman"
    model.on_structured = proposing(thread(said, "promise", "Wren will pay the ferryman."))
    line = story.say(f"{said}.")
    story.settle()
    story.patch("/settings", planner=True)
    replies = []
    for cited in said, "Wren will pay", "Good evening":
        model.plans.append(planning(aim=("Offer a loan.", cited)))
        replies.append(story.turn("Good evening.")["reply"])
    cited = [review(story, each)["brief"]["items"][-1]["sources"][0]["part"] for each in replies]
    assert cited == ["transcript", "thread", "transcript"]
    story.on(line, "erase")
    assert [bool(review(story, each)["brief"]) for each in replies] == [False, False, True]


def test_a_stalled_story_brings_in_a_due_thread(story, model):
    debt = story.post("/threads", kind="debt", text="Wren owes the ferryman ten coins.")
    story.patch(f"/threads/{debt['id']}", state="due")
    story.patch("/settings", planner=True)
    briefs = []
    for line in "I shake the snow from my boots and ask about the mountain road.", "Ok.", "Hm.":
        briefs.append(review(story, story.turn(line)["reply"])["brief"])
    assert [(each["stalled"], len(each["items"])) for each in briefs] == [(False, 0)] * 2 + [
        (True, 1)
    ]
    assert briefs[-1]["items"][0]["sources"] == [{"part": "thread", "id": debt["id"]}]
    assert "Bring this in now" in narrations(model)[-1].text


def test_unheard_messages_change_no_byte_of_what_the_planner_or_the_verifier_is_sent(api, model):
    secret = "In the crypt I promise to return the stolen ruby"
    model.on_structured = proposing(
        fact("I fear owls", "Wren", "Wren fears owls.", "owls"),
        fact(secret, "Wren", "Wren has a stolen ruby.", "the stolen ruby", "owns"),
        scene(secret, "place", "the crypt"),
        thread(secret, "promise", "Wren promised to return the ruby."),
    )
    api.connect(model)
    story = api.story("Mira", "Dara")
    story.patch("/settings", planner=True, verifier="retry")
    last = story.turn("I fear owls.", "Mira")["reply"]
    story.settle()

    def sent(fork, to):
        fork.settle()
        start = len(model.requests)
        fork.turn("What of the ruby, and the crypt?", to)
        return [each.body for each in model.requests[start:] if each.plans or each.checks]

    for name, hears in ("Mira", False), ("Dara", True):
        plain, whispered = story.fork(last), story.fork(last)
        whispered.say(f"{secret}.", audience=[story["Dara"]])
        whispered.say("I will tell nobody.", by="Dara", audience=[story["Wren"]])
        before, after = sent(plain, name), sent(whispered, name)
        assert len(before) == len(after) == 2
        assert [a == b for a, b in zip(before, after, strict=True)] == [not hears] * 2
