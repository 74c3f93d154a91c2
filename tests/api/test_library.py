"""Stories, characters and personas as things that are kept: edited, found, deleted, restored."""

import pytest

from tests.support.api import until
from tests.support.cards import plain_png
from tests.support.facts import extractions, fact, narrations, proposing
from tests.support.model_server import Hold, Reply
from tests.support.waiting import wait_until


def titles(api, **params):
    return [story["title"] for story in api.items("/stories", **params)]


def test_stories_are_renamed_and_found_by_title_or_name_whatever_the_accents(api):
    first, second = api.story("Zoë"), api.story("Мира", persona="Tam")
    first.patch("", title="  The  Café\nRoad ")
    second.patch("", title="100% _salt_")

    for search, found in {
        "cafe ROAD": ["The Café Road"],
        "zoe": ["The Café Road"],
        "мира tam": ["100% _salt_"],
        "%": ["100% _salt_"],
        "cafe tam": [],
    }.items():
        assert titles(api, search=search) == found
    assert first.refused("PATCH", "", {"title": " "})["code"] == "empty_name"
    first.fork(first.say("Hello."))
    assert titles(api, forked_from=first.id) == ["The Café Road (fork)"]
    assert titles(api, character_id=second["Мира"]) == ["100% _salt_"]
    assert titles(api, owed=True) == ["The Café Road (fork)", "The Café Road"]
    first.assert_rebuilds()


def test_a_deleted_story_costs_no_call_and_comes_back_whole(api, model):
    story, other = api.story("Mira"), api.story("Dara")
    story.say("I fear owls.")
    story.delete("")
    model.on_structured = proposing(fact("I fear owls", "Wren", "Wren fears owls.", "owls"))
    api.connect(model)
    other.say("Hello.")
    other.settle()

    assert [each["id"] for each in api.items("/stories")] == [other.id]
    assert [each["id"] for each in api.items("/stories", deleted=True)] == [story.id]
    problem = story.refused("POST", "/turns", {"text": "Hello?"})
    assert (problem["status"], problem["code"]) == (404, "story_deleted")
    assert not any("owls" in call.text for call in extractions(model))

    story.post("/restore")
    story.settle()
    assert (story.texts(), story.memories()) == (["I fear owls."], ["Wren fears owls."])


def test_an_edit_reaches_every_story_and_branch_and_the_old_name_still_answers(api, model):
    api.connect(model)
    story = api.story("Mira", "Dara", description="Wears red.")
    mira = story["Mira"]
    played = story.turn("Hello.", "Mira")
    earlier = story.fork(played["reply"])
    story.present("Mira", "Dara")

    api.patch(f"/characters/{mira}", name="Mirabel", description="Wears blue.")
    api.patch(f"/personas/{story['Wren']}", description="Limps.")
    story.on(played["reply"], "regenerate")
    prompts = [narrations(model)[-1].text]
    story.post(f"/actions/{story.items('/actions')[-1]['id']}/undo")
    for each in (story, earlier, story.fork(played["message"])):
        prompts.append(str(each.post("/context", speaker_id=mira, text="Hm.")["messages"]))
        assert each.get()["cast"][0]["name"] == "Mirabel"
        each.assert_rebuilds()

    for prompt in prompts:
        assert all(words in prompt for words in ("You are Mirabel", "Wears blue.", "Limps."))
        assert "Wears red." not in prompt
    assert story.turn("Mira, are you there?")["reply"]["speaker_id"] == mira


def test_a_character_can_be_edited_while_they_reply(api, story, model):
    hold = Hold()
    model.replies.append(Reply("One ", hold, "two."))
    with story.stream("POST", "/turns", {"text": "Count."}) as events:
        wait_until(hold.reached.is_set)
        api.patch(f"/characters/{story['Mira']}", name="Mirabel")
        hold.release()
        assert list(events)[-1][1]["text"] == "One two."


