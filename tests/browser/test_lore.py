import json

from playwright.sync_api import expect

from tests.browser import tour
from tests.browser.reader import button, choose, composer, faults_of_access, passages, send


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def pick(page, label, name):
    page.get_by_role("combobox", name=label).fill(name)
    expect(page.get_by_role("listbox").get_by_role("option", name=name)).to_be_visible()
    page.keyboard.press("Enter")


def test_an_entry_is_written_and_tested_and_no_typing_is_lost(page, stack, api):
    story = api.story("Mira", "Dara")
    page.goto(f"{stack.url}/lorebooks/none")
    page.get_by_role("link", name="Back to your lorebooks").click()
    button(page, "New lorebook").click()
    page.keyboard.type("Coast\n")
    button(page, "New entry").click()
    keys = ["/bel{1,2}s?/i", "salt, sea", "灯台", "{{pick:a,b}}", "/(/"]
    page.get_by_label("Keys", exact=True).fill(
        '/bel{1,2}s?/i, "salt, sea"，灯台, {{pick:a,b}}, /(/'
    )
    page.get_by_label("What the model is told").fill("The <b>bell</b> is cracked.")
    page.get_by_text("Who knows it").click()
    pick(page, "People", "Mira")
    page.keyboard.press("Escape")
    button(page, "Finish the new entry").click()
    page.reload()
    # The keys are read again from the line as it is shown after a reload.
    page.get_by_label("Keys", exact=True).press_sequentially(" ")
    page.get_by_label("Name", exact=True).fill("The bell")
    button(page, "Save").click()
    entries = page.get_by_role("list", name="Entries")
    expect(entries).to_contain_text("The <b>bell</b> is cracked.")
    (book,) = api.items("/lorebooks")
    (entry,) = api.get(f"/lorebooks/{book['id']}")["entries"]
    assert (entry["keys"], entry["known_by"]["people"]) == (keys, [story["Mira"]])

    button(page, "Test a line").click()
    page.get_by_label("A line of a story").fill("Two BELLS ring.")
    expect(region(page, "Lore that fires")).to_contain_text("The bell")
    page.get_by_label("Heard by").select_option(label="Dara")
    expect(region(page, "Lore that does not fire")).to_contain_text("does not know it")
    button(page, "The bell").click()
    expect(page.get_by_role("dialog")).to_contain_text("/(/ is taken as plain text")
    page.get_by_text("Who knows it").click()
    button(page, "Remove Mira").click()
    page.get_by_label("What the model is told").fill("It is mended.")
    api.patch(f"/lorebooks/{book['id']}/entries/{entry['id']}", content="From another tab.")
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("From another tab.")
    button(page, "Replace it").click()
    expect(region(page, "Lore that fires")).to_contain_text("The bell")

    button(page, "The bell").click()
    button(page, "Delete").click()
    expect(region(page, "Lore that fires")).to_contain_text("No lore fires")
    button(page, "Undo").click()
    expect(region(page, "Lore that fires")).to_contain_text("The bell")
    (back,) = api.get(f"/lorebooks/{book['id']}")["entries"]
    assert (back["id"], back["content"]) == (entry["id"], "It is mended.")
    with page.expect_download() as saving:
        choose(page.locator("main"), "Export for SillyTavern")
    (exported,) = json.loads(saving.value.path().read_text())["entries"].values()
    assert exported["key"] == keys

    button(page, "Settings").click()
    page.get_by_label("Find entries by meaning too").uncheck()
    api.post(f"/lorebooks/{book['id']}/entries", content="It is no clash.")
    button(page, "Save").click()
    expect(entries).to_contain_text("It is no clash.")
    button(page, "Settings").click()
    page.get_by_label("Description").fill("Mine.")
    api.patch(f"/lorebooks/{book['id']}", description="Theirs.")
    button(page, "Save").click()
    expect(page.locator(".form-foot")).to_contain_text("Theirs.")
    assert api.get(f"/lorebooks/{book['id']}")["description"] == "Theirs."
    button(page, "Replace it").click()
    expect(entries).to_be_visible()
    choose(page.locator("main"), "Delete")
    button(page, "Restore").click()
    expect(page.get_by_text("“Coast” is back.")).to_be_visible()
    assert [(b["by_meaning"], b["description"]) for b in api.items("/lorebooks")] == [
        (False, "Mine.")
    ]


def test_attached_books_reach_the_prompt_and_the_inspector_says_why(page, stack, api, model):
    api.connect(model)
    tower = [
        {"name": "Bell", "keys": ["bell"], "content": "The bell is cracked.", "order": 2},
        {"name": "Rope", "keys": ["bell"], "content": "The rope is long. " * 30, "order": 1},
        {"name": "Crypt", "keys": ["crypt"], "content": "Nobody goes down."},
    ]
    api.post("/lorebooks", name="Tower", token_budget=40, by_meaning=False, entries=tower)
    for name in "Habits", "Debts", "Weather":
        api.post("/lorebooks", name=name, entries=[{"constant": True, "content": f"Of {name}."}])
    mira = api.post("/characters", name="Mira", first_message="Hello.")["id"]
    wren = api.post("/personas", name="Wren")["id"]

    page.goto(f"{stack.url}/personas?persona={wren}")
    pick(page, "Lorebooks", "Debts")
    button(page, "Save").click()
    expect(button(page, "New persona")).to_be_visible()
    tour.visit(page, f"/characters/{mira}/edit", "Another opening")
    page.locator("summary", has_text="Lorebooks").click()
    pick(page, "Other lorebooks", "Habits")
    button(page, "Save").click()
    page.get_by_label("Play as").select_option(label="Wren")
    page.get_by_text("Title, company and more").click()
    pick(page, "Lorebooks", "Weather")
    button(page, "Begin the story").click()
    expect(passages(page)).to_have_text(["Hello."])
    choose(page.locator("main > header"), "Story settings", "Lore")
    expect(page.get_by_role("link", name="Habits")).to_contain_text("Attached to Mira")
    pick(page, "This story’s own lorebooks", "Tower")
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_be_hidden()

    composer(page).fill("I ring the bell.")
    button(page, "Prompt").click()
    expect(region(page, "Lore that fires")).to_contain_text("4 lore entries fire")
    unfired = region(page, "Lore that does not fire").get_by_role("listitem")
    expect(unfired).to_contain_text(["Rope in TowerNo room", "Crypt in TowerNone of its keys"])
    assert faults_of_access(page) == []
    page.keyboard.press("Escape")

    model.replies.append("It clanks.")
    send(page, "I ring the bell.")
    expect(passages(page).last).to_have_text("It clanks.")
    choose(page.get_by_role("article").last, "What the model saw")
    for words in "Of Habits.", "Of Debts.", "Of Weather.", "The bell is cracked.":
        expect(page.get_by_role("list", name="The request")).to_contain_text(words)
    region(page, "Left out").get_by_text("Lore").click()
    expect(region(page, "Left out")).to_contain_text("No room")
    page.get_by_role("link", name="Rope").click()
    expect(page.get_by_label("What the model is told")).to_have_value(tower[1]["content"])
