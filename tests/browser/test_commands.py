import re

from playwright.sync_api import expect

from tests.browser.reader import button, composer, faults_of_access, memory_panel, passages
from tests.support.facts import fact, narrations, proposing


def enter(page, line):
    composer(page).fill(line)
    page.keyboard.press("Enter")


def test_commands_are_completed_and_a_mistaken_one_sends_nothing(page, stack, api, model):
    api.connect(model)
    story = api.story("Ana Reed", "Ana Vale", "Dara", persona="Tam")
    story.join("Dara Vale", present=False)
    model.replies.append("Dara is a spy.")
    page.goto(f"{stack.url}/stories/{story.id}")
    for line, cause in {
        "/wisper Dara I am a spy.": "There is no command /wisper",
        "/whisper Ana I am a spy.": "Begin with the whole name",
        "/whisper Dara+Bob I am a spy.": "Begin with the whole name",
        "/whisper Dara Vale I am a spy.": "Dara Vale is not here",
        "/whisper: Dara I am a spy.": "one command, at its very start",
        "*I lean in.*\n/whisper Dara I am a spy.": "one command, at its very start",
        "/ooc /whisper Dara I am a spy.": "one command, at its very start",
        "/roll 20": "That is not a roll",
    }.items():
        enter(page, line)
        expect(page.get_by_role("alert")).to_contain_text(cause)
        expect(composer(page)).to_have_value(line)
    assert story.texts() == []

    composer(page).fill("/")
    expect(page.get_by_role("option")).to_have_count(6)
    assert faults_of_access(page) == []
    page.keyboard.type("w\nana")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Tab")
    expect(composer(page)).to_have_value("/whisper Ana Vale ")
    page.keyboard.type(", warn her")
    expect(page.get_by_text("only to: Ana Vale")).to_be_visible()
    button(page, "Draft").click()
    expect(composer(page)).to_have_value("/whisper Ana Vale , Dara is a spy.")
    button(page, "Prompt").click()
    expect(page.get_by_role("dialog")).to_contain_text("If Ana Vale answered your draft")
    expect(page.get_by_label("The request")).to_contain_text("Tam: Dara is a spy.")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    composer(page).press("Enter")
    expect(button(page, "Regenerate")).to_be_enabled()
    assert story.items("/messages", viewpoint=story["Dara"]) == []

    enter(page, "/roll 2d6 + 3 to climb")
    expect(page.get_by_label("A roll")).to_contain_text(
        re.compile(r"Tam rolls 2d6\+3 to climb: \d")
    )
    expect(composer(page)).to_have_value("")
    enter(page, "/OOC Shorter, please.")
    expect(passages(page)).to_have_count(4)
    expect(button(page, "Send")).to_be_visible()
    assert "Tam: (OOC: Shorter, please.)" in narrations(model)[-1].text
    enter(page, "/help")
    expect(page.get_by_role("dialog")).to_contain_text("Out of character")


def test_a_story_is_begun_played_and_mended_by_keyboard_alone(page, stack, api, model):
    model.models = ["a-nomic-embed", "chatty"]
    model.on_structured = proposing(fact("I fear owls", "Tam", "Tam fears owls.", "owls"))
    keys = page.keyboard

    def reach(target, key="Tab"):
        expect(target).to_be_attached()
        for _ in range(60):
            if target.evaluate("it => it === document.activeElement"):
                return
            keys.press(key)
        raise AssertionError(f"{key} does not reach {target}")

    def use(target, key="Tab"):
        reach(target, key)
        keys.press("Enter")

    def find(words):
        keys.press("Control+k")
        expect(page.get_by_role("combobox", name="Find")).to_be_focused()
        keys.type(f"{words}\n")

    page.goto(stack.url)
    expect(page.get_by_label("Your name in the story")).to_be_focused()
    keys.type("Tam")
    reach(page.get_by_label("Address"))
    keys.type(f"{model.url}\n")
    expect(page.get_by_text("lists 2 models")).to_be_visible()
    expect(button(page, "Use another server")).to_be_visible()
    use(page.get_by_role("button", name="Odile Marsh"))
    expect(composer(page)).to_be_focused()
    keys.type("I fear owls.\n")
    expect(page.get_by_role("button", name="memory: Tam fears owls.")).to_be_visible()
    assert narrations(model)[0].body["model"] == "chatty"

    reply = page.get_by_role("article").last
    use(button(reply, "More for this message"), "Shift+Tab")
    use(button(reply, "Edit"))
    keys.type(" Hoot.")
    keys.press("Control+Enter")
    expect(passages(page).last).to_have_text("The story goes on. Hoot.")
    expect(reply).to_be_focused()

    use(button(memory_panel(page), "Pin"))
    expect(memory_panel(page)).to_contain_text("Pinned by you")
    use(button(memory_panel(page), "Undo"))
    expect(memory_panel(page)).to_contain_text("1 of 3")
    find("sessions")
    use(button(page, "Rename"))
    keys.press("Control+a")
    keys.type("Owls\n")
    expect(page.get_by_role("listitem", name="Session 1")).to_contain_text("Owls")
    find("hoot")
    use(page.get_by_role("region", name="Search results").get_by_role("button", name="Hoot"))
    expect(page.locator("article[aria-current]")).to_contain_text("Hoot.")
    find("settings")
    expect(page.get_by_role("heading", name="Settings")).to_be_visible()
    find("odile")
    expect(passages(page)).to_have_count(3)