@pytest.mark.parametrize("kind", ["characters", "personas"])
def test_a_person_keeps_their_portrait_through_edits_and_a_stale_edit_is_refused(api, kind):
    path = f"/{kind}/{api.post(f'/{kind}', name='Mira', description='Tall.')['id']}"
    refusal = api.refused("PUT", f"{path}/portrait", files={"file": b"no picture"})
    assert refusal["code"] == "unusable_picture"
    pictured = api.ok("PUT", f"{path}/portrait", files={"file": plain_png()})

    assert api.refused("PATCH", path, {"name": "Dara", "revision": 1})["code"] == "stale_edit"
    edited = api.patch(path, description="", revision=pictured["revision"])
    assert (edited["name"], edited["description"], edited["revision"]) == ("Mira", "", 3)
    assert api.patch(path, name="Mira") == edited
    assert api.send("GET", f"{path}/portrait").content.startswith(b"RIFF")
    api.delete(f"{path}/portrait")
    assert not api.get(path)["has_portrait"]

    api.delete(path)
    assert (len(api.items(f"/{kind}")), len(api.items(f"/{kind}", deleted=True))) == (0, 1)
    api.post(f"{path}/restore")
    assert len(api.items(f"/{kind}")) == 1


def test_a_persona_is_kept_once_and_their_stories_outlive_them(api):
    first, second = api.story("Mira"), api.story("Dara")
    (persona,) = api.items("/personas")
    assert first["Wren"] == second["Wren"] == persona["id"]

    body = {"title": "Third", "character_ids": [first["Mira"]], "persona_id": persona["id"]}
    assert api.post("/stories", **body)["persona"] == persona
    assert api.refused("POST", "/stories", body | {"persona": {"name": "Tam"}})["status"] == 400
    wrong = body | {"persona_id": first["Mira"]}
    assert api.refused("POST", "/stories", wrong)["code"] == "persona_not_found"

    api.delete(f"/personas/{persona['id']}")
    api.delete(f"/characters/{first['Mira']}")
    assert "Wren: Hello." in first.prompt("Mira", "Hello.")


def test_every_limit_has_its_meaning_and_default(api):
    limits = {each.pop("setting"): each for each in api.items("/limits")}
    assert limits["CANONRY_MAX_MESSAGE_CHARS"] == {
        "meaning": "The length of one message",
        "unit": "chars",
        "value": 100_000,
        "default": 100_000,
    }
    assert len({each["meaning"] for each in limits.values()}) == len(limits) > 1


def test_a_name_belongs_to_whoever_has_it_now_and_the_prompt_says_who_was_who(api, model):
    api.connect(model)
    story = api.story("Ana", "Cleo")
    api.patch(f"/characters/{story['Ana']}", name="Bea", nickname="Pip")
    api.patch(f"/characters/{story['Ana']}", nickname="")
    api.patch(f"/characters/{story['Cleo']}", name="Ana")

    for each in (story, story.fork(story.say("Hello."))):
        for line, answerer in {"Ana?": "Cleo", "Cleo?": "Cleo", "Pip, ask Cleo.": "Cleo"}.items():
            assert each.post("/context", text=line)["speaker_id"] == story[answerer]
        assert "Bea was called Ana earlier in the story." in str(each.post("/context", text="Bea?"))


def test_a_prompt_tells_the_old_names_of_just_those_whom_its_writer_has_met(api):
    story = api.story("Ana", "Cleo", "Stranger")
    story.present("Ana", "Cleo")
    story.say("Goodbye.", "Cleo")
    story.delete(f"/cast/{story['Cleo']}")
    for old, new in ("Cleo", "Clio"), ("Stranger", "Vane"):
        api.patch(f"/characters/{story[old]}", name=new)

    prompt = story.prompt("Ana")
    assert ("Clio was called Cleo" in prompt, "Vane" in prompt) == (True, False)
    story.present("Ana", "Stranger")
    assert "Vane was called Stranger" in story.prompt("Ana")


def test_a_story_being_made_takes_up_an_edit_that_could_not_see_it(api, stack):
    story = api.story("Mira", description="Wears red.")
    stack.sql(
        """INSERT INTO library_revisions
        SELECT owner_id, id, 2, card || '{"description": "Wears blue."}'
        FROM library_revisions; UPDATE library SET revision = 2"""
    )
    assert "Wears blue." in story.fork(story.say("Hello.")).prompt("Mira")


def test_deleting_a_story_stops_its_reply_and_keeps_the_text(story, model):
    hold = Hold()
    model.replies.append(Reply("One ", hold, "two."))
    with story.stream("POST", "/turns", {"text": "Count."}) as events:
        until(events, "token")
        story.delete("")
        assert until(events, "reply")["finish"] == "stopped"
