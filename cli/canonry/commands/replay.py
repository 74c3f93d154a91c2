"""`canonry replay`: try policies on history, and apply one."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from canonry.commands import thresholds
from canonry.commands.environment import home_folder
from canonry.commands.options import All, Home, Json, SomeStory
from canonry.commands.output import show, show_document, show_json, show_result
from canonry_domain.problems import Invalid

if TYPE_CHECKING:
    from canonry.client import Client

Apply = Annotated[bool, typer.Option("--apply", help="Apply it, or what the sweep recommends.")]
Default = Annotated[bool, typer.Option("--default", help="Make it the policy for new stories.")]
Revert = Annotated[
    bool, typer.Option("--revert", help="Take back the last change of STORY, --all or --default.")
]
Html = Annotated[
    Path | None, typer.Option(metavar="FILE", readable=False, help="Also write a page with charts.")
]
Limit = Annotated[int, typer.Option(min=0, metavar="N", help="Rows of each list in the table.")]


@thresholds.as_options
def replay(
    story: SomeStory = None,
    every: All = False,
    apply: Apply = False,
    default: Default = False,
    revert: Revert = False,
    html: Html = None,
    limit: Limit = 10,
    home: Home = None,
    as_json: Json = False,
    **typed: str | None,
) -> None:
    """Show what another policy would have done to canon and skills.

    VALUES is one number or, for a sweep, a list (1,2,5) or a range (1..5, or 0..1:0.25).
    """
    from canonry.commands import replay_tables, retuning
    from canonry.commands.server import connect
    from canonry.commands.stories import chosen_stories

    policy, grid = thresholds.policy_and_grid(typed)
    if revert and (policy or grid or apply or html):
        raise Invalid("invalid_options", "--revert takes no thresholds, --apply or --html.")
    if (apply or (revert and not default)) and story is None and not every:
        raise Invalid("invalid_options", "Name a story to change, or give --all.")

    with connect(home_folder(home)) as client:
        chosen = chosen_stories(client, story, every=every)
        if revert:
            reverted = retuning.revert(client, chosen if story or every else [], default=default)
            show_result(retuning.in_words(reverted, "Reverted"), reverted, as_json=as_json)
            return
        story_id = None if story is None else chosen[0]["id"]
        swept, replayed, changes = _try(client, story_id, policy, grid)
        if not as_json:
            replay_tables.show(swept, replayed, changes, limit)
        if html:
            from canonry_formats.replays.page import replay_html

            show_document(replay_html(swept, replayed), html, as_json=False)
        applied = {}
        if apply or default:
            if swept and not swept["advice"]["changes"]:
                raise Invalid(
                    "nothing_recommended", f"Nothing is applied. {swept['advice']['text']}"
                )
            applied = retuning.apply(
                client,
                replayed["stories"],
                changes,
                to_stories=apply,
                default=default,
                whole=story_id is not None,
            )
    if as_json:
        result = {**swept, "replay": replayed} if swept else replayed
        show_json(result | applied)
    elif applied:
        show(f"\n{retuning.in_words(applied, 'Applied')}")


def _try(
    client: "Client", story_id: str | None, policy: dict[str, float], grid: dict[str, list[float]]
) -> tuple[Any, Any, dict[str, float]]:
    """Any sweep; a replay of what it recommends, or else of `policy`; and the changes replayed."""
    from canonry.commands.progress import a_bar

    swept = None
    if grid:
        path = ["/stories/{}/sweep", story_id] if story_id else ["/sweep"]
        with a_bar("Sweeping") as bar:
            body = {"policy": policy, "grid": grid}
            swept = client.request("POST", *path, json=body, on_progress=bar)
    changes = (swept and swept["advice"]["changes"]) or policy
    with a_bar("Replaying") as bar:
        return swept, client.replay(story_id, changes, on_progress=bar).raw, changes
