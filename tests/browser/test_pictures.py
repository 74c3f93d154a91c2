import pytest
from playwright.sync_api import expect

from tests.browser.reader import button, choose, faults_of_access, overflows_sideways
from tests.support.model_server import Hold
from tests.support.picture_server import Raw


@pytest.mark.parametrize("screen", ["phone"])
def test_a_service_is_connected_and_draws_a_message_and_a_portrait(page, stack, api, story, easel):
    story.say("Mira lifts the lamp.")
    story.say("The night goes on.")
    page.goto(f"{stack.url}/stories/{story.id}")
    choose(page.get_by_role("article").first, "Picture this")
    page.get_by_role("link", name="Connect one").click()
    settings = page.get_by_role("region", name="Pictures")
    button(settings, "Add a picture service").click()
    key = settings.get_by_role("textbox", name="API key")
    key.fill("meant for OpenRouter")
    settings.get_by_label("Kind of service").select_option("venice")
    expect(key).to_have_value("")
    settings.get_by_label("Address").fill(f"{easel.url}/api/v1")
    button(settings, "Add the service").click()
    expect(settings.get_by_label("Picture model")).to_contain_text("$0.01")
    button(settings, "Draw with this model").click()
    expect(settings.get_by_text("In use")).to_be_visible()

    page.goto(f"{stack.url}/stories/{story.id}")
    (first, second), dialog = (
        map(page.get_by_role("article").nth, (0, 1)),
        page.get_by_role("dialog"),
    )
    easel.script.extend([Raw(400, {"error": "Flagged: <b>lamp</b>"}), hold := Hold()])
    choose(first, "Picture this")
    expect(dialog.get_by_label("What to draw")).to_contain_text("Mira lifts the lamp")
    dialog.get_by_label("What to draw").fill("A <i>lamp</i>.")
    button(dialog, "Draw it").click()
    expect(first.get_by_role("alert")).to_contain_text("Flagged: <b>lamp</b>")
    button(first, "Retry").click()
    expect(first.get_by_text("Drawing…")).to_be_visible()
    place = second.bounding_box()
    hold.release()
    picture = first.get_by_role("img", name="A <i>lamp</i>.")
    expect(picture).to_have_js_property("naturalWidth", 96)
    assert (second.bounding_box(), overflows_sideways(page)) == (place, False)

    picture.click()
    button(dialog, "Remove").click()
    expect(picture).to_have_count(0)
    button(dialog, "Undo").click()
    expect(picture).to_have_count(1)
    page.goto(f"{stack.url}/stories/{story.id}?dialog=pictures")
    expect(dialog).to_contain_text("about $0.01")
    dialog.get_by_label("Make pictures as the story goes").check()
    button(dialog, "Save").click()
    expect(dialog).to_contain_text("Saved.")
    assert (story.get("/settings")["picture_every"], faults_of_access(page)) == (5, [])
    button(dialog, "Go to its message").click()
    expect(first).to_have_attribute("aria-current", "true")

    page.goto(f"{stack.url}/characters/{story['Mira']}/edit")
    button(page, "Generate a portrait").click()
    button(dialog, "Draw it").click()
    expect(dialog.get_by_role("img")).to_have_js_property("naturalWidth", 96)
    assert not api.get(f"/characters/{story['Mira']}")["has_portrait"]
    button(dialog, "Use this portrait").click()
    expect(button(page, "Use initials")).to_be_visible()
