"""Keeps .venv in step with the checkout, using only the standard library.

Each step leaves a stamp of its inputs once it has finished, and is skipped while that matches.
"""

import fcntl
import hashlib
import importlib.util
import os
import shutil
import tempfile
import venv
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path

import debian
from commands import ROOT, Failed, announce, meanwhile, run

VENV = ROOT / ".venv"
BIN = VENV / "bin"
PYTHON = BIN / "python"
STAMPS = VENV / "stamps"
APP = ROOT / "services/api/canonry_api/static/index.html"
# An editable install follows the Python sources by itself, but none of these.
PROJECT_INPUTS = ("pyproject.toml", "hatch_build.py", "migrations", "web")
DOWNLOADS_AT_ONCE = 4
ONLINE = "If it could not download, check the network and run this again."


def set_up(*pins: str) -> None:
    """Install the build tools, the named files of requirements/, then the project."""
    with _one_at_a_time():
        if not PYTHON.exists() or not _done("venv", _place()):
            announce(f"Making {VENV}")
            shutil.rmtree(STAMPS, ignore_errors=True)
            create(VENV)
            _stamp("venv", _place())

        _install_pins(["build"])
        digest = _digest(*PROJECT_INPUTS)
        built = _done("project", digest) and APP.exists()
        with nullcontext() if built else meanwhile(_fetch_npm_packages):
            _install_pins(pins)

        if not built:
            announce("Building the web app and installing Canonry")
            options = ("--quiet", "--no-index", "--no-build-isolation", "--editable", ".")
            advice = "If it lacks a package that pyproject.toml names, run scripts/lock."
            _install(["project"], *options, advice=advice)
            _stamp("project", digest)


def create(folder: Path) -> None:
    """Make an empty environment that has pip."""
    venv.create(folder, clear=True, symlinks=True)
    python = folder / "bin/python"
    if importlib.util.find_spec("ensurepip"):
        run(python, "-m", "ensurepip", quiet=True)
        return
    # Debian and Ubuntu keep ensurepip in a package of its own, which only root can install.
    announce("This Python has no ensurepip. Downloading the system's pip package")
    with tempfile.TemporaryDirectory() as unpacked:
        if not debian.unpack(["python3-pip-whl"], Path(unpacked)):
            raise Failed("Found no pip. Install your Python's venv package and run this again.")
        wheel = next(Path(unpacked).rglob("pip-*.whl"))
        run(python, wheel / "pip", "install", "--no-index", wheel, quiet=True)


def _fetch_npm_packages() -> None:
    run(PYTHON, "hatch_build.py", advice=ONLINE)


def _install_pins(names: Iterable[str]) -> None:
    digests = {name: _digest(f"requirements/{name}.txt") for name in names}
    if stale := {name: digest for name, digest in digests.items() if not _done(name, digest)}:
        files = [f"requirements/{name}.txt" for name in stale]
        announce(f"Downloading the Python packages in {', '.join(files)}")
        with tempfile.TemporaryDirectory() as folder:
            if packages := _download(files, Path(folder)):
                _install(stale, "--quiet", "--no-deps", *packages, advice=ONLINE)
        for name, digest in stale.items():
            _stamp(name, digest)


def _download(files: Iterable[str], folder: Path) -> list[str]:
    """pip asks for one package after another, so each of several is given a share."""
    text = "\n".join((ROOT / file).read_text() for file in files).replace("\\\n", "")
    pins = list(dict.fromkeys(filter(None, text.splitlines())))

    def download(number: int) -> None:
        share = folder / f"{number}.txt"
        share.write_text("\n".join(pins[number::DOWNLOADS_AT_ONCE]))
        options = ("--disable-pip-version-check", "--quiet", "--require-hashes", "--no-deps")
        run(PYTHON, "-m", "pip", "download", *options, "-d", folder, "-r", share, advice=ONLINE)

    with ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as threads:
        list(threads.map(download, range(min(DOWNLOADS_AT_ONCE, len(pins)))))
    return [str(file) for file in folder.iterdir() if file.suffix != ".txt"]


def _install(steps: Iterable[str], *options: str, advice: str) -> None:
    # A pip that is killed can leave half a package that looks whole, so the next run starts over.
    # One that gives up by itself has rolled back, and what was installed before still works.
    _stamp("venv", "")
    for step in steps:
        _stamp(step, "")
    try:
        run(PYTHON, "-m", "pip", "install", "--disable-pip-version-check", *options, advice=advice)
    except Failed:
        _stamp("venv", _place())
        raise
    _stamp("venv", _place())


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    lock = os.open(ROOT, os.O_RDONLY)
    os.set_inheritable(lock, True)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            announce("Waiting for another set-up of this folder to finish")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield
    finally:
        os.close(lock)


def _place() -> str:
    """An environment breaks when it is moved, or when the system's Python is replaced."""
    return f"{VENV} {PYTHON.resolve()}"


def _digest(*names: str) -> str:
    digest = hashlib.sha256()
    for name in names:
        for file in _files(ROOT / name):
            digest.update(os.fsencode(file) + b"\0" + file.read_bytes())
    return digest.hexdigest()


def _files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            if child.name != "node_modules" and not child.name.startswith("."):
                yield from _files(child)


def _done(step: str, inputs: str) -> bool:
    stamp = STAMPS / step
    return stamp.exists() and stamp.read_bytes() == os.fsencode(inputs)


def _stamp(step: str, inputs: str) -> None:
    STAMPS.mkdir(exist_ok=True)
    (STAMPS / step).write_bytes(os.fsencode(inputs))
