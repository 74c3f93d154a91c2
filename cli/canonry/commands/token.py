"""`canonry token`: whoever can reach the database can get in as the first admin."""

from typing import Annotated

import typer

from canonry.commands.environment import find_settings, home_folder, server_url
from canonry.commands.options import Home, Json
from canonry.commands.output import show_result

Link = Annotated[bool, typer.Option("--link", help="Print a one-time sign-in link instead.")]


def token(home: Home = None, link: Link = False, as_json: Json = False) -> None:
    """Print a new bearer token for the first admin."""
    folder = home_folder(home)
    settings = find_settings(folder)

    import asyncio

    from canonry_engine.accounts import issue_admin_token, issue_sign_in_path
    from canonry_engine.engine import open_engine

    async def issue() -> str:
        async with open_engine(settings) as engine:
            if link:
                return server_url(folder) + await issue_sign_in_path(engine)
            return await issue_admin_token(engine)

    issued = asyncio.run(issue())
    show_result(issued, {"link" if link else "token": issued}, as_json=as_json)
