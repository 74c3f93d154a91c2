"""Presence, whispers, grants and who answers."""

from tests.support.facts import extractions, fact, moves, narrations, proposing, scene, thread
from tests.support.model_server import Fail
from tests.support.tavern import Line, Tavern

TOLD = "The key is under the altar"
SECRET = f"{TOLD}. I hold a brass lantern. I promise to guard the crypt."
SECRETS = proposing(
    fact(TOLD, "key", f"{TOLD}.", "under the altar", "location"),
    scene("I hold a brass lantern", "holds", "a brass lantern", "Wren"),
    thread("I promise to guard the crypt", "promise", "Wren promised to guard the crypt."),
)
WORDS = ("altar", "lantern", "crypt")


def heard_by(story, model, name):
    story.turn("Where is the key?", name)
    return [word for word in WORDS if word in narrations(model)[-1].text]


def group(api, model, *names):
    model.on_structured = SECRETS
    api.connect(model)
    return api.story(*names)


def test_a_secret_is_nowhere_in_an_absent_characters_prompt_until_someone_tells_her(api, model):
    story = group(api, model, "Ana", "Dara")
    story.present("Ana")
    story.turn(SECRET)
    story.present("Ana", "Dara")
    story.settle()
    calls = len(extractions(model))

    assert heard_by(story, model, "Dara") == []
    assert heard_by(story, model, "Ana") == list(WORDS)
    story.settle()
    assert not [word for call in extractions(model)[calls:] for word in WORDS if word in call.text]

    model.replies.append(f"{TOLD}.")
    story.turn("Tell her, Ana.")
    story.post("/sessions")
    story.settle()
    assert heard_by(story, model, "Dara") == ["altar"]
    assert len(story.memory("altar", viewpoint=story["Dara"])["evidence"]) == 1
    assert [piece["origin"] for piece in story.memory("altar")["evidence"]] == ["player", "echo"]


def test_a_newcomer_knows_no_past_unless_it_is_granted_and_never_its_whispers(api, model):
    story = group(api, model, "Ana")
    story.say(SECRET)
    lines = [story.say(f"<{n}>", by="Ana" if n % 2 else None)["text"] for n in range(50)]
    whisper = story.say("Hush, the moon.", audience=[story["Ana"]])
    story.join("Bram")
    story.settle()

    def known_to(name):
        story.turn("Well?", name)
        return [word for word in (*lines, *WORDS, "moon") if word in narrations(model)[-1].text]

    assert known_to("Bram") == []
    assert known_to("Ana") == [*lines, *WORDS, "moon"]

    grant = story.post("/grants", character_id=story["Bram"])
    assert known_to("Bram") == [*lines, *WORDS]
    assert story["Bram"] in story.memory("altar")["visible_to"]
    story.post(f"/actions/{grant['id']}/undo")
    story.post("/grants", character_id=story["Bram"], message_ids=[whisper["id"]])
    assert known_to("Bram") == ["moon"]
    assert story.recall("moon", viewpoint=story["Bram"])[0] == whisper["text"]


def test_the_player_can_tell_a_character_a_memory_without_its_message(api, model):
    story = group(api, model, "Ana", "Dara")
    story.say(SECRET, audience=[story["Ana"]])
    story.settle()

    story.rule(story.memory("altar"), "share", visible_to=[story["Dara"]])
    story.post("/sessions")
    story.settle()

    assert heard_by(story, model, "Dara") == ["altar"]
    assert heard_by(story, model, "Ana") == ["lantern", "crypt"]
    assert story.memory("altar", viewpoint=story["Dara"])["evidence"] == []


def test_every_reply_to_a_whisper_has_its_audience(api, model):
    story = group(api, model, "Ana", "Dara")
    played = story.turn("Psst.", audience=[story["Dara"]])
    again = story.on(played["reply"], "regenerate")
    story.say("And another thing.", audience=[story["Dara"]])
    more = story.post("/go-on")

    for reply in (played["reply"], again, more):
        assert (reply["speaker_id"], reply["whisper"]) == (story["Dara"], True)
        assert set(reply["witnesses"]) == {story["Wren"], story["Dara"]}
    assert story.items("/messages", viewpoint=story["Ana"]) == []


def test_a_front_end_that_swipes_or_answers_a_whisper_keeps_its_audience(api, model):
    story = group(api, model, "Ana", "Dara")
    tavern = Tavern(story, model, members=("Ana", "Dara")).send("Hello.", "Welcome aboard.")
    aloud = story.items("/messages", viewpoint=story["Dara"])
    story.say("I have the key.", audience=[story["Ana"]])
    tavern.chat.append(Line("Wren", "I have the key."))

    tavern.go_on("Hide the key.").swipe("A key, you say?")

    assert tavern.timeline() == tavern.lines
    assert story.items("/messages", viewpoint=story["Dara"]) == aloud
    tavern.send("Onward.", "Aye.")
    assert story.items("/messages", viewpoint=story["Dara"])[-1]["text"] == "Aye."


