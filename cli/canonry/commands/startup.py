"""The order in which `canonry up` starts things. They stop in the reverse order."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Mapping

from canonry.commands import errands
from canonry.commands.environment import DATABASE_URL, EMBEDDING, REDIS_URL, environment
from canonry_domain.problems import Problem
from canonry_engine.settings import Settings
from canonry_models.embedding_files import is_downloaded
from canonry_runtime.children import Program
from canonry_runtime.embedded import start_servers
from canonry_runtime.local_model import ollama
from canonry_runtime.local_model.sources import Source
from canonry_runtime.ports import Address
from canonry_runtime.supervisor import Supervisor
from canonry_runtime.terminal import say

EMBEDDING_PATIENCE_SECONDS = 30.0


def start_all(
    supervisor: Supervisor, settings: Settings, address: Address, source: Source | None
) -> str:
    """Returns the sign-in link, once the API is ready."""
    outside = os.environ.get(DATABASE_URL), os.environ.get(REDIS_URL)
    servers = start_servers(supervisor, settings.cache, *outside)
    env = environment(settings.home, servers.database_url, servers.redis_url)
    settings = Settings.from_env(env)
    supervisor.run.embedding = {name: env.get(name, "") for name in EMBEDDING}
    supervisor.run.save(supervisor.home)
    sign_in_path = supervisor.finish(supervisor.begin(errands.prepare_database, settings))
    _fetch_embedding_model(supervisor, settings)
    # Before the API, so that a client that waits for /readyz finds the routes in place.
    _start_local_model(supervisor, settings, source)
    supervisor.start(*_roles(supervisor, env, address))
    return address.url + sign_in_path


def open_browser(link: str) -> None:
    # With no screen, Python would pick a text browser.
    if sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
        quiet = subprocess.DEVNULL
        opener = subprocess.Popen(
            [sys.executable, "-P", "-m", "webbrowser", "-t", link],
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
            start_new_session=True,  # Ctrl-C must not close the player's browser.
        )
        threading.Thread(target=opener.wait, daemon=True).start()


def _roles(supervisor: Supervisor, env: Mapping[str, str], address: Address) -> list[Program]:
    def api_ready() -> bool:
        # Another home that started at the same moment could be the one that answers.
        ours = supervisor.run.children["api"].process.listens_on(address.port)
        return ours and address.answers("/readyz")

    canonry = [sys.executable, "-P", "-u", "-m", "canonry"]
    api = [*canonry, "api", f"--host={address.host}", f"--port={address.port}"]
    return [
        Program(name="api", command=api, env=env, ready=api_ready),
        Program(name="worker", command=[*canonry, "worker"], env=env, ready_words="worker.ready"),
    ]


def _fetch_embedding_model(supervisor: Supervisor, settings: Settings) -> None:
    model, folder = settings.embedding_model, settings.cache / "models"
    if settings.embedding_url or is_downloaded(model, folder):
        return
    say(f"Downloading the embedding model {model} from Hugging Face. This happens once.")
    errand = supervisor.begin(errands.fetch_embeddings, model, folder, EMBEDDING_PATIENCE_SECONDS)
    deadline = time.monotonic() + EMBEDDING_PATIENCE_SECONDS
    supervisor.wait_until(lambda: errand.done() or time.monotonic() > deadline)
    if not errand.done():
        say("\nThe download goes on in the background. Until it is done, recall uses keywords.")


def _start_local_model(supervisor: Supervisor, settings: Settings, asked: Source | None) -> None:
    """A model that was asked for takes every route. One from an earlier start leaves them alone."""
    if not (source := asked or ollama.remembered(settings.home)):
        return
    try:
        url = ollama.start(supervisor, settings.cache).url
        supervisor.finish(
            supervisor.begin(errands.connect_local_model, settings, source, url, route=bool(asked))
        )
    except Problem as problem:
        if asked:
            raise
        say(f"{problem.detail}\nGoing on without the local model.")
    else:
        ollama.remember(settings.home, source)
        say(f"The local model {source.place} is ready.")
