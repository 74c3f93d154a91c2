"""`canonry mcp`: the server's MCP tools over stdio, and telling an agent about them."""

import os
import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from canonry.commands.environment import home_folder
from canonry.commands.mcp_agents import Agent
from canonry.commands.options import Home, Json
from canonry.commands.output import show_result
from canonry_domain.problems import Invalid
from canonry_runtime.terminal import say

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def mcp(context: typer.Context, home: Home = None) -> None:
    """Let an agent use the running server, by MCP over stdio.

    It acts as the first admin, unless CANONRY_TOKEN has another account's token.
    """
    context.obj = home
    if context.invoked_subcommand:
        return
    _refuse_an_empty_token()

    from canonry.commands.mcp_bridge import bridge

    if sys.stdin.isatty():
        say("This is for an agent to start. `canonry mcp setup --help` says how. Ctrl-D ends it.")
    wire = sys.stdout.buffer
    # A stray line on stdout would break the protocol.
    with redirect_stdout(sys.stderr):
        reached = bridge(home_folder(home), sys.stdin.buffer, wire)
    raise typer.Exit(0 if reached else 1)


@app.command()
def setup(
    context: typer.Context,
    agent: Annotated[Agent, typer.Argument(metavar="AGENT", help="`claude` is Claude Code.")],
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Register `canonry mcp` with an agent, and leave it a note on how to use it.

    The agent acts as the first admin, unless CANONRY_TOKEN has another account's token, as from
    `canonry token --user NAME`. That and CANONRY_URL, if they are set, are saved with it.
    """
    _refuse_an_empty_token()

    from canonry.commands.mcp_setup import set_up

    done = set_up(agent, home_folder(home or context.obj))
    lines = [f"{'Wrote' if changed else 'Unchanged:'} {file}" for file, changed in done.files]
    restart = " Restart it to load the tools." if any(dict(done.files).values()) else ""
    lines.append(f"{done.agent} will use Canonry at {done.server}.{restart}")
    lines.append(
        "It acts as the account whose token is saved in its entry."
        if done.has_token
        else "It acts as the first admin. For another account, run:\n"
        f"  CANONRY_TOKEN=$(canonry token --user NAME) canonry mcp setup {agent}"
    )
    files = [{"path": str(file), "changed": changed} for file, changed in done.files]
    result = {
        "agent": agent,
        "server": done.server,
        "acts_as": "token" if done.has_token else "first_admin",
        "files": files,
        "warnings": done.warnings,
    }
    show_result("\n".join([*lines, *done.warnings]), result, as_json=as_json)


def _refuse_an_empty_token() -> None:
    """It is what a failed `$(canonry token --user …)` leaves, and must not mean the admin."""
    if "CANONRY_TOKEN" in os.environ and not os.environ["CANONRY_TOKEN"].strip():
        raise Invalid(
            "invalid_setting",
            "CANONRY_TOKEN is set, and empty. Set it to what `canonry token --user NAME` prints, "
            "or unset it to act as the first admin.",
        )
