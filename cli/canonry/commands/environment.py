"""The settings of a command: the environment, with the gaps filled from the home."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from canonry.commands.options import DEFAULT_HOST, DEFAULT_PORT
from canonry_domain.problems import Invalid, Unavailable
from canonry_runtime.places import absolute, default_cache, default_home

if TYPE_CHECKING:
    from canonry_engine.settings import Settings

DATABASE_URL = "CANONRY_DATABASE_URL"
REDIS_URL = "CANONRY_REDIS_URL"
EMBEDDING = (
    "CANONRY_EMBEDDING_MODEL",
    "CANONRY_EMBEDDING_URL",
    "CANONRY_EMBEDDING_KEY",
    "CANONRY_CACHE",
)


def home_folder(given: str | None) -> Path:
    return absolute(given) if given else default_home()


def environment(home: Path, database_url: str, redis_url: str) -> dict[str, str]:
    places = {"CANONRY_HOME": str(home), "CANONRY_CACHE": str(default_cache())}
    return {**os.environ, **places, DATABASE_URL: database_url, REDIS_URL: redis_url}


def early_settings(home: Path) -> "Settings":
    """All but the servers' URLs, so that a bad setting is refused before anything starts."""
    from canonry_engine.settings import Settings

    return Settings.from_env(environment(home, "unknown", "unknown"))


def find_settings(home: Path) -> "Settings":
    """For the servers that the environment names, or else those of the home's `canonry up`."""
    from canonry_engine.settings import Settings
    from canonry_runtime.home import current_run

    run = current_run(home)
    database_url = os.environ.get(DATABASE_URL) or (run.database_url if run else None)
    redis_url = os.environ.get(REDIS_URL) or (run.redis_url if run else None)
    if database_url and redis_url:
        return Settings.from_env(environment(home, database_url, redis_url))
    if run:
        raise Unavailable("not_running", "Canonry is still starting. Try again when it is ready.")
    if home.is_dir() and not os.access(home, os.X_OK):
        raise Invalid("home_unusable", f"The home {home} is another user's. Run this as that user.")
    unset = " and ".join(name for name in (DATABASE_URL, REDIS_URL) if not os.environ.get(name))
    raise Unavailable(
        "not_running",
        f"Canonry is not running on the home {home}. Start it with `canonry up`, "
        f"name the home that it runs on with --home, or set {unset}.",
    )


def running_settings(home: Path) -> "Settings":
    """As `find_settings`, with the embedding model of the `canonry up` that has that database."""
    from canonry_engine.settings import Settings
    from canonry_runtime.home import current_run

    found, run = find_settings(home), current_run(home)
    if not run or run.database_url != found.database_url:
        return found
    return Settings.from_env(environment(home, found.database_url, found.redis_url) | run.embedding)


@contextmanager
def database_of(home: Path, *, create: bool) -> Iterator["Settings"]:
    """Settings for work that needs only Postgres. If the home's own is at rest, it is started."""
    from canonry_engine.settings import Settings
    from canonry_runtime.embedded import embedded_servers, has_database
    from canonry_runtime.home import current_run

    settings = early_settings(home)
    if url := os.environ.get(DATABASE_URL):
        yield Settings.from_env(environment(home, url, "unused"))
    elif current_run(home):
        yield find_settings(home)
    elif create or has_database(home):
        with embedded_servers(home, settings.cache) as servers:
            yield Settings.from_env(environment(home, servers.database_url, servers.redis_url))
    else:
        raise Invalid("empty_home", f"The home {home} has no database. Name another with --home.")


def server_url(home: Path) -> str:
    """Where a browser reaches the API."""
    from canonry_runtime.home import current_run

    if url := os.environ.get("CANONRY_URL", "").strip():
        if not url.startswith(("http://", "https://")):
            raise Invalid(
                "invalid_setting",
                f"CANONRY_URL cannot be {url!r}. Begin it with http:// or https://.",
            )
        return url.rstrip("/")
    run = current_run(home)
    return (run.url if run else None) or f"http://{DEFAULT_HOST}:{DEFAULT_PORT}"
