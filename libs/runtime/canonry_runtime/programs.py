"""Programs from conda-forge, installed once into the cache."""

import asyncio
import hashlib
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from canonry_domain.problems import Unavailable
from canonry_runtime.terminal import say

MARKER = ".installed"


def installed(name: str, specs: Sequence[str], cache: Path) -> Path | None:
    """The prefix, if an install into this very place ran to its end. Needs no network."""
    prefix = _prefix(name, specs, cache)
    try:
        return prefix if (prefix / MARKER).read_bytes() == bytes(prefix) else None
    except OSError:
        return None


def provision(name: str, specs: Sequence[str], cache: Path) -> Path:
    """The prefix that holds `specs`, which are downloaded if need be. Safe to run concurrently."""
    if prefix := installed(name, specs, cache):
        return prefix

    from canonry_runtime.conda import install_specs

    prefix = _prefix(name, specs, cache)
    umask = os.umask(0o022)  # Another account may have to run these programs.
    try:
        with install_lock(Path(f"{prefix}.lock"), name):
            if not installed(name, specs, cache):
                downloads = Path(f"{prefix}.downloads")
                shutil.rmtree(prefix, ignore_errors=True)
                asyncio.run(install_specs(specs, prefix, downloads))
                shutil.rmtree(downloads, ignore_errors=True)
                # Programs have their prefix written into them, so a moved cache starts again.
                (prefix / MARKER).write_bytes(bytes(prefix))
    except OSError as error:
        raise Unavailable(
            "cache_unusable",
            f"Cannot install into {cache}: {error.strerror or error}. "
            "Set CANONRY_CACHE to a folder that you can write to and that has room.",
        ) from None
    finally:
        os.umask(umask)
    return prefix


@contextmanager
def install_lock(path: Path, what: str) -> Iterator[None]:
    """Homes share the cache, and take turns to add to it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        say(f"Waiting for another process that is installing {what}.")
        held = lock.acquire()
    with held:
        yield


def _prefix(name: str, specs: Sequence[str], cache: Path) -> Path:
    digest = hashlib.sha256("\n".join(sorted(specs)).encode()).hexdigest()[:8]
    return cache.resolve() / "programs" / f"{name}-{digest}"
