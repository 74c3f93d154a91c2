"""Where things live: data in a home, and downloads in a cache that homes share."""

import os
from pathlib import Path

import platformdirs

# Root's own folder is closed to the account that runs Postgres, so root gets the system's folders.
SYSTEM_HOME = Path("/var/lib/canonry")
SYSTEM_CACHE = Path("/var/cache/canonry")


def default_home() -> Path:
    usual = SYSTEM_HOME if is_root() else platformdirs.user_data_path("canonry")
    return absolute(os.environ.get("CANONRY_HOME") or usual)


def default_cache() -> Path:
    usual = SYSTEM_CACHE if is_root() else platformdirs.user_cache_path("canonry")
    return absolute(os.environ.get("CANONRY_CACHE") or usual)


def absolute(path: str | Path) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 - Path's raises on ~typo


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0
