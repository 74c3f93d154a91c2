"""What changes while a list first loads is shown, though the list's answer is from before."""

import re

from playwright.sync_api import expect

from tests.browser.reader import button, choose, memory_panel, passages
from tests.support.waiting import wait_until


def read_early(page, url, opening):
    """The server answers the first such request at once. Returns what hands the answer over."""
    held = []
    page.route(re.compile(url), lambda route: held.append((route, route.fetch())), times=1)
    opening()
    # Playwright hears of a request only while it is being called.
    wait_until(lambda: page.title() and held)
    ((route, response),) = held
    return lambda: route.fulfill(response=response)


def test_a_change_made_on_the_page(page, stack, api):
    api.story("Mira")
    page.goto(f"{stack.url}/stories")
    shelf, recent = page.get_by_role("main"), page.get_by_role("navigation", name="Recent stories")
    choose(shelf.get_by_role("listitem", name="A test"), "Delete")
    expect(shelf).to_contain_text("Your stories will be here.")
    expect(recent).to_contain_text("Your stories will be here.")
    arrive = read_early(page, "deleted=true", page.get_by_label("Deleted").click)

    button(page, "Undo").click()
    expect(recent).to_contain_text("A test")
    with page.expect_response(re.compile("deleted=true")):
        arrive()

    expect(page.get_by_text("is back.")).to_be_visible()
    expect(shelf).to_contain_text("A story that you delete waits here")


def test_a_change_made_elsewhere(page, stack, story):
    story.say("Rain.")
    story.settle()
    arrive = read_early(page, r"/memories\?", lambda: page.goto(f"{stack.url}/stories/{story.id}"))
    expect(passages(page)).to_have_text(["Rain."])

    story.post("/memories", text="The ford is flooded.")
    story.settle()
    story.patch("", title="The ford")
    expect(page.get_by_role("heading", name="The ford")).to_be_visible()
    arrive()

    expect(memory_panel(page)).to_contain_text("The ford is flooded.")
