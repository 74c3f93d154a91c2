"""Builds the web app into every wheel, editable ones too, so that no bundle is committed.

Run by itself, it fetches what that needs, and passes any arguments on to npm in web/.
"""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parent
WEB = ROOT / "web"
OWN_NODE = ROOT / ".tools_cache/node"
OWN_NODE_SPEC = "nodejs 24.*"


class WebAppHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        prepare()
        npm("run", "build")


def prepare() -> None:
    """Put a usable Node.js on PATH, and the app's packages in web/node_modules."""
    if not has_node():
        if not (OWN_NODE / "complete").exists():
            download_node()
        os.environ["PATH"] = f"{OWN_NODE / 'bin'}{os.pathsep}{os.environ['PATH']}"

    installed = WEB / "node_modules/.package-lock.json"  # npm writes this last.
    locked = WEB / "package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < locked.stat().st_mtime:
        print("==> Downloading the npm packages in web/package-lock.json", file=sys.stderr)
        # Without --include, NODE_ENV=production would leave the bundler out.
        npm("ci", "--include=dev", "--prefer-offline", "--no-audit", "--no-fund")


def has_node() -> bool:
    if not (shutil.which("node") and shutil.which("npm")):
        return False
    answer = subprocess.run(["node", "--version"], capture_output=True, text=True).stdout
    version = tuple(int(number) for number in re.findall(r"\d+", answer))
    return (20, 19) <= version < (21,) or version >= (22, 12)  # What Vite runs on.


def download_node() -> None:
    import rattler

    async def install() -> None:
        system = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], [OWN_NODE_SPEC], virtual_packages=system)
        await rattler.install(records, OWN_NODE, show_progress=sys.stderr.isatty())

    print("==> Found no recent Node.js. Downloading one from conda-forge", file=sys.stderr)
    shutil.rmtree(OWN_NODE, ignore_errors=True)
    try:
        asyncio.run(install())
    except Exception as error:  # rattler's errors share no base class.
        sys.exit(f"Could not download Node.js: {error}\nCheck the network, or install Node.js 24.")
    (OWN_NODE.parent / ".ignore").write_text("*\n")  # Outside git, ruff reads no .gitignore.
    (OWN_NODE / "complete").touch()


def npm(*arguments: str) -> None:
    if subprocess.run(["npm", "--no-update-notifier", *arguments], cwd=WEB).returncode:
        sys.exit(f"`npm {' '.join(arguments)}` failed in {WEB}, for the reason above.")


if __name__ == "__main__":
    prepare()
    if sys.argv[1:]:
        npm(*sys.argv[1:])
