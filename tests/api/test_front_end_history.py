"""The timeline follows a chat that another front end keeps."""

import pytest

from tests.support import chats
from tests.support.tavern import PLAYER, Line, Tavern, said


@pytest.fixture
def tavern(story, model):
    return Tavern(story, model).send("I board.", "Mind the gap.").send("Is it far?", "An hour.")


def play(tavern, exchanges, theme="wave"):
    for number in range(exchanges):
        tavern.chat += [
            Line(PLAYER, f"I see {theme} {number}."),
            Line("Mira", f"{number} {theme}s."),
        ]
    return tavern.send(f"No more of the {theme}.", f"No {theme}, then.")


def test_swipes_edits_deletions_and_continues_are_the_events_of_the_app(tavern, story):
    before = story.items("/messages")
    tavern.swipe("Two hours.").swipe("A day.").swipe_back()
    tavern.chat[1].text = "We leap aboard!"
    del tavern.chat[2]
    tavern.send("Then row.", "I pull on the").carry_on("oars.")

    after = story.items("/messages")
    assert tavern.timeline() == tavern.lines
    assert (after[1]["id"], after[1]["revision"]) == (before[1]["id"], 2)
    assert (after[3]["text"], len(after[3]["alternatives"])) == ("Two hours.", 3)
    assert (after[-1]["text"], after[-1]["revision"]) == ("I pull on the oars.", 2)
    assert story.on(before[2], "restore")["text"] == "Mind the gap."
    story.assert_rebuilds()


@pytest.mark.parametrize("stream", [False, True])
def test_what_is_not_a_turn_changes_nothing_streamed_or_not(tavern, story, stream):
    tavern.closing = "Stay in character."
    tavern.send("Row.", "I row.")
    story.settle()
    version, history = story.get()["version"], tavern.prompt("Mira")
    for messages, more in [
        ([*history, said("system", "Sum up the story.")], {}),
        ([*history, said("system", "[Write your next reply from the point of view of Wren.]")], {}),
        ([*history[:-2], said("system", tavern.closing), said("system", "Draw the scene.")], {}),
        ([*history, said("user", "Sum it up.")], {"generation_type": "quiet"}),
        ([*history, said("user", "Sum it up.")], {"response_format": {"type": "json_object"}}),
        ([said("system", "Translate: Row.")], {}),
        ([said("user", "Hi")], {}),
    ]:
        tavern.model.replies.append("Aside.")
        assert "Aside." in tavern.post(messages, stream=stream, **more).text
        assert story.get()["version"] == version, messages[-1]
    tavern.body = {"stream": False}
    assert tavern.go_on("I row on.").timeline() == tavern.lines


@pytest.mark.parametrize("role", ["system", "user", "assistant"])
def test_a_note_in_any_role_is_never_written(story, model, role):
    tavern = Tavern(story, model)
    for depth in 2, 0, 1, 4:
        tavern.note = (f"[Keep it damp, {depth}.]", role, depth)
        tavern.send(f"I bail {depth}.", f"Bail {depth}.").swipe(f"Faster {depth}.")
    assert "damp" not in str(story.items("/events"))
    assert tavern.timeline() == tavern.lines


def test_a_line_that_was_taken_for_a_note_is_written_once_it_keeps_its_place(tavern):
    tavern.chat += [Line("Narrator", "A storm rises."), Line(PLAYER, "[I duck.]")]
    tavern.send("Hold on!", "Holding.").send("Still there?", "Aye.")
    assert tavern.timeline() == tavern.lines


def test_an_older_swipe_is_kept_though_the_line_before_it_is_deleted_and_sent_again(tavern):
    tavern.swipe("A day.").swipe_back()
    del tavern.chat[-2]
    assert tavern.send("Is it far?", "I told you.").timeline() == tavern.lines


def test_the_connection_test_does_not_start_a_story(story, model):
    assert Tavern(story, model).ask([said("user", "Hi")], "Hello.") == "Hello."
    assert story.texts() == []


def test_a_greeting_is_chosen_added_or_kept(api, model):
    api.connect(model)
    for opening in ["Ahoy."], ["Evening."], ["Nothing like it."], []:
        story = api.story("Mira", first_message="Ahoy.")
        story.on(story.items("/messages")[0], "alternatives", text="Evening.")
        tavern = Tavern(story, model)
        tavern.chat = [Line("Mira", text) for text in opening]
        tavern.send("Hello.", "Hm.")
        assert story.texts() == [*(opening or ["Evening."]), "Hello.", "Hm."]
        greetings = story.items("/messages")[0]["alternatives"]
        assert len(greetings) == 2 + (opening == ["Nothing like it."])


