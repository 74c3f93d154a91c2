from playwright.sync_api import expect

from tests.browser import tour
from tests.browser.reader import button, choose, faults_of_access, on_both_screens, transcript

TIMES_THAT_TOUCH = """labels => labels.filter((each) => each.nextSibling?.tagName === "text"
    && each.getBoundingClientRect().right > each.nextSibling.getBoundingClientRect().left
).map((each) => each.textContent)"""


@on_both_screens
def test_with_no_model_the_demo_fills_every_screen_and_axe_finds_nothing(page, stack, api):
    page.goto(stack.url)
    button(page, "Read the demo").click()
    expect(page.get_by_text("A scripted demo.")).to_be_visible()
    (story,) = map(api.story_at, api.items("/stories"))

    faults = {}
    for name, screen in (tour.screens(story) | tour.lore_screens(api, story)).items():
        tour.visit(page, *screen)
        faults[name] = faults_of_access(page)
        faults[name] += page.locator(".chart > svg > text").evaluate_all(TIMES_THAT_TOUCH)
    assert {name: found for name, found in faults.items() if found} == {}

    tour.visit(page, f"/stories/{story.id}", "Crew go free")
    button(page, "More for this story").press("Enter")
    expect(page.locator(":popover-open > :is(button, details)")).to_have_count(9)
    for key in *["Tab"] * 6, "Enter":
        page.keyboard.press(key)
    expect(button(page, "Models for this story")).to_be_in_viewport()
    assert faults_of_access(page) == []
    for key in "Shift+Tab", "Enter", "Tab":
        page.keyboard.press(key)
    expect(button(page, "Models for this story")).to_be_hidden()
    expect(button(page, "Sessions")).to_be_focused()
    page.keyboard.press("Enter")
    page.get_by_role("button", name="The empty hives").click()
    expect(page.get_by_text("Every hive stands open")).to_be_in_viewport()
    choose(page.locator("main > header"), "Browse", "Branches")
    button(page, "Take this branch").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("Now · 7 messages")
    expect(transcript(page)).to_contain_text("A goat")
    button(page, "Undo").click()
    expect(transcript(page)).to_contain_text("Half fare for regulars")
