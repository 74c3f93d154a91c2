import os
import signal
import subprocess
import sys
import time
from itertools import pairwise

import pytest

from canonry_domain.problems import Problem
from canonry_runtime import children, supervisor
from canonry_runtime.children import Program
from canonry_runtime.home import Run, Started
from canonry_runtime.processes import Identity
from canonry_runtime.supervisor import Stopped, restart_delay_seconds, supervise
from tests.runtime.machine import eventually, living


def shell(name, script, home, **options):
    """A child that is ready once the script has made the file `up-NAME`."""
    options.setdefault("ready", (home / f"up-{name}").exists)
    command = ["/bin/sh", "-c", script]
    return Program(name=name, command=command, env={"PATH": os.defpath}, cwd=home, **options)


def watch_until(running, condition):
    eventually(lambda: running.wait_until(lambda: True) or condition())


def test_children_stop_in_the_reverse_of_their_starting_order(tmp_path):
    with supervise(tmp_path) as running:
        for name in "first", "second", "third":
            script = f"trap 'echo {name} >>order; exit' TERM; touch up-{name}; "
            running.start(shell(name, script + "while :; do sleep 0.02; done", tmp_path))
    assert (tmp_path / "order").read_text().split() == ["third", "second", "first"]


def test_a_child_that_will_not_stop_is_killed_with_its_own_children(tmp_path, monkeypatch):
    monkeypatch.setattr(children, "STOP_SECONDS", 0.1)
    with supervise(tmp_path) as running:
        running.start(shell("deaf", "trap '' TERM; sleep 600 & : >up-deaf; wait", tmp_path))
        deaf = running.run.children["deaf"].process.find()
        family = [deaf, *deaf.children()]
    assert len(family) == 2
    eventually(lambda: not living(family))


def test_a_child_that_cannot_start_is_reported_with_the_last_lines_of_this_try(tmp_path):
    for words in "an old complaint", "no such setting":
        with pytest.raises(Problem) as raised, supervise(tmp_path) as running:
            running.start(shell("broken", f"echo {words} >&2; exit 3", tmp_path))
    detail = raised.value.detail
    assert "broken could not start: it exited with code 3" in detail
    assert f"{tmp_path}/logs/broken.log:\n  no such setting" in detail
    assert "an old complaint" not in detail


def test_a_child_that_never_gets_ready_is_reported_and_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "READY_SECONDS", 0.1)
    with pytest.raises(Problem, match="slow was not ready"), supervise(tmp_path) as running:
        running.start(shell("slow", "exec sleep 600", tmp_path))
    assert running.run.children["slow"].process.find() is None


def test_a_child_that_keeps_dying_is_retried_ever_more_slowly_and_reported_once(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(supervisor, "FIRST_DELAY_SECONDS", 0.02)
    starts = []
    script = "[ -e up-frail ] && echo out of luck && exit 1; touch up-frail; exec sleep 600"
    with supervise(tmp_path) as running:
        running.start(
            shell("frail", script, tmp_path, tidy=lambda: starts.append(time.monotonic()))
        )
        running.run.children["frail"].process.find().kill()
        watch_until(running, lambda: len(starts) == 7)
    for failures, (earlier, later) in enumerate(pairwise(starts[:7]), start=1):
        assert later - earlier >= 0.02 * 2 ** (failures - 1)
    said = capsys.readouterr().err
    assert "frail was killed by signal 9. Restarting it." in said
    assert said.count("keeps stopping") == said.count("out of luck") == 1


def test_the_delay_before_a_restart_has_a_ceiling():
    assert restart_delay_seconds(10) == restart_delay_seconds(10**6) == 30


def test_a_log_is_cut_back_and_one_older_file_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(children, "LOG_BYTES", 1000)
    script = "seq 1000; touch up-loud; until [ -e go ]; do sleep 0.02; done; echo more; sleep 600"
    log = tmp_path / "logs/loud.log"
    with supervise(tmp_path) as running:
        running.start(shell("loud", script.replace("sleep 600", "exec sleep 600"), tmp_path))
        watch_until(running, lambda: log.stat().st_size == 0)
        (tmp_path / "go").touch()
        eventually(lambda: log.read_bytes() == b"more\n")
    assert (tmp_path / "logs/loud.log.1").read_text().endswith("999\n1000\n")


@pytest.mark.parametrize(("seconds_off", "survives"), [(0, False), (-60, True)])
def test_an_orphan_is_ended_but_not_a_stranger_with_its_pid(tmp_path, seconds_off, survives):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        recorded = Identity(process.pid, Identity.of(process.pid).started_at + seconds_off)
        orphans = {"api": Started(recorded, signal.SIGTERM)}
        Run(supervisor=Identity(os.getpid(), 0), children=orphans).save(tmp_path)
        with supervise(tmp_path):
            assert (process.poll() is None) == survives


@pytest.mark.parametrize("remains", [b"", b"{", b"[]", b"\xff\x00"])
def test_a_damaged_record_of_the_last_run_does_not_block_the_next(tmp_path, remains):
    (tmp_path / "run.json").write_bytes(remains)
    with supervise(tmp_path) as running:
        assert running.run.supervisor.pid == os.getpid()


def test_a_stop_ends_an_errand_that_would_never_finish(tmp_path):
    with pytest.raises(Stopped), supervise(tmp_path, stopping=lambda: True) as running:
        running.finish(errand := running.begin(time.sleep, 600))
    assert errand.done()


def test_an_errand_ends_when_its_supervisor_is_killed():
    script = "import time; from canonry_runtime.errands import Errand; "
    script += "errand = Errand(time.sleep, 600); print(flush=True); time.sleep(600)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        (errand,) = Identity.of(parent.pid).find().children()
        parent.kill()
    eventually(lambda: not living([errand]))