@pytest.mark.parametrize("greeting", ["Mira looks up.", "You again."])
def test_another_chat_deletes_nothing_and_becomes_a_session_if_it_goes_on(
    tavern, story, model, greeting
):
    before = tavern.lines
    other = Tavern(story, model, chat=[Line("Mira", greeting)])
    other.send("Years have passed.", "So they have.").swipe("Have they?")
    assert other.timeline() == before
    other.send("Ten of them.", "Ten!").send("Go on.", "Eleven?")
    assert other.timeline() == before + other.lines
    assert len(story.items("/sessions")) == 2


def test_a_stock_phrase_in_common_is_no_overlap(tavern, story, model):
    before = tavern.send("Go on.", "We drift.").lines
    chat = [Line(PLAYER, "I am a baker."), Line("Mira", "Then bake me a loaf.")]
    assert Tavern(story, model, chat=chat).send("Go on.", "With seeds.").timeline() == before


def test_what_was_played_in_the_app_meanwhile_is_not_taken_for_deleted(tavern, story):
    story.turn("I write from my phone.")
    elsewhere = tavern.timeline()[-2:]
    tavern.send("Back at my desk.", "Welcome.").send("Row.", "Rowing.").swipe("I row.")
    assert tavern.timeline() == [*tavern.lines[:5], *elsewhere, *tavern.lines[5:]]


def test_a_long_run_that_is_hidden_from_the_prompt_stays_in_the_story(tavern):
    whole = play(tavern, 10).lines
    del tavern.chat[3:-3]
    assert tavern.send("Row.", "Rowing.").timeline() == whole + tavern.lines[-2:]


def test_a_front_end_that_keeps_the_first_lines_loses_nothing_after_them(tavern):
    tavern.marks, whole = False, play(tavern, 2).lines
    for number in range(3):
        del tavern.chat[1:3]
        whole += tavern.send(f"Row {number}.", f"Rowing {number}.").lines[-2:]
    assert tavern.timeline() == whole


def test_going_back_to_a_branch_far_behind_and_returning_deletes_nothing(tavern, story, model):
    play(tavern, 60)
    branch = Tavern(story, model, window=9, chat=tavern.chat[:15])
    assert play(branch, 1, "gull").timeline() == branch.lines
    tavern.window = 7
    assert tavern.send("Where were we?", "At sea.").timeline() == tavern.lines
    assert story.events("message.deleted") == []


def test_a_groups_members_join_the_cast(api, story, model):
    known = api.post("/characters", name="Tom, the Elder", description="A pilot.")
    tavern = Tavern(story, model, ("Mira", "Tom, the Elder", "Ash"))
    tavern.send("Who steers?", "I do.", by="Tom, the Elder")
    assert tavern.timeline() == tavern.lines
    cast = {each["name"]: each["id"] for each in story.get()["cast"]}
    assert cast.keys() == {*tavern.members}
    assert cast["Tom, the Elder"] == known["id"]


def test_an_erased_message_does_not_come_back_from_the_front_ends_chat(tavern, story):
    story.on(story.items("/messages")[-1], "erase")
    tavern.send("Row.", "Rowing.").send("Row on.", "Still rowing.").send("More.", "Aye.")
    assert story.texts() == [text for _, text in tavern.lines if text != "An hour."]


def test_a_prompt_of_an_extensions_own_that_quotes_the_player_is_no_swipe(tavern):
    for quoted in "Is it far?", "I board.":
        tavern.ask([said("system", "Translate into French."), said("user", quoted)], "Pardon?")
        assert tavern.timeline() == tavern.lines


def test_play_in_the_app_before_the_front_ends_first_turn_is_kept(api, model):
    api.connect(model)
    chat = [Line("Mira", "Ahoy."), Line(PLAYER, "I board."), Line("Mira", "Mind the gap.")]
    imported = chats.import_chat(api, *(chats.said(line.name, line.text) for line in chat))
    for story, lines in (imported, chat), (api.story(first_message="Ahoy."), chat[:1]):
        story.turn("I try the app.")
        before = story.texts()
        Tavern(story, model, chat=lines).send("Row.", "Rowing.").send("Row on.", "We land.")
        assert story.texts()[: len(before)] == before
        assert story.texts()[-4:] == ["Row.", "Rowing.", "Row on.", "We land."]


def test_after_long_play_in_the_app_no_line_is_written_twice(tavern, story):
    tavern.marks = False  # A shorter prompt is compared with less of the story.
    for number in range(92):
        story.say(f"Wave {number}.")
    before = story.texts()
    tavern.send("Back.", "Good.").send("Row.", "Aye.").swipe("No.")
    assert story.texts() == [*before, "Back.", "Good.", "Row.", "No."]


def test_deleting_all_but_the_first_exchange_is_a_branch(tavern):
    del play(tavern, 8).chat[3:]
    assert tavern.send("I jump.", "Splash.").timeline() == tavern.lines
