"""`canonry up`: its options, and the signals that end it."""

import signal
from collections.abc import Callable
from typing import Annotated

import typer

from canonry.commands.environment import early_settings, home_folder
from canonry.commands.options import DEFAULT_HOST, DEFAULT_PORT, Home, Host, Json, Port
from canonry.commands.output import show_result
from canonry_runtime.terminal import say

IDLE_POLL_SECONDS = 0.2

NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the sign-in link.")]
LocalModel = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Run this model here and use it for every task: a name from Ollama's library, "
        "a Hugging Face repository, or a folder or GGUF file.",
    ),
]


def up(
    home: Home = None,
    host: Host = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    no_browser: NoBrowser = False,
    local_model: LocalModel = None,
    as_json: Json = False,
) -> None:
    """Start everything, and keep it running until Ctrl-C."""
    stopping = _catch_signals()

    from canonry.commands.startup import open_browser, start_all
    from canonry_runtime.local_model.sources import parse
    from canonry_runtime.ports import Address
    from canonry_runtime.supervisor import Stopped, supervise

    settings = early_settings(home_folder(home))
    source = None if local_model is None else parse(local_model)
    address = Address(host, port)
    with supervise(settings.home, address.url, stopping) as supervisor:
        address.check_free()  # Only now, since a killed run's API may have held the port.
        say(f"Starting Canonry. Its data and logs are in {settings.home}.")
        try:
            link = start_all(supervisor, settings, address, source)
            show_result(
                f"\nCanonry is ready at {address.url}\n"
                f"Sign in with this link, which works once: {link}\n"
                "Press Ctrl-C to stop.",
                {"url": address.url, "link": link},
                as_json=as_json,
            )
            if not no_browser:
                open_browser(link)
            supervisor.wait_until(lambda: False, poll_seconds=IDLE_POLL_SECONDS)
        except Stopped:
            say("\nStopping.")
    say("Stopped.")


def _catch_signals() -> Callable[[], bool]:
    caught: list[int] = []
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # `nohup` asks to outlive the terminal.
        numbers.append(signal.SIGHUP)
    for number in numbers:
        signal.signal(number, lambda received, _frame: caught.append(received))
    return lambda: bool(caught)
