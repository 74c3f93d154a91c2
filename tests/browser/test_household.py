from playwright.sync_api import expect

from tests.browser import tour
from tests.browser.reader import button, choose, faults_of_access, send, transcript
from tests.support import chats
from tests.support.api import PASSWORD
from tests.support.facts import fact, proposing
from tests.support.model_server import Fail
from tests.support.waiting import wait_until


def sign_in(page, name, password):
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Password", exact=True).fill(password)
    button(page, "Sign in").click()


def test_a_parent_adds_a_child_who_plays_an_assigned_story_and_is_offered_nothing_else(
    page, stack, story, model
):
    model.on_rating = lambda r: {"content": "", "rating": "R" if "GORE" in r.text else "G"}
    story.turn("Hello.")
    page.goto(f"{stack.url}/settings")
    page.get_by_role("link", name="Household").click()
    button(page, "Add someone").click()
    page.get_by_label("Name", exact=True).fill("Kit")
    page.get_by_label("Password", exact=True).fill(f"{PASSWORD} ")
    page.get_by_label("Child", exact=True).check()
    button(page, "Add").click()
    expect(page.get_by_role("listitem", name="Kit")).to_contain_text("Child · Checked for PG")

    tour.visit(page, f"/stories/{story.id}", "Hello.")
    page.get_by_role("textbox", name="Write as").fill("A parent's draft.")
    choose(page.locator("main > header"), "Manage", "Who plays it")
    page.get_by_role("checkbox", name="Kit").click()
    expect(page.get_by_role("checkbox", name="Kit")).to_be_checked()
    expect(page.get_by_text("It opens for them once")).to_be_hidden()
    assert faults_of_access(page) == []
    tour.visit(page, "/settings", "Signed in as")
    button(page, "Sign out").click()

    sign_in(page, "kit", PASSWORD)
    expect(page.get_by_role("alert")).to_contain_text("do not match")
    assert faults_of_access(page) == []
    refused = []
    page.on("response", lambda answer: answer.status == 403 and refused.append(answer.url))
    sign_in(page, "kit", f"{PASSWORD} ")
    page.get_by_role("link", name="Continue").click()
    expect(page.get_by_role("textbox", name="Write as")).to_have_value("")
    model.replies.extend(["Such GORE.", "A kind word."])
    send(page, "What now?")
    expect(page.get_by_role("alert")).to_contain_text("not fit for PG")
    button(page, "Retry").click()
    expect(transcript(page)).to_contain_text("A kind word.")

    page.locator("main > header .menu-button").click()
    expect(page.locator(":popover-open")).to_contain_text("Sessions")
    for adults in "Delete", "Who plays it", "Rating", "Author":
        expect(page.locator(":popover-open")).not_to_contain_text(adults)
    page.keyboard.press("Escape")
    tour.visit(page, "/characters", "Write a character")
    expect(button(page, "Choose a file")).to_be_hidden()
    tour.visit(page, "/lorebooks", "New lorebook")
    expect(page.get_by_text("Move from SillyTavern")).to_be_hidden()
    tour.visit(page, f"/stories/{story.id}?dialog=lore", "This story plays no lorebook.")
    expect(button(page, "Save")).to_be_hidden()
    tour.visit(page, "/settings", "Signed in as")
    expect(page.get_by_role("heading", level=2)).to_have_text(["Reading", "Account"])
    assert refused == []


def test_erasing_says_what_goes_and_what_backups_keep(page, stack, story, model):
    said = "I keep a heron"
    model.on_structured = proposing(fact(said, "Wren", "Wren keeps a heron.", "a heron"))
    story.say(f"*Softly.* {said}.")
    story.settle()
    page.goto(f"{stack.url}/stories/{story.id}")

    choose(page.locator("article").first, "Erase for good…")
    asking = page.get_by_role("dialog")
    expect(asking).to_contain_text(f"Softly. {said}.")
    asking.get_by_text("1 thing goes with it").click()
    expect(asking).to_contain_text("Wren keeps a heron.")
    expect(asking).to_contain_text("Earlier backups keep the text")
    button(asking, "Erase for good").click()
    expect(transcript(page)).to_contain_text("Message erased.")
    expect(page.locator("body")).not_to_contain_text("heron")

    story.delete("")
    tour.visit(page, "/stories?deleted=shown", "Restore")
    button(page, "Erase").click()
    button(asking, "Erase for good").click()
    expect(page.get_by_text("The story is erased.")).to_be_visible()
    assert story.refused("POST", "/restore")["code"] == "story_not_found"


