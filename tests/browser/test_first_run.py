from playwright.sync_api import expect

from tests.browser.reader import (
    button,
    choose,
    faults_of_access,
    memory_panel,
    on_both_screens,
    passages,
    send,
)
from tests.support.cards import card_json, card_png, plain_png
from tests.support.facts import fact, narrations, proposing

DROP_FILE = """(text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "card.json"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def pick(page, name, content):
    with page.expect_file_chooser() as chooser:
        button(page, "Choose a file").click()
    chooser.value.set_files({"name": name, "mimeType": "image/png", "buffer": content})


@on_both_screens
def test_a_newcomer_gets_from_the_link_to_a_memory_with_its_quote(stranger, stack, model):
    page = stranger
    page.goto(stack.sign_in_link())

    page.get_by_label("Your name in the story").fill("Tam")
    page.get_by_label("LM Studio").check()
    expect(page.get_by_label("Address")).to_have_value("http://127.0.0.1:1234/v1")
    model.api_key = "right"
    page.get_by_label("Address").fill(f"{model.url}/v1")
    button(page, "Test connection").click()
    expect(page.get_by_role("alert")).to_contain_text("key")
    assert faults_of_access(page) == []
    page.get_by_label("API key").fill("right")
    button(page, "Test connection").click()
    expect(page.get_by_label("Model", exact=True)).to_have_value("test-model")
    button(page, "Use this model").click()
    expect(button(page, "Use another server")).to_be_visible()

    pick(page, "holiday.png", plain_png())
    expect(page.get_by_role("alert")).to_contain_text("holiday.png was not added")
    pick(page, "wren.png", card_png())
    button(page, "Begin with Wren").click()
    expect(passages(page)).to_have_text(["Shut the door, Tam. I am Wren."])

    speech = ['"Then keep off the rocks."', '"And the "Mind the weed,"', '"Go."']
    model.replies.append('*She nods.* {} {} she says. Hush." She waits. {}'.format(*speech))
    model.on_structured = proposing(
        fact("I am afraid of deep water", "Tam", "Tam fears deep water.", "deep water", "fears")
    )
    send(page, "🌊 *I shiver.* I am afraid of deep water, you know.")
    expect(passages(page).last.locator("em")).to_have_text("She nods.")
    expect(passages(page).last.locator(".speech")).to_have_text(speech)

    page.get_by_role("button", name="Heuristic memory: Tam fears deep water.").click()
    expect(page.locator("mark")).to_have_text("I am afraid of deep water")
    expect(page.locator("mark")).to_be_in_viewport()
    memory = memory_panel(page).locator("li[aria-current]")
    expect(memory.locator("q")).to_have_text("I am afraid of deep water")
    expect(memory.locator(".chip")).to_have_text(["Wren"])

    page.goto(stack.url)
    page.get_by_role("link", name="Continue").click()
    expect(passages(page)).to_have_count(3)
    choose(page.get_by_role("article").last, "What the model saw")
    expect(page.get_by_role("dialog")).to_contain_text("keeps the lighthouse at Saltmarsh")
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_used_link_says_so_and_a_token_signs_in_instead(stranger, stack, api, model):
    page = stranger
    api.connect(model)
    link = stack.sign_in_link()
    page.goto(link)
    page.context.clear_cookies()
    page.goto(link)
    expect(page.get_by_text("That link has been used")).to_be_visible()

    page.get_by_label("Or paste a token").fill("not a token")
    button(page, "Use the token").click()
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_label("Or paste a token").fill(stack.token)
    button(page, "Use the token").click()

    button(page, "Write a character").click()
    page.get_by_label("Name", exact=True).fill("Odile")
    page.get_by_label("How the story opens").fill("Mind the step, {{user}}.")
    button(page, "Add character").click()
    button(page, "Begin with Odile").click()
    expect(page.get_by_label("Your name in the story")).to_be_focused()
    page.keyboard.type("Tam\n")
    expect(passages(page)).to_have_text(["Mind the step, Tam."])
    first_story = page.url

    page.evaluate(DROP_FILE, card_json().decode())
    expect(page.get_by_role("heading", name="Wren")).to_be_visible()
    page.get_by_role("link", name="New story").click()
    button(page, "Odile").click()
    button(page, "New session").click()
    expect(page.get_by_role("heading", name="Session 2")).to_be_visible()
    assert page.url == first_story
    page.go_back()
    expect(page.get_by_role("link", name="Continue")).to_be_visible()
    button(page, "Fresh story").click()
    expect(page.get_by_role("heading", name="Odile (2)")).to_be_visible()
    expect(passages(page)).to_have_text(["Mind the step, Tam."])
    assert (page.url != first_story, len(api.items("/personas"))) == (True, 1)


def test_model_settings_reach_the_model(page, stack, api, model):
    model.models = ["test-model", "larger-model"]
    api.connect(model)
    story = api.story("Wren", persona="Tam")
    page.goto(f"{stack.url}/settings")
    form = page.get_by_role("form", name="Narration")
    form.get_by_role("combobox", name="Model", exact=True).select_option("larger-model")
    form.get_by_text("Samplers").click()
    form.get_by_label("Temperature").fill("0")
    form.get_by_label("Reply size").fill("9000")
    button(form, "Save").click()
    expect(form.get_by_role("alert")).to_contain_text("must be less than")
    form.get_by_label("Reply size").fill("200")
    button(form, "Save").click()
    expect(form.get_by_text("Saved")).to_be_visible()

    story.turn("Hello.")
    sent = narrations(model)[0].body
    assert (sent["model"], sent["temperature"], sent["max_tokens"]) == ("larger-model", 0, 200)
