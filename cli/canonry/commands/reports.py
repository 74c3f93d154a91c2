"""`canonry report` and `canonry handoff`: documents about a story, from the running server."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from canonry.commands.environment import home_folder
from canonry.commands.options import Home, Json, Output, Story
from canonry.commands.output import show_document
from canonry_domain.problems import Invalid
from canonry_domain.text import clean


class Format(StrEnum):
    md = "md"
    html = "html"


Session = Annotated[str | None, typer.Option(metavar="N", help="A session's number, or `last`.")]
AsFormat = Annotated[
    Format | None, typer.Option(help="By default md, or html if --output ends in .html.")
]
Viewpoint = Annotated[
    str | None, typer.Option(metavar="NAME", help="Whose knowledge. By default the player's.")
]
AsOf = Annotated[str | None, typer.Option(metavar="ID", help="The message to stop at.")]
Budget = Annotated[int | None, typer.Option(metavar="TOKENS", help="The most that it may take.")]


def report(
    story: Story,
    session: Session = None,
    format: AsFormat = None,
    output: Output = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Report on a story, or on one of its sessions."""
    from canonry.commands.server import connect
    from canonry.commands.stories import find_session, find_story

    if as_json and format:
        raise Invalid("invalid_options", "Give --json or --format, not both.")
    with connect(home_folder(home)) as client:
        found = find_story(client, story)
        document = client.report(
            found["id"],
            "json" if as_json else (format or _format_of(output)).value,
            session=None if session is None else find_session(client, found, session)["id"],
        )
    show_document(document, output, as_json=as_json)


def handoff(
    story: Story,
    session: Session = None,
    viewpoint: Viewpoint = None,
    as_of: AsOf = None,
    budget: Budget = None,
    output: Output = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Brief another model or a game master to take over a story."""
    from canonry.commands.server import connect
    from canonry.commands.stories import find_person, find_session, find_story

    with connect(home_folder(home)) as client:
        found = find_story(client, story)
        document = client.handoff(
            found["id"],
            "json" if as_json else "md",
            session=None if session is None else find_session(client, found, session)["id"],
            viewpoint=None if viewpoint is None else find_person(found, viewpoint)["id"],
            as_of=as_of and clean(as_of),
            budget_tokens=budget,
        )
    show_document(document, output, as_json=as_json)


def _format_of(output: Path | None) -> Format:
    return Format.html if output and output.suffix.lower() in (".html", ".htm") else Format.md
