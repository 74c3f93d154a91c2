"""`canonry rebuild`: fold stories again from their logs, while play goes on."""

import typer

from canonry.commands.environment import home_folder
from canonry.commands.options import All, Home, Json, SomeStory
from canonry.commands.output import show_json
from canonry_domain.text import counted


def rebuild(
    story: SomeStory = None, every: All = False, home: Home = None, as_json: Json = False
) -> None:
    """Check a story against its log, and repair what differs."""
    from canonry.client import CanonryError, Unreachable
    from canonry.commands.columns import line
    from canonry.commands.progress import a_bar
    from canonry.commands.server import connect
    from canonry.commands.stories import chosen_stories

    results = []
    with connect(home_folder(home)) as client:
        stories = chosen_stories(client, story, every=every)
        for number, each in enumerate(stories, 1):
            results.append(result := {"story_id": each["id"], "title": each["title"]})
            label = f"Rebuilding {number:,} of {len(stories):,}"
            try:
                with a_bar(label) as bar:
                    path = "/stories/{}/rebuild"
                    result |= client.request("POST", path, each["id"], json={}, on_progress=bar)
            except Unreachable:
                raise
            except CanonryError as error:
                result["error"], said = {"code": error.code, "detail": error.detail}, error.detail
            else:
                sound = result["digest_before"] == result["digest_after"]
                said = (
                    f"{counted(result['events'], 'event')}, {'in order' if sound else 'repaired'}."
                )
            if not as_json:
                line(f"{each['title']}: {said}")
    if as_json:
        show_json({"items": results})
    elif not results:
        line("There are no stories yet.")
    raise typer.Exit(int(any("error" in result for result in results)))
