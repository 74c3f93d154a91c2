"""`canonry token` and `canonry password`: whoever can reach the database can get in."""

import sys
from typing import Annotated

import typer

from canonry.commands.environment import find_settings, home_folder, server_url
from canonry.commands.options import Home, Json
from canonry.commands.output import show_result
from canonry_domain.text import clean

Link = Annotated[bool, typer.Option("--link", help="Print a one-time sign-in link instead.")]
WHOSE = "The account's name. By default, the first admin."


def token(
    home: Home = None,
    user: Annotated[str | None, typer.Option(metavar="NAME", help=WHOSE)] = None,
    link: Link = False,
    as_json: Json = False,
) -> None:
    """Print a new bearer token."""
    folder, name = home_folder(home), user and clean(user)
    settings = find_settings(folder)

    import asyncio

    from canonry_engine.accounts.tokens import issue_at_the_console, issue_sign_in_path
    from canonry_engine.engine import open_engine

    async def issue() -> str:
        async with open_engine(settings) as engine:
            if link:
                return server_url(folder) + await issue_sign_in_path(engine, name)
            return await issue_at_the_console(engine, "bearer", name)

    issued = asyncio.run(issue())
    show_result(issued, {"link" if link else "token": issued}, as_json=as_json)


def password(
    user: Annotated[str | None, typer.Argument(metavar="NAME", help=WHOSE)] = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Set an account's password, and sign its browsers out.

    The password is asked for, or read from stdin.
    """
    settings = find_settings(home_folder(home))
    if sys.stdin.isatty():
        new = typer.prompt("New password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        new = sys.stdin.readline().rstrip("\r\n")

    import asyncio

    from canonry_domain.accounts import User
    from canonry_engine.accounts.users import reset_password
    from canonry_engine.engine import open_engine

    async def reset() -> User:
        async with open_engine(settings) as engine:
            return await reset_password(engine, user and clean(user), clean(new))

    whose = asyncio.run(reset())
    text = f"{whose.name} has a new password, and is signed out of every browser."
    show_result(text, {"id": whose.id, "name": whose.name}, as_json=as_json)
