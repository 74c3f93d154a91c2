"""Redraws the README's picture: `python -m tests.browser.screenshot`, with the app built.

The app, API, workers and gate are real. The replies and the proposed facts are scripted.
"""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.chromium import SCREENS, chromium
from tests.support.api import Api, Story
from tests.support.facts import fact, proposing
from tests.support.model_server import ModelServer
from tests.support.servers import real_servers
from tests.support.stack import running_stack

PICTURE = Path(__file__).parents[2] / "docs" / "story.png"

OPENING = (
    "*The last ferry is already tied up when you reach the landing. A woman sits on an upturned "
    "crate, mending a lamp wick.* “No crossings after dark. Unless you have a better reason than "
    "the last one did.”"
)
FIRST_SESSION = [
    (
        "“My sister Ansa keeps bees on the far shore. She has not written since the thaw.” "
        "*I stay well back from the edge.* “And I am afraid of deep water, so I ask in earnest.”",
        "*Odile looks at your boots, then at the river.* “Nineteen years, and this ferry has "
        "never lost a passenger. Sit in the middle.”",
    ),
]
SECOND_SESSION = [
    (
        "*I grip the bench with both hands as the current takes us.* “I have always hated deep "
        "water. I may have mentioned it.”",
        "“Once or twice.” *She leans on the pole and does not smile, quite.* “Watch the lamp, "
        "not the river. I was born in the drowned village under us, and I know every roof.”",
    ),
    (
        "“And if the hives are empty when we land?”",
        "“Then we ask who carried off the honey.” *A bell sounds somewhere below the keel, slow "
        "and clear. Odile lifts the pole out of the water.* “Hush, now. Let it count.”",
    ),
]
FACTS = [
    fact("My sister Ansa keeps bees", "Ansa", "Ansa, Ilya’s sister, keeps bees.", "keeps bees"),
    fact("I am afraid of deep water", "Ilya", "Ilya is afraid of deep water.", "deep water"),
    fact("I have always hated deep water", "Ilya", "Ilya is afraid of deep water.", "deep water"),
    fact(
        "I was born in the drowned village under us",
        "Odile",
        "Odile was born in the drowned village.",
        "the drowned village",
    ),
]


def begin(api, title, name, opening=None):
    cast = [api.post("/characters", name=name, first_message=opening)["id"]]
    story = api.post("/stories", title=title, character_ids=cast, persona={"name": "Ilya"})
    return Story(api.http, story)


def play(api, model):
    api.connect(model)
    begin(api, "The Abbey Accounts", "Brother Quill")
    begin(api, "Nine Days of Fog", "Captain Teague")
    story = begin(api, "The Night Ferry", "Odile Marsh", OPENING)
    model.on_structured = proposing(*FACTS)
    story.post("/memories", text="Nobody crosses the river while the sunken bell rings.")
    for session in (FIRST_SESSION, SECOND_SESSION):
        if session is SECOND_SESSION:
            story.post("/sessions")
        for line, reply in session:
            model.replies.append(reply)
            story.turn(line)
            story.settle()
    return story


def draw(stack, model):
    with Api.open(stack.url, stack.token) as api, chromium() as browser:
        story = play(api, model)
        page = browser.new_page(
            **SCREENS["desktop"], device_scale_factor=1.5, reduced_motion="reduce"
        )
        page.goto(stack.sign_in_link())
        page.goto(f"{stack.url}/stories/{story.id}")
        page.get_by_role("button", name="memory: Odile was born").click()
        expect(page.locator("mark")).to_be_visible()
        page.mouse.move(0, 0)
        page.evaluate("document.activeElement.blur()")
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    with real_servers() as servers, running_stack(servers) as stack, ModelServer() as model:
        draw(stack, model)
