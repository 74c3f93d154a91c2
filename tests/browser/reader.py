"""What a player does on the story page."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import SCREENS

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"

on_both_screens = pytest.mark.parametrize("screen", SCREENS)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def choose(within, *path):
    """From the one menu of a story, a message or the like: an item, or a group and its item."""
    *groups, item = path
    opener, menu = within.locator(".menu-button"), within.locator(":popover-open")
    opener.focus()
    opener.click()
    for group in groups:
        menu.locator("summary", has_text=group).click()
    button(menu, item).click()


def composer(page):
    return page.get_by_role("textbox", name="Write as")


def passages(page):
    return page.locator("article .prose")


def transcript(page):
    return page.get_by_role("region", name="Story", exact=True)


def send(page, text):
    composer(page).fill(text)
    button(page, "Send").click()


def memory_panel(page):
    """The panel, opened first where it is a sheet."""
    expect(composer(page)).to_be_attached()
    panel = page.get_by_label("Memory", exact=True)
    if not panel.is_visible():
        page.locator("main > header").get_by_role("button", name="Memory").click()
    return panel


def act_on(memory, action):
    memory.locator(".memory-text").first.click()
    button(memory, action).first.click()


def faults_of_access(page):
    """All that axe rates as serious or worse, any sideways scroll, and any cropped heading."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    found = page.evaluate("""axe
        .run(document.querySelector("dialog[open]") ?? document, { resultTypes: ["violations"] })
        .then((results) => results.violations)""")
    return [
        *(
            f"{fault['id']}: {node['html'][:200]} {node['failureSummary']}"
            for fault in found
            for node in fault["nodes"]
            if node["impact"] in ("serious", "critical")
        ),
        *(["it scrolls sideways"] if overflows_sideways(page) else []),
        *page.evaluate("""[...document.querySelectorAll(":is(h1, h2).one-line")]
            .filter((heading) => heading.scrollHeight > heading.clientHeight)
            .map((heading) => `cropped: ${heading.textContent}`)"""),
    ]


def overflows_sideways(page):
    return page.evaluate("""[document.documentElement, ...document.querySelectorAll(".scroll")]
        .some((box) => box.scrollWidth > box.clientWidth)""")
