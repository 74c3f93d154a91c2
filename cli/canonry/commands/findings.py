"""The checks behind `canonry doctor`."""

import asyncio
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import httpx

from canonry.commands.environment import (
    DATABASE_URL,
    REDIS_URL,
    early_settings,
    running_settings,
    server_url,
)
from canonry.commands.options import DEFAULT_HOST
from canonry_domain.problems import Problem
from canonry_engine.engine import open_engine
from canonry_engine.health import Check, check_models, check_services
from canonry_engine.routes import list_routes
from canonry_engine.settings import Settings
from canonry_models.embedding_files import is_downloaded
from canonry_runtime import embedded
from canonry_runtime.home import current_run, last_run
from canonry_runtime.ports import Address
from canonry_runtime.programs import installed

LEAST_FREE_BYTES = 1_000_000_000
API_SECONDS = 5


class Finding(NamedTuple):
    name: str
    status: Literal["ok", "note", "fail"]
    detail: str


def examine(home: Path, port: int) -> Iterator[Finding]:
    try:
        early, url = early_settings(home), server_url(home)
    except Problem as problem:
        yield Finding("settings", "fail", problem.detail)
        return
    yield _folder("home", home, "--home or CANONRY_HOME")
    yield _folder("cache", early.cache, "CANONRY_CACHE")
    yield _disk(home, early.cache)
    if not ((os.environ.get(DATABASE_URL) and os.environ.get(REDIS_URL)) or current_run(home)):
        yield from _at_rest(early, port)
        return
    try:
        settings = running_settings(home)
    except Problem as problem:
        yield Finding("server", "note", problem.detail)
        return
    yield _api(url, home)
    yield from asyncio.run(_services(settings))


def _folder(name: str, folder: Path, setting: str) -> Finding:
    nearest = _nearest(folder)
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        advice = f"Name another with {setting}, or run as its owner."
        return Finding(name, "fail", f"{nearest} is not a folder that you can write to. {advice}")
    if nearest != folder:
        return Finding(name, "note", f"{folder} is not there yet. `canonry up` makes it.")
    return Finding(name, "ok", str(folder))


def _disk(*folders: Path) -> Finding:
    free, folder = min((shutil.disk_usage(_nearest(folder)).free, folder) for folder in folders)
    if free < LEAST_FREE_BYTES:
        advice = "Free at least 1 GB: Postgres stops when the disk is full."
        return Finding("disk", "fail", f"Only {free / 1e6:,.0f} MB is free for {folder}. {advice}")
    return Finding("disk", "ok", f"{free / 1e9:,.0f} GB free")


def _at_rest(settings: Settings, port: int) -> Iterator[Finding]:
    yield _programs(settings.cache)
    model = settings.embedding_model
    if settings.embedding_url or is_downloaded(model, settings.cache / "models"):
        yield Finding("embedding model", "ok", model)
    else:
        yield Finding(
            "embedding model", "note", f"{model} is not here yet. `canonry up` downloads it."
        )
    killed = last_run(settings.home)
    api = killed.children.get("api") if killed else None
    if not (api and api.process.listens_on(port)):  # The next start frees that one by itself.
        try:
            Address(DEFAULT_HOST, port).check_free()
            yield Finding("port", "ok", f"{port} is free")
        except Problem as problem:
            yield Finding("port", "fail", problem.detail)
    if killed:
        advice = "`canonry up` stops what it left behind and recovers."
        yield Finding("server", "fail", f"The last run was killed. {advice}")
    else:
        advice = "Start it with `canonry up` to have the database and the models checked too."
        yield Finding("server", "note", f"Canonry is not running. {advice}")


def _programs(cache: Path) -> Finding:
    try:
        prefix = installed(embedded.PROGRAMS, embedded.SPECS, embedded.programs_cache(cache))
    except Problem as problem:
        return Finding("programs", "fail", problem.detail)
    if not prefix:
        advice = "`canonry up` downloads them from conda-forge."
        return Finding("programs", "note", f"Postgres and Valkey are not here yet. {advice}")
    for name in "postgres", "initdb", "valkey-server":
        if not os.access(prefix / "bin" / name, os.X_OK):
            advice = f"Delete {prefix}, and `canonry up` installs it again."
            return Finding("programs", "fail", f"{name} is missing or may not be run. {advice}")
    return Finding("programs", "ok", str(prefix))


def _api(url: str, home: Path) -> Finding:
    try:
        status = httpx.get(f"{url}/readyz", timeout=API_SECONDS, trust_env=False).status_code
    except (httpx.HTTPError, httpx.InvalidURL):
        advice = (
            f"If this lasts, read {home / 'logs/api.log'}."
            if current_run(home)
            else "Start `canonry api`, or set CANONRY_URL to where it listens."
        )
        return Finding("api", "fail", f"Nothing answers at {url}. {advice}")
    if status != httpx.codes.OK:
        advice = "See the database and Redis below, and check that Canonry is what listens there."
        return Finding("api", "fail", f"{url}/readyz answers {status}. {advice}")
    return Finding("api", "ok", url)


async def _services(settings: Settings) -> list[Finding]:
    checks, unchosen = await check_services(settings), False
    if all(check.ok for check in checks if check.name != "workers"):
        async with open_engine(settings) as engine:
            checks += await check_models(engine)
            unchosen = not await list_routes(engine)

    def finding(check: Check) -> Finding:
        if unchosen and check.name == "narrate model":  # A new install is not a broken one.
            return Finding(check.name, "note", check.detail)
        return Finding(check.name, "ok" if check.ok else "fail", check.detail)

    return list(map(finding, checks))


def _nearest(folder: Path) -> Path:
    # os.path answers False, where Path raises, for a folder that this user cannot look into.
    return next(path for path in (folder, *folder.parents) if os.path.exists(path))  # noqa: PTH110
