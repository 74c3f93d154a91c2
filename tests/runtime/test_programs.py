import os
import shutil
import stat
import subprocess
import sys

import pytest

from canonry_domain.problems import Problem
from canonry_runtime.programs import MARKER, installed, provision
from tests.runtime.machine import eventually, no_network, umask

SPECS = ["libzlib"]
PROVISION = f"""
import pathlib, sys
from canonry_domain.problems import Problem
from canonry_runtime.errands import Errand
from canonry_runtime.programs import provision
try:
    print(Errand(provision, "small", {SPECS}, pathlib.Path(sys.argv[1])).result())
except Problem as problem:
    sys.exit(problem.detail)
"""


def provisioning(cache, env=()):
    return subprocess.Popen(
        [sys.executable, "-c", PROVISION, cache],
        env=os.environ | dict(env),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@pytest.fixture(scope="module")
def race(tmp_path_factory):
    """Two processes provision at once under umask 077, over the remains of a killed install."""
    cache = tmp_path_factory.mktemp("programs") / "cache é"
    with no_network(stall=True) as gate, umask(0o077), provisioning(cache, gate.env) as killed:
        eventually(lambda: gate.calls)
        killed.kill()
    (lock,) = (cache / "programs").glob("*.lock")
    (lock.with_suffix("") / "lib").mkdir(parents=True, exist_ok=True)
    (lock.with_suffix("") / "lib/half-written").touch()
    assert installed("small", SPECS, cache) is None
    with umask(0o077):
        racers = [provisioning(cache), provisioning(cache)]
    return cache, [racer.communicate()[0] for racer in racers]


def test_concurrent_starts_download_once_and_announce_it(race):
    cache, outputs = race
    prefix = installed("small", SPECS, cache)
    assert [output.splitlines()[-1] for output in outputs] == [str(prefix)] * 2
    assert "".join(outputs).count("Downloading libzlib from conda-forge") == 1
    assert "100% of" in "".join(outputs)


def test_an_interrupted_install_is_replaced_by_a_whole_one(race):
    prefix = installed("small", SPECS, race[0])
    assert list(prefix.glob("lib/libz.*"))
    assert not (prefix / "lib/half-written").exists()


def test_programs_are_open_to_other_accounts_whatever_the_umask(race):
    cache, _ = race
    (library,) = {path.resolve() for path in cache.glob("programs/*/lib/libz.*")}
    for path in library, library.parent, cache / "programs", cache:
        assert path.stat().st_mode & stat.S_IROTH


def test_a_warm_start_needs_no_network(race):
    cache, _ = race
    with no_network() as gate:
        output = provisioning(cache, gate.env).communicate()[0]
    assert (output.strip(), gate.calls) == (str(installed("small", SPECS, cache)), [])


def test_a_moved_cache_or_other_specs_do_not_count_as_installed(race, tmp_path):
    cache, _ = race
    shutil.copytree(cache, tmp_path / "moved", symlinks=True)
    assert list(tmp_path.glob(f"moved/programs/*/{MARKER}"))
    assert installed("small", SPECS, tmp_path / "moved") is None
    assert installed("small", [*SPECS, "zstd"], cache) is None


def test_a_cold_start_without_a_network_says_so(tmp_path):
    with no_network() as gate:
        output = provisioning(tmp_path, gate.env).communicate()[0]
    assert "Could not install libzlib from conda-forge" in output
    assert "Check the network" in output
    assert "Traceback" not in output


def test_a_cache_that_cannot_be_written_names_its_setting(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Problem, match="CANONRY_CACHE"):
        provision("small", SPECS, tmp_path / "file")