def test_a_retry_goes_by_the_story_as_it_is_now(api, model):
    story = group(api, model, "Ana", "Dara")

    def failed(path, **body):
        model.replies.append(Fail(400, "No."))
        return f"/turns/{story.refused('POST', path, body)['turn_id']}/retry"

    def hearers():
        return set(story.items("/messages")[-1]["witnesses"]) - {story["Wren"], "narrator"}

    retry = failed("/turns", text="Well?", speaker_id=story["Ana"])
    story.present("Dara")
    assert story.refused("POST", retry)["code"] == "responder_absent"
    story.present("Ana")
    story.post(retry)
    assert hearers() == {story["Ana"]}

    retry = failed(f"/messages/{story.items('/messages')[-1]['id']}/regenerate")
    story.present("Ana", "Dara")
    story.post(retry)
    assert hearers() == {story["Ana"], story["Dara"]}

    reply = story.items("/messages")[-1]
    retry = failed(f"/messages/{reply['id']}/continue")
    story.on(reply, "erase")
    assert story.refused("POST", retry)["code"] == "not_on_timeline"


def test_the_one_addressed_answers_and_otherwise_those_present_take_turns(api, model):
    story = group(api, model, "Ana", "Bram", "美咲")
    lines = ["Hello.", "Hello.", "What do you make of Ana, Bram?", "美咲さん、どう思う？", "Hello."]
    speakers = [story.turn(line)["reply"]["speaker_id"] for line in lines]
    assert speakers == [story[name] for name in ("Ana", "Bram", "Bram", "美咲", "Ana")]

    story.present("Ana", "美咲")
    assert story.turn("Bram?")["reply"]["speaker_id"] == story["美咲"]
    body = {"text": "Bram!", "speaker_id": story["Bram"]}
    assert story.refused("POST", "/turns", body)["code"] == "responder_absent"


def test_the_narrator_is_optional_and_hears_all_but_whispers(api, model):
    story = group(api, model, "Ana")
    story.say("Hush, the moon.", audience=[story["Ana"]])
    story.present()
    story.say("Alone at the well.")
    assert story.refused("POST", "/turns", {"text": "Hello?"})["code"] == "responder_absent"

    assert story.patch("/settings", narrator=True)["narrator"] is True

    assert story.turn("Hello?")["reply"]["speaker_id"] == "narrator"
    prompt = narrations(model)[-1].text
    assert ("the narrator" in prompt, "well" in prompt, "moon" in prompt) == (True, True, False)


def test_one_who_leaves_the_cast_hears_no_more_and_can_come_back(api, model):
    story = group(api, model, "Ana", "Dara")
    model.on_structured = proposing(fact("I own a bell", "Dara", "Dara owns a bell.", "a bell"))
    farewell = story.say("Farewell.", by="Dara")
    left = story.delete(f"/cast/{story['Dara']}")
    story.edit(farewell, "I own a bell.")
    story.say("After.")
    story.settle()
    assert story.memories() == ["Dara owns a bell."]
    assert [each["name"] for each in story.get()["former_cast"]] == ["Dara"]
    assert story.refused("DELETE", f"/cast/{story['Ana']}")["code"] == "last_in_cast"

    story.post(f"/actions/{left['id']}/undo")

    assert [each["present"] for each in story.get()["cast"]] == [True, True]
    assert [m["id"] for m in story.items("/messages", viewpoint=story["Dara"])] == [farewell["id"]]


def test_the_extractor_can_only_suggest_a_change_of_presence(api, model):
    story = group(api, model, "Ana", "Dara")
    model.on_structured = proposing(moves("Dara leaves the room", "Dara", present=False))
    message = story.say("Dara leaves the room.")
    story.settle()

    presence = story.get("/presence")
    assert presence["character_ids"] == [story["Ana"], story["Dara"]]
    assert presence["suggestions"] == [
        {
            "character_id": story["Dara"],
            "present": False,
            "message_id": message["id"],
            "quote": "Dara leaves the room",
        }
    ]
    story.present("Ana", "Dara")
    assert story.get("/presence")["suggestions"] == []


def test_changes_of_company_are_undone_newest_first(api):
    story = api.story("Ana")
    joined = f"/actions/{story.join('Bram')['id']}/undo"
    left = f"/actions/{story.present('Ana')['action_id']}/undo"
    assert story.refused("POST", joined)["code"] == "superseded"
    story.post(left)
    story.post(joined)
    assert [each["name"] for each in story.get()["cast"]] == ["Ana"]


def test_merging_gives_nobody_a_wording_that_they_did_not_witness(api, model):
    story = group(api, model, "Ana", "Dara")
    story.say(SECRET)
    story.settle()
    story.present("Ana")
    private = story.post("/memories", text="Bram hid the key there.")

    story.rule(private, "merge", into_id=story.memory("altar")["id"])

    assert story.memories(viewpoint=story["Dara"]) == [f"{TOLD}."]


def test_repeating_what_one_was_granted_is_an_echo_even_in_a_regenerated_reply(api, model):
    story = group(api, model, "Ana", "Dara")
    story.present("Ana")
    story.say(SECRET)
    story.present("Ana", "Dara")
    reply = story.turn("Where is it?", "Dara")["reply"]
    story.post("/grants", character_id=story["Dara"])
    model.replies.append(f"{TOLD}.")
    story.on(reply, "regenerate")
    story.settle()
    assert [piece["origin"] for piece in story.memory("altar")["evidence"]] == ["player", "echo"]
