"""One role to a process, for those who run the servers themselves."""

from typing import TYPE_CHECKING

from canonry.commands.environment import find_settings, home_folder
from canonry.commands.options import DEFAULT_HOST, DEFAULT_PORT, Home, Host, Json, Port
from canonry.commands.output import show_result

if TYPE_CHECKING:
    from canonry_engine.settings import Settings


def api(home: Home = None, host: Host = DEFAULT_HOST, port: Port = DEFAULT_PORT) -> None:
    """Serve the API and the app, and nothing else."""
    from canonry_runtime.ports import Address

    settings = _settings(home)
    Address(host, port).check_free()

    from canonry_api.server import serve

    serve(settings, host, port)


def worker(home: Home = None) -> None:
    """Do background jobs, and nothing else."""
    settings = _settings(home)

    from canonry_workers.server import serve

    serve(settings)


def migrate(home: Home = None, as_json: Json = False) -> None:
    """Bring the database up to date."""
    import asyncio

    from canonry_engine import health

    applied = asyncio.run(health.migrate(find_settings(home_folder(home))))
    text = f"Applied {', '.join(applied)}." if applied else "The database is up to date."
    show_result(text, {"applied": applied}, as_json=as_json)


def _settings(home: str | None) -> "Settings":
    from canonry_engine.logs import configure_logs

    settings = find_settings(home_folder(home))
    configure_logs(settings)
    return settings
