"""Redraws the README's pictures: `python -m tests.browser.screenshot`, with the app built.

Given a folder, it draws every screen there instead, in light and dark at both sizes: first on the
demo, and then empty, with long names and with failures.
"""

import sys
from itertools import product
from pathlib import Path

from tests.browser import tour
from tests.browser.chromium import SCREENS, chromium
from tests.support.api import Api
from tests.support.facts import fact, proposing
from tests.support.model_server import Error, Fail, ModelServer, Reply
from tests.support.servers import real_servers
from tests.support.stack import running_stack

DOCS = Path(__file__).parents[2] / "docs"
TO_THE_MIDDLE = "it => it.scrollIntoView({ block: 'center' })"
LONG_NAME = "Her Serene Highness Anastasia Wolfeschlegelsteinhausenbergerdorff of the Nine Vales"


def opened(browser, stack, screen, **options):
    page = browser.new_page(**SCREENS[screen], reduced_motion="reduce", **options)
    page.goto(stack.sign_in_link())
    return page


def draw(page, path):
    page.evaluate("document.fonts.ready.then(() => {})")
    page.wait_for_load_state("networkidle")
    page.screenshot(path=path)


def for_the_readme(browser, stack, api, model):
    api.connect(model)
    story = api.story_at(api.post("/demo/story"))
    story.settle()
    screens = tour.screens(story)
    page = opened(browser, stack, "desktop", device_scale_factor=1.5)
    tour.visit(page, *screens["memory"])
    page.locator(".memory[aria-current]").evaluate(TO_THE_MIDDLE)
    draw(page, DOCS / "story.png")
    page = opened(browser, stack, "phone", device_scale_factor=2, color_scheme="dark")
    tour.visit(page, *screens["see-as"])
    page.get_by_text("2 messages Brother Quill").evaluate(TO_THE_MIDDLE)
    draw(page, DOCS / "phone.png")


def empty_screens():
    return {
        "empty-stories": ("/stories", "Your stories will be here."),
        "empty-characters": ("/characters", "Comes with Canonry"),
        "empty-personas": ("/personas", "New persona"),
        "empty-lorebooks": ("/lorebooks", "A lorebook holds"),
        "empty-settings": ("/settings", "Memory is up to date"),
        "no-story": ("/stories/none", "could not be opened"),
    }


def awkward_screens(api, model):
    api.connect(model)
    blank = api.story("Mira")
    story = api.story(LONG_NAME, "ليلى", "山田 花子", persona=f"{LONG_NAME} II")
    story.patch("", title=f"The Chronicle of {LONG_NAME}")
    model.on_structured = proposing(fact("I fear owls", "I", "She fears owls.", "owls", "fears"))
    model.replies += [
        "*تبتسم.* «مرحبا بك في القافلة، يا غريب.»",
        "「雨が止むまで、ここで待ちましょう。」",
    ]
    story.turn("*I bow.* “I fear owls.”", "ليلى")
    reply = story.turn("A word in private.", "山田 花子", audience=[story["山田 花子"]])["reply"]
    story.post("/rolls", dice="2d6+3", purpose="to pick the lock")
    story.settle()
    model.on_structured = lambda _: Fail(500, "Out of memory.")
    model.replies.append(Reply("She turns, and ", Error("The GPU fell over.")))
    story.say("Briefly, please.", aside=True)
    story.refused("POST", "/turns", {"text": "Go on."})
    story.settle()
    here = f"/stories/{story.id}"
    entry = {"name": LONG_NAME, "keys": [LONG_NAME, "ليلى"], "content": LONG_NAME, "enabled": False}
    book = api.post("/lorebooks", name=f"The Sayings of {LONG_NAME}", entries=[entry] * 60)
    return {
        "long-lorebook": (f"/lorebooks/{book['id']}", "60 entries"),
        "no-lorebook": ("/lorebooks/none", "no lorebook of yours"),
        "blank": (f"/stories/{blank.id}?sheet=memory", "Nothing has been learned yet."),
        "blank-branches": (f"/stories/{blank.id}?dialog=branches", "One straight road"),
        "long-home": ("/", "Last played"),
        "long-story": (here, "The GPU fell over."),
        "long-memory": (f"{here}?sheet=memory", "Out of memory."),
        "long-cast": (f"{here}?dialog=cast", "Add to the cast"),
        "inspector": (f"{here}?prompt={reply['id']}", "Proposed for memory"),
        "calls": (f"{here}?dialog=calls", "Newest first."),
        "long-stories": ("/stories", "messages ·"),
        "long-character": (f"/characters/{story[LONG_NAME]}", "Fresh story"),
        "long-settings": ("/settings", "Out of memory."),
    }


def every_screen(browser, stack, api, model, folder):
    pages = {screen: opened(browser, stack, screen) for screen in SCREENS}

    def draw_all(screens):
        for screen, page in pages.items():
            page.reload()
            for (name, where), scheme in product(screens.items(), ("light", "dark")):
                page.emulate_media(color_scheme=scheme)
                if scheme == "light":
                    tour.visit(page, *where)
                draw(page, folder / f"{name}-{screen}-{scheme}.png")

    draw_all(empty_screens())
    demo = api.story_at(api.post("/demo/story"))
    draw_all(tour.screens(demo) | tour.lore_screens(api, demo))
    draw_all(tour.scenario_screens(api))
    draw_all(awkward_screens(api, model))


if __name__ == "__main__":
    with (
        real_servers() as servers,
        running_stack(servers) as stack,
        ModelServer() as model,
        Api.open(stack.url, stack.token) as api,
        chromium() as browser,
    ):
        if sys.argv[1:]:
            every_screen(browser, stack, api, model, Path(sys.argv[1]))
        else:
            for_the_readme(browser, stack, api, model)
