"""Tool servers in the app, against a real MCP server."""

import re
import shlex

import pytest
from playwright.sync_api import expect

from tests.browser.reader import button, choose, composer, faults_of_access, passages, send
from tests.browser.tour import visit
from tests.support.facts import narrations
from tests.support.model_server import Hold, Reply
from tests.support.tool_server import COMMAND, ToolServer, allow, call


@pytest.fixture
def almanac():
    with ToolServer() as server:
        yield server


def test_an_admin_adds_changes_and_removes_tool_servers(page, stack, api):
    page.goto(f"{stack.url}/settings")
    servers = page.get_by_role("region", name="Tool servers")
    with ToolServer(api_key="sesame") as almanac:
        button(servers, "Add a tool server").click()
        servers.get_by_label("Name", exact=True).fill("almanac")
        servers.get_by_label("Address", exact=True).fill(almanac.url)
        button(servers, "Add the server").click()
        expect(servers.get_by_role("alert")).to_contain_text("key")
        servers.get_by_role("textbox", name="API key").fill("sesame")
        button(servers, "Add the server").click()
        servers.get_by_text("Offers 4 tools, 1 resource, and 1 prompt").click()
        expect(servers.get_by_text("Opens or shuts the sluice.")).to_be_visible()

        button(servers, "Edit almanac").click()
        servers.get_by_label("Share it").check()
        servers.get_by_label("Time-out").fill("5")
        button(servers, "Save").click()
        expect(servers).to_contain_text("Shared · key saved")
        servers.get_by_text("Offers 4 tools").click()
        button(servers, "Refresh").click()
        expect(servers.get_by_role("status")).to_have_text("This is what it offers now.")

    button(servers, "Add a tool server").click()
    servers.get_by_label("Name", exact=True).fill("local")
    servers.get_by_label("By command").check()
    servers.get_by_label("Command", exact=True).fill("almanac 'two words")
    button(servers, "Add the server").click()
    expect(servers.get_by_role("alert")).to_contain_text("quote that is not closed")
    servers.get_by_label("Command", exact=True).fill(f"{shlex.join(COMMAND)} 'two words' $HOME")
    servers.get_by_role("textbox", name="Variables").fill("ALMANAC_KEY=a=b\nhush")
    button(servers, "Add the server").click()
    expect(servers.get_by_role("alert")).to_contain_text("Line 2 of the variables")
    servers.get_by_role("textbox", name="Variables").fill("ALMANAC_KEY=a=b\n")
    button(servers, "Add the server").click()
    expect(servers).to_contain_text("For admins · variables saved")
    by_address, by_command = api.items("/tool-servers")
    assert by_address["timeout_seconds"] == 5
    assert by_command["command"] == [*COMMAND, "two words", "$HOME"]

    button(servers, "Edit local").click()
    page.once("dialog", lambda question: question.accept())
    button(servers, "Remove").click()
    expect(servers.get_by_role("listitem", name="local")).to_be_hidden()
    assert api.items("/tool-servers") == [by_address]


def test_an_owner_allows_tools_by_character_and_recalls_a_resource(page, stack, api, almanac):
    story = api.story("Mira", "Dara")
    page.goto(f"{stack.url}/stories/{story.id}")
    choose(page.locator("main > header"), "Story settings", "Tools")
    tools = page.get_by_role("dialog", name="Tools")
    button(tools, "Add a tool server").click()
    page.keyboard.type("almanac")
    tools.get_by_label("Address", exact=True).fill(almanac.url)
    page.keyboard.press("Enter")

    tools.get_by_role("group", name="tide").get_by_label("Off").press("ArrowRight")
    tools.get_by_role("group", name="sluice").get_by_label("Allowed").click()
    tools.get_by_role("radio", name="Dara").click()
    expect(tools.get_by_role("group", name="tide").get_by_label("Off")).to_be_checked()
    tools.get_by_role("group", name="ponder").get_by_label("Allowed").click()
    expect(tools.get_by_role("radio", name="Dara · 1")).to_be_checked()
    tools.get_by_role("checkbox", name="River notes").click()
    expect(tools.get_by_role("status")).to_contain_text("can be recalled")
    allowed = {(a["character_id"], a["tool"], a["ask"]) for a in story.get("/tools")["allowed"]}
    assert allowed == {
        (story["Mira"], "tide", True),
        (story["Mira"], "sluice", False),
        (story["Dara"], "ponder", False),
    }
    assert faults_of_access(page) == []

    almanac.pages["river"] = "The herons have left."
    button(tools, "Fresh copy").click()
    expect(tools.get_by_role("status")).to_contain_text("copied afresh")
    tools.get_by_role("link", name="Its lorebook").click()
    expect(page.get_by_text("The herons have left.")).to_be_visible()


@pytest.mark.parametrize("screen", ["phone"])
def test_a_call_waits_for_consent_over_a_reload_and_is_inspected(page, stack, api, story, model):
    with ToolServer() as almanac:
        almanac.pages["Sele"] = "<b>High</b> at **noon**."
        allow(story, "Mira", almanac.connect(api), "tide", "sluice", ask=True)
        hold = Hold()
        model.replies += [
            Reply("Let me look.", hold, call("almanac.sluice", open=True)),
            call("almanac.tide", port="Sele"),
            "At noon.",
        ]
        page.goto(f"{stack.url}/stories/{story.id}")
        send(page, "When do we sail?")
        expect(passages(page).last).to_have_text("Let me look.")
        composer(page).fill("And th")
        hold.release()
        waiting = page.get_by_role("form", name="A call waits for you")
        expect(waiting).to_contain_text("Mira asks to call almanac.sluice")
        expect(page.get_by_role("article").last).to_contain_text("Waiting for your answer")
        page.keyboard.type("en?")
        expect(composer(page)).to_have_value("And then?")
        button(waiting, "Don’t allow").click()
        expect(waiting).to_contain_text("almanac.tide")

        page.reload()
        expect(waiting.get_by_role("definition")).to_have_text("Sele")
        assert faults_of_access(page) == []
        assert almanac.calls == []
        button(waiting, "Allow").click()
        expect(button(page, "Regenerate")).to_be_enabled()
        expect(passages(page).last).to_have_text("Let me look. At noon.")
        expect(waiting).to_be_hidden()
        assert almanac.calls == [("tide", "Sele")]

        send(page, "/almanac.weather winter")
        expect(passages(page)).to_have_count(4)
        expect(button(page, "Send")).to_be_visible()
        assert "Describe the winter weather here." in narrations(model)[-1].text

    visit(page, f"?prompt={story.items('/messages')[1]['id']}", "Tool calls")
    expect(page.get_by_role("region", name="Tool calls").get_by_role("listitem")).to_have_text(
        [
            re.compile(r"almanac.sluice.*Not allowed by you.*open.*true"),
            re.compile(r"almanac.tide.*Answered.*Outside text.*<b>High</b> at \*\*noon\*\*\."),
        ]
    )
