import re

from playwright.sync_api import expect

from tests.browser.reader import act_on, button, choose, faults_of_access, memory_panel, passages
from tests.support.documents import SHOWN, document, hostile_story
from tests.support.facts import proposing
from tests.support.tellings import DUNMERE, tell

FACT = "Wren lives in Dunmere."


def test_before_canon_goes_the_player_can_fork_or_keep_the_fact(page, stack, api, story, model):
    model.on_structured = proposing(DUNMERE)
    tell(story, "I live in Dunmere.", 1)
    story.rule(story.memory(FACT), "pin")
    story.say("Rain.")
    page.goto(f"{stack.url}/stories/{story.id}")
    review, line = page.get_by_role("dialog"), page.get_by_role("article").first

    act_on(memory_panel(page).locator(".memory"), "Forget")
    expect(review.get_by_role("list", name="Settled")).to_contain_text(FACT)
    assert faults_of_access(page) == []
    button(review, "Keep it").click()

    line.hover()
    button(line, "Edit").click()
    line.get_by_role("textbox").fill("I have no home.")
    button(line, "Save").click()
    button(review, "Fork instead").click()
    expect(page.get_by_role("heading", name="A test (fork)")).to_be_visible()
    expect(passages(page)).to_have_text(["I have no home.", "Rain."])
    (fork,) = map(api.story_at, api.items("/stories", forked_from=story.id))
    assert (fork.memories(), story.memories()) == ([], [FACT])

    page.go_back()
    expect(passages(page)).to_have_text(["I live in Dunmere.", "Rain."])
    choose(line, "Delete")
    button(review, "Delete, but keep the fact").click()
    expect(passages(page)).to_have_text(["Rain."])
    assert story.memories(tier="canon", viewpoint=story["Mira"]) == [FACT]
    expect(memory_panel(page).locator(".memory-facts")).to_have_text([re.compile("Written by you")])

    act_on(memory_panel(page).locator(".memory"), "Forget")
    button(review, "Forget anyway").click()
    expect(memory_panel(page).locator(".memory")).to_have_count(0)


def test_a_turn_leads_to_its_memory_and_that_to_its_events(page, stack, story, model):
    model.on_structured = proposing(DUNMERE)
    story.turn("I live in Dunmere.")
    story.settle()
    page.goto(f"{stack.url}/stories/{story.id}")
    dialog = page.get_by_role("dialog")

    choose(page.get_by_role("article").last, "This turn, step by step")
    expect(dialog.locator(".caps")).to_contain_text(
        ["Your line", "Prompt for Mira", "Model call", "Mira · kept", "Accepted", "Memory"]
    )
    button(dialog, FACT).click()
    expect(dialog.get_by_role("region", name="Origin")).to_contain_text("I live in Dunmere")
    button(dialog, "Its events in the log").click()
    expect(dialog.locator(".event-type")).to_have_text(["memory.transitioned", "evidence.recorded"])
    dialog.get_by_label("Show", exact=True).select_option("Changes of tier")
    expect(dialog.locator(".event-type")).to_have_text(["memory.transitioned"])
    button(dialog, "Rebuild").click()
    expect(dialog).to_contain_text("All was in order.")


def test_a_report_and_a_handoff_are_shown_as_text_and_saved(page, stack, api, model):
    story = hostile_story(api, model)
    first, _ = story.items("/sessions")
    page.goto(f"{stack.url}/stories/{story.id}?dialog=sessions")
    dialog, shown = page.get_by_role("dialog"), page.locator(".document")

    button(dialog.get_by_role("listitem", name="Session 1"), "Report").click()
    expect(shown).to_contain_text(f"title{SHOWN}")
    expect(shown.locator("a, img, script, code")).to_have_count(0)
    with page.expect_download() as saving:
        button(dialog, "Save as a page").click()
    saved = saving.value.path().read_text()
    assert saved == document(story, "/report", session=first["id"], format="html")

    button(dialog, "Close").click()
    page.keyboard.press("Escape")
    choose(page.locator("main > header"), "Export", "Handoff")
    expect(shown).to_contain_text(f"line{SHOWN}")
    dialog.get_by_label("Tokens, at most").fill("5")
    expect(dialog.get_by_role("alert")).to_contain_text("at least")
    dialog.get_by_label("As known to").select_option("narrator")
    dialog.get_by_label("Tokens, at most").fill("3000")
    with page.expect_download() as saving:
        button(dialog, "Save as Markdown").click()
    saved = saving.value.path().read_text()
    assert saved == document(story, "/handoff", viewpoint="narrator", budget_tokens=3000)
