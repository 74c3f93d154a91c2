"""The managed Ollama server, and the home's note of the model that it was started for."""

import os
import signal
from pathlib import Path

import msgspec

from canonry_runtime.children import Program
from canonry_runtime.local_model.sources import Source
from canonry_runtime.ports import Address
from canonry_runtime.processes import end, working_in
from canonry_runtime.supervisor import Supervisor

PROGRAMS = "ollama"
SPECS = ("ollama 0.24.* cpu*",)
CHOICE_FILE = "local-model.json"
# What a download from Ollama's library may need to get out.
NETWORK_SETTINGS = {"HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR"}


def start(supervisor: Supervisor, cache: Path) -> Address:
    prefix = supervisor.provision(PROGRAMS, SPECS, cache)
    folder = supervisor.home / "ollama"
    folder.mkdir(mode=0o700, exist_ok=True)
    address = Address.free()
    env = {name: value for name, value in os.environ.items() if name.upper() in NETWORK_SETTINGS}
    env |= {
        "HOME": str(folder),
        "OLLAMA_HOST": address.netloc,
        "OLLAMA_MODELS": str(store(cache)),
        "OLLAMA_NO_CLOUD": "1",
        # Another home may be halfway through an import into the same store.
        "OLLAMA_NOPRUNE": "1",
    }
    supervisor.start(
        Program(
            name="ollama",
            command=[prefix / "bin/ollama", "serve"],
            env=env,
            cwd=folder,
            ready=lambda: address.answers("/api/version"),
            # The runner that holds the model outlives a killed server.
            tidy=lambda: end(working_in(folder, "ollama"), signal.SIGKILL),
        )
    )
    return address


def store(cache: Path) -> Path:
    return cache / "ollama"


def remember(home: Path, source: Source) -> None:
    (home / CHOICE_FILE).write_bytes(msgspec.json.encode(source))


def remembered(home: Path) -> Source | None:
    try:
        return msgspec.json.decode((home / CHOICE_FILE).read_bytes(), type=Source)
    except (OSError, msgspec.DecodeError):
        return None
