"""What scripts/test does. Every check runs, so that one run shows all that is wrong."""

import os
import shlex
import subprocess
import sys

import browser
from commands import ROOT, TOOLS, Failed, announce, plain_errors
from environment import BIN, set_up

CHECKS = (
    "ruff check",
    "ruff format --check",
    "mypy",
    "mypy hatch_build.py scripts benchmarks",
    "lint-imports",
    "python hatch_build.py run check",
    "python -m canonry_api.schema | python hatch_build.py run check-types",
    shlex.join(["pytest", *sys.argv[1:]]),
)


def passes(check: str) -> bool:
    announce(check)
    return subprocess.run(check, shell=True, cwd=ROOT).returncode == 0


with plain_errors():
    set_up("build", "run", "dev")
    browser.provide()
    os.environ["PATH"] = f"{BIN}:{TOOLS / 'node/bin'}:{os.environ['PATH']}"
    if failed := [check for check in CHECKS if not passes(check)]:
        raise Failed("\n  ".join(["These checks failed:", *failed]))
