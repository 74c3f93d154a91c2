from playwright.sync_api import expect

from tests.browser.reader import (
    button,
    choose,
    composer,
    on_both_screens,
    passages,
    send,
    transcript,
)
from tests.browser.relay import Relay
from tests.support.model_server import Error, Hold, Reply
from tests.support.waiting import wait_until


@on_both_screens
def test_a_reply_survives_a_reload_and_stop_keeps_its_text(page, stack, api, model, screen):
    api.connect(model)
    story = api.story("Wren", persona="Tam", first_message="Shut the door.")
    first, second = Hold(), Hold()
    model.replies.append(Reply("*She turns\nthe ", first, 'key.* "Come', " in *", second, "never"))
    page.goto(f"{stack.url}/stories/{story.id}")
    send(page, "May I?")
    reply = page.get_by_role("article").nth(2).locator(".prose")
    expect(reply.locator("em")).to_have_text("She turns the")

    composer(page).fill("Half a thought")
    page.reload()
    expect(reply).to_have_text("She turns the")
    expect(composer(page)).to_have_value("Half a thought")
    first.release()
    expect(reply).to_have_text('She turns the key. "Come in')
    streamed_into = reply.element_handle()

    if screen == "desktop":
        page.keyboard.press("Escape")
    else:
        button(page, "Stop").tap()
    expect(page.get_by_text("Stopped")).to_be_visible()
    expect(passages(page)).to_have_text(["Shut the door.", "May I?", 'She turns the key. "Come in'])
    assert streamed_into.evaluate("element => element.isConnected")


def test_a_failed_reply_shows_its_cause_and_can_be_retried(page, stack, api, model):
    story = api.story("Wren", persona="Tam", first_message="Shut the door.")
    page.goto(f"{stack.url}/stories/{story.id}")
    send(page, "Is anyone there?")
    expect(transcript(page).get_by_role("alert")).to_contain_text("No model is connected")

    api.connect(model)
    model.replies += [Reply("I was ", Error("The GPU fell over.")), "I am here."]
    button(page, "Retry").click()
    expect(transcript(page).get_by_role("alert")).to_contain_text("The GPU fell over.")
    page.reload()
    expect(passages(page).last).to_have_text("I was")
    button(page, "Retry").click()
    expect(passages(page)).to_have_text(["Shut the door.", "Is anyone there?", "I am here."])
    expect(transcript(page).get_by_role("alert")).to_be_hidden()


@on_both_screens
def test_a_reply_is_there_once_after_a_slow_start_and_a_dropped_connection(page, stack, api, model):
    api.connect(model)
    story = api.story("Wren", persona="Tam", first_message="Shut the door.")
    reading, first, second = Hold(), Hold(), Hold()
    model.replies.append(Reply(reading, "1 ", "2 ", "3 ", "4 ", "5 ", first, "6 ", second, "7."))
    page.clock.install()
    with Relay(stack.url) as relay:
        page.goto(f"{relay.url}/stories/{story.id}")
        send(page, "Count.")
        expect(transcript(page).get_by_role("status")).to_have_text("Wren is writing")
        page.clock.fast_forward("00:15")
        wait = page.get_by_role("article").last.locator("footer")
        expect(wait).to_contain_text("Waiting for the model")
        reading.release()
        expect(passages(page).last).to_have_text("1 2 3 4 5")
        expect(wait).to_be_empty()

        relay.down.set()
        first.release()
        expect(page.get_by_text("Reconnecting")).to_be_visible()
        relay.down.clear()
        expect(passages(page).last).to_have_text("1 2 3 4 5 6")

        relay.down.set()
        second.release()
        wait_until(lambda: story.get()["last_turn"]["state"] == "done")
        page.clock.fast_forward("01:00")
        relay.down.clear()
        expect(button(page, "Send")).to_be_visible()
        expect(passages(page)).to_have_text(["Shut the door.", "Count.", "1 2 3 4 5 6 7."])
    page.context.close()  # Its clock cannot be put back.


def test_two_tabs_stay_in_step(page, stack, api, model):
    api.connect(model)
    story = api.story("Wren", persona="Tam")
    hold, other = Hold(), page.context.new_page()
    model.replies.append(Reply("One ", hold, "two."))
    for tab in (other, page):
        tab.goto(f"{stack.url}/stories/{story.id}")
    send(page, "Count.")
    expect(passages(other)).to_have_text(["Count.", "One"])
    button(other, "Stop").click()
    expect(page.get_by_text("Stopped")).to_be_visible()

    choose(other.locator("main > header"), "Manage", "Delete story")
    button(page, "Restore it").click()
    expect(passages(other)).to_have_text(["Count.", "One"])


def test_a_draft_is_kept_until_the_server_has_it_and_is_posted_once(page, stack, api, model):
    api.connect(model)
    story = api.story("Wren", persona="Tam", first_message="Shut the door.")
    page.add_init_script("delete Crypto.prototype.randomUUID")
    with Relay(stack.url) as relay:
        page.goto(f"{relay.url}/stories/{story.id}")
        expect(passages(page)).to_have_count(1)
        relay.drop_at = b"event: message"
        send(page, "Only once.")
        expect(page.get_by_role("alert")).to_contain_text("your text is kept")

        relay.down.clear()
        page.reload()
        expect(passages(page).last).to_have_text("The story goes on.")
        expect(composer(page)).to_have_value("Only once.")
        button(page, "Send").click()
        expect(composer(page)).to_have_value("")
    assert story.texts() == ["Shut the door.", "Only once.", "The story goes on."]


@on_both_screens
def test_enter_sends_only_from_a_keyboard_that_is_not_composing(page, stack, api, screen):
    story = api.story("Wren", persona="Tam", first_message="Shut the door.")
    page.goto(f"{stack.url}/stories/{story.id}")
    composer(page).fill("one")
    composer(page).dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    composer(page).dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    composer(page).press("Shift+Enter" if screen == "desktop" else "Enter")
    page.evaluate(r"document.execCommand('insertText', false, 't\0w\ud83co 🌊')")
    composer(page).press("Enter" if screen == "desktop" else "Control+Enter")
    expect(composer(page)).to_have_value("")
    assert story.texts()[1:] == ["one\ntwo 🌊"]
