"""What scripts/lock does. Pins that still fit pyproject.toml stay as they are."""

import sys
import tempfile
import tomllib
from pathlib import Path

from commands import ROOT, announce, plain_errors, run
from environment import ONLINE, create

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
WANTED = {
    "run": PYPROJECT["project"]["dependencies"],
    # hatchling asks for editables only when it makes an editable install.
    "build": [*PYPROJECT["build-system"]["requires"], "editables"],
    "dev": PYPROJECT["dependency-groups"]["dev"],
}
OLDEST_PYTHON = PYPROJECT["project"]["requires-python"].removeprefix(">=")
OPTIONS = ("--universal", "--generate-hashes", "--no-header", "--no-annotate", "--quiet")

# uv gets an environment of its own, so that pins which cannot be installed can still be mended.
with plain_errors(), tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    announce("Downloading uv")
    create(folder)
    run(folder / "bin/python", "-m", "pip", "install", "--quiet", "uv>=0.9", advice=ONLINE)

    # The files share one environment, so each is bound by those before it.
    constraints: list[str] = []
    for group, requirements in WANTED.items():
        source, pins = folder / f"{group}.in", f"requirements/{group}.txt"
        announce(f"Pinning {pins}")
        source.write_text("\n".join(requirements))
        options = (*OPTIONS, "--python-version", OLDEST_PYTHON, *constraints, *sys.argv[1:])
        run(folder / "bin/uv", "pip", "compile", source, "--output-file", pins, *options)
        constraints += ["--constraints", pins]
