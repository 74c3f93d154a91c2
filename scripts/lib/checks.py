"""What scripts/test does. Every check runs, so that one run shows all that is wrong."""

import os
import shlex
import subprocess
import sys
from subprocess import PIPE, STDOUT

import browser
from commands import ROOT, TOOLS, Failed, announce, meanwhile, plain_errors
from environment import BIN, set_up

NODE = TOOLS / "node/bin/node"  # Where hatch_build.py puts one, on a machine that has none.
STATIC_CHECKS = (
    "ruff check",
    "ruff format --check",
    "mypy",
    "lint-imports",
    "python hatch_build.py run check",
    "python -m canonry_api.schema | python hatch_build.py run check-types",
)
# Each pytest process starts servers of its own, and a file's tests share their fixtures.
# They spend a third of their time waiting, so there are two for each core.
PROCESSES = min((os.cpu_count() or 1) * 2, 4)
CHOSEN = shlex.join(["-m", "not installs and not long", *sys.argv[1:]])
TESTS = f"pytest -n={PROCESSES} --dist=loadfile --no-loadscope-reorder {CHOSEN}"
# On a first run, each of those processes would compile every module for itself.
COMPILE = f"pytest --collect-only {CHOSEN} >/dev/null 2>&1"


def passes(check: str) -> bool:
    """Its output comes whole when it ends, since another is running."""
    ran = subprocess.run(check, shell=True, cwd=ROOT, stdout=PIPE, stderr=STDOUT, text=True)
    announce(f"{check}\n{ran.stdout.rstrip()}")
    return ran.returncode == 0


def failures() -> list[str]:
    """The static checks run beside the tests, mostly in the time that those spend waiting."""
    announce(TESTS)
    with subprocess.Popen(f"{COMPILE}; {TESTS}", shell=True, cwd=ROOT) as tests:
        os.nice(10)
        failed = [check for check in STATIC_CHECKS if not passes(check)]
    return [*failed, TESTS] if tests.returncode else failed


with plain_errors():
    # Most of what is installed is never imported, and the rest is compiled when it is.
    os.environ["PIP_COMPILE"] = "0"
    with meanwhile(browser.unpack_if_missing):
        set_up("run", "dev")
    os.environ["PATH"] = f"{BIN}:{NODE.parent}:{os.environ['PATH']}"
    # The tests start Canonry dozens of times, and each start would compile it again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Each start would also wake NumPy's threads, which spin for a tenth of a second.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if NODE.exists():
        # The Node.js inside Playwright needs libatomic, which a bare system lacks.
        os.environ.setdefault("PLAYWRIGHT_NODEJS_PATH", str(NODE))
    browser.provide()
    if failed := failures():
        raise Failed("\n  ".join(["These checks failed:", *failed]))