def test_an_adult_sets_a_storys_intensity_in_their_own_words(page, stack, api, story):
    page.goto(f"{stack.url}/stories/{story.id}?dialog=rating")
    page.get_by_label("Tasteful").click()
    note = page.get_by_label("What the model is told")
    expect(note).to_contain_text("mood and suggestion")
    note.fill("Candlelight, and no more.")
    button(page, "Save the note").click()
    expect(button(page, "Save the note")).to_be_hidden()
    assert "Candlelight, and no more." in story.prompt("Mira")
    page.get_by_label("PG-13").click()
    expect(page.get_by_label("Fade to black")).to_be_checked()
    api.patch("/users/admin", rating_cap="R")
    page.goto(f"{stack.url}/settings")
    expect(page.get_by_role("region", name="Account")).to_contain_text("to R. Set a password")


def test_the_dashboard_shows_trouble_and_pauses_retries_and_backs_up(page, stack, story, model):
    model.on_structured = lambda _: Fail(401, "No.")
    story.turn("I keep a heron.")
    page.goto(f"{stack.url}/dashboard")
    reading = page.get_by_role("listitem", name="Finding memories")

    expect(page.get_by_role("img", name="Turns: Replied 1")).to_be_visible()
    expect(reading).to_contain_text("Ran into: wrong key.")
    button(reading, "Pause").click()
    expect(reading).to_contain_text("Paused.")
    model.on_structured = proposing()
    button(reading, "Retry").click()
    button(reading, "Resume").click()
    story.settle()
    button(page, "Back up now").click()
    expect(page.get_by_role("region", name="Backups")).to_contain_text("By hand, today")
    expect(reading).to_contain_text("Nothing owed.")
    expect(page.locator("main")).not_to_contain_text("heron")


def test_an_assigned_demo_is_on_its_players_first_page(stranger, stack, api):
    demo, tam = api.post("/demo/story"), api.user("Tam")
    api.put(f"/stories/{demo['id']}/players/{tam.id}")
    stranger.goto(stack.url)
    sign_in(stranger, "Tam", PASSWORD)
    expect(stranger.get_by_role("heading", name=demo["title"])).to_be_visible()


def test_only_an_admin_is_sent_to_connect_a_model(stranger, stack, api):
    tam = api.user("Tam")
    story = chats.import_chat(tam, chats.said("Mira", "Hello."))
    stranger.request.post(f"{stack.url}/api/v1/sign-in", data={"token": tam.token})
    stranger.goto(f"{stack.url}/stories/{story.id}")
    backlog = stranger.get_by_role("region", name="Catching up")
    expect(backlog).to_contain_text("until a model reads it")
    expect(backlog.get_by_role("link")).to_have_count(0)


def test_an_owner_who_is_shut_out_erases_the_message_unseen(stranger, stack, api, model):
    api.connect(model)
    model.on_rating = lambda r: {"content": "", "rating": "R" if "GORE" in r.text else "G"}
    tam = api.user("Tam")
    tam.story("Mira").say("Such GORE.")
    api.patch(f"/users/{tam.id}", rating_cap="PG", cap_enforced=True)
    wait_until(lambda: "over_rating" in str(tam.get("/status")))
    stranger.request.post(f"{stack.url}/api/v1/sign-in", data={"token": tam.token})
    stranger.goto(f"{stack.url}/stories")
    button(stranger, "Erase the message").click()
    expect(stranger.get_by_role("dialog")).to_contain_text("cannot be undone")
    assert faults_of_access(stranger) == []
    button(stranger, "Erase for good").click()
    expect(button(stranger, "Erase the message")).to_be_hidden()
    wait_until(lambda: tam.items("/stories"))
