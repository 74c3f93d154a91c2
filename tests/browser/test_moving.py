"""Files in, and out again."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.reader import button, choose, faults_of_access
from tests.support.cards import card_png, charx, plain_png
from tests.support.chats import chat_file, said
from tests.support.folders import user_folder, zipped
from tests.support.lorebooks import world_info


def give(page, opener, files):
    with page.expect_file_chooser() as chooser:
        opener()
    chooser.value.set_files(
        [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    )


def saved(page, within, *path):
    with page.expect_download() as saving:
        choose(within, *path)
    return saving.value.path().read_bytes()


def test_a_batch_answers_for_each_file_and_its_chats_find_their_speakers(page, stack, api):
    archive = api.story("Dara").send("GET", "/export?format=archive").content
    page.goto(f"{stack.url}/characters")
    files = {
        "Ferry.jsonl": chat_file(said("Mira", "Fares, please."), said("Wren", "Here.")),
        "holiday.png": plain_png(),
        "dara.zip": archive,
        "mira.png": card_png(name="Mira"),
        "Coast.json": world_info({"key": ["coast"], "content": "It is flat."}),
    }
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    give(page, button(page, "Choose a file").click, files)

    results = page.get_by_role("region", name="Imported files")
    expect(results.get_by_role("heading")).to_have_text("4 of 5 files imported")
    assert sum("/api/v1/imports" in each for each in asked) == len(files)
    expect(results.get_by_role("alert")).to_contain_text("holiday.png was not added")
    expect(results.get_by_role("link")).to_contain_text(["A test", "Mira", "Coast", "Ferry"])
    assert faults_of_access(page) == []
    (mira,) = (each for each in api.items("/characters") if each["name"] == "Mira")
    (story,) = api.items("/stories", character_id=mira["id"])

    results.get_by_role("link", name=story["title"]).click()
    chat = saved(page, page.locator("main > header"), "Export", "Export for SillyTavern")
    assert json.loads(chat.splitlines()[-1])["mes"] == "Here."


@pytest.mark.parametrize("screen", ["phone"])
def test_a_zipped_data_folder_is_previewed_and_imported_only_when_asked(page, stack, api):
    folder = {"data.zip": zipped(user_folder() | {"characters/Torn.png": b"torn"}, "default-user/")}
    page.goto(f"{stack.url}/characters")
    give(page, button(page, "Choose a file").click, folder)
    expect(page.get_by_role("alert")).to_contain_text("characters/Torn.png cannot be imported")
    characters = page.get_by_role("group").filter(has_text="characters/Mira.png")
    expect(characters).to_contain_text("3 new")
    assert api.items("/characters") == []

    page.get_by_role("button", name="Import").click()
    expect(characters).to_contain_text("3 added")
    characters.locator("> summary").click()
    expect(characters.get_by_role("link", name="Zoë")).to_be_visible()
    assert faults_of_access(page) == []
    assert len(api.items("/characters")) == 3

    button(page, "Choose another zip").click()
    give(page, button(page, "Choose the zip").click, folder)
    expect(page.get_by_text("holds nothing new")).to_be_visible()


def test_a_card_shows_only_its_own_assets_and_is_replaced_and_exported(page, stack, api):
    assets = [
        {"type": "emotion", "name": "joy", "ext": "png", "uri": "embeded://joy.png"},
        {"type": "background", "name": "far", "ext": "png", "uri": "https://far.invalid/a.png"},
    ]
    card = charx({"joy.png": plain_png()}, assets=assets, character_version="1")
    page.goto(f"{stack.url}/characters")
    give(page, button(page, "Choose a file").click, {"wren.charx": card})
    page.get_by_text("Pictures and files").click()
    expect(page.locator(".assets img")).to_have_js_property("naturalWidth", 48)
    expect(page.get_by_text("Not in the file")).to_be_visible()

    heading = page.locator(".portrait-heading")
    book = {"entries": [{"keys": ["tide"], "content": "It turns."}]}
    newer = {"wren.png": card_png(character_version="2", character_book=book)}
    give(page, lambda: choose(heading, "Replace with a newer card"), newer)
    expect(heading).to_contain_text("version 2")
    button(page, "Undo").click()
    expect(heading).to_contain_text("version 1")
    exported = json.loads(saved(page, heading, "Export as JSON"))["data"]
    assert (exported["character_version"], len(exported["assets"])) == ("1", 2)
    (wren,) = api.items("/characters")
    assert (wren["lorebook_id"], wren["has_portrait"], api.items("/lorebooks")) == (None, False, [])

    give(page, lambda: choose(heading, "Replace with a newer card"), newer)
    expect(heading).to_contain_text("version 2")
    (own,) = api.items("/lorebooks")
    bookless = {"wren.png": card_png(character_version="3")}
    give(page, lambda: choose(heading, "Replace with a newer card"), bookless)
    expect(heading).to_contain_text("version 3")
    button(page, "Undo").click()
    expect(page.get_by_text("The card is as it was.")).to_be_visible()
    assert [each["id"] for each in api.items("/lorebooks")] == [own["id"]]
    assert api.items("/characters")[0]["lorebook_id"] == own["id"]
