"""`canonry import`: files and folders, through the running server."""

from pathlib import Path
from typing import Annotated

import typer

from canonry.commands.environment import home_folder
from canonry.commands.options import Home, Json
from canonry.commands.output import show_json

Paths = Annotated[list[Path], typer.Argument(metavar="PATH", readable=False)]
Preview = Annotated[bool, typer.Option("--preview", help="Say what would happen. Import nothing.")]
Wait = Annotated[bool, typer.Option("--wait", help="Follow the work that a chat is owed.")]
Yes = Annotated[bool, typer.Option("--yes", help="Approve sending a chat to a remote model.")]


def import_files(
    paths: Paths,
    preview: Preview = False,
    wait: Wait = False,
    yes: Yes = False,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Import files, or SillyTavern's whole data folder.

    A file may be a card, a lorebook, a chat, a scenario or an archive.
    """
    from canonry.commands.batch import Batch
    from canonry.commands.server import connect

    with connect(home_folder(home)) as client:
        batch = Batch(client, preview=preview, quiet=as_json)
        batch.take(*paths)
        # Every file is readable before any backlog is waited for.
        if not preview:
            batch.attend(wait=wait, approved=yes)
    if as_json:
        show_json({"items": batch.results})
    raise typer.Exit(int(batch.has_failed))
