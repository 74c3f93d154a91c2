import re
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
WANTED = {
    "run": PYPROJECT["project"]["dependencies"],
    "build": PYPROJECT["build-system"]["requires"],
    "dev": PYPROJECT["dependency-groups"]["dev"],
}


def entries(group):
    return (ROOT / f"requirements/{group}.txt").read_text().replace("\\\n", "").splitlines()


def versions(group):
    found = defaultdict(set)
    for entry in entries(group):
        pin = Requirement(entry.partition("--hash")[0].strip())
        found[canonicalize_name(pin.name)] |= {each.version for each in pin.specifier}
    return found


@pytest.mark.parametrize("group", WANTED)
def test_the_pins_satisfy_pyproject(group):
    pinned = versions(group)

    def is_met(wanted):
        found = pinned[canonicalize_name(wanted.name)]
        return found and all(version in wanted.specifier for version in found)

    unmet = [wanted for wanted in WANTED[group] if not is_met(Requirement(wanted))]
    assert not unmet, "Run scripts/lock."


@pytest.mark.parametrize("group", WANTED)
def test_every_pin_is_exact_and_hashed(group):
    shape = re.compile(r"[\w.-]+==\S+.*( +--hash=sha256:[0-9a-f]{64})+")
    assert [entry for entry in entries(group) if not shape.fullmatch(entry)] == []


def test_no_lock_file_names_a_registry():
    assert '"resolved"' not in (ROOT / "web/package-lock.json").read_text()
    assert [entry for group in WANTED for entry in entries(group) if "://" in entry] == []
