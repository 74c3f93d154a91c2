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
    choose(page.get_by_role("list", name="Your stories").get_by_role("listitem"), "Delete")
    expect(page.get_by_text("Your stories will be here.")).to_be_visible()
    arrive = read_early(page, "deleted=true", page.get_by_label("Deleted").click)

    with page.expect_response("**/restore"):
        button(page, "Undo").click()
    expect(page.get_by_role("link", name="A test")).to_be_visible()
    with page.expect_response(re.compile("deleted=true")):
        arrive()

    expect(page.get_by_text("is back.")).to_be_visible()
    expect(page.get_by_text("A story that you delete waits here")).to_be_visible()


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
