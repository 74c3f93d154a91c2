"""However a run ends, the next one starts, and has all that was acknowledged."""

import signal
from contextlib import suppress

import psutil
import pytest

from canonry_runtime.home import last_run
from tests.cli.running import doctor, new_story, texts, up
from tests.runtime.machine import eventually, living, no_network


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("stopping")


@pytest.mark.parametrize(
    ("child", "number"),
    [("initdb", signal.SIGINT), ("postgres", signal.SIGHUP), ("worker", signal.SIGTERM)],
)
def test_a_signal_in_the_middle_of_the_start_stops_everything(home, child, number):
    if child == "initdb":
        home = home / "new"
    with up(home) as running:
        eventually(lambda: running.child(child))
        running.stop(number)
        assert "is ready at" not in running.output


def test_after_a_kill_the_next_start_recovers_by_itself_with_no_network(home):
    with up(home) as first:
        story = new_story(first.ready())
        first.call("POST", f"{story}/messages", {"text": "One."})
        # The message is embedded, so all that will ever be downloaded is here.
        eventually(lambda: first.call("GET", story)["pending_jobs"] == 0)
        orphans = first.family()
        first.process.kill()
    assert len(living(orphans)) >= 4
    healthy, checks = doctor(home, "--port", first.port)

    with no_network() as gate, up(home, port=first.port, **gate.env) as second:
        assert "The last run was killed" in second.ready().output
        assert living(orphans) == []
        second.call("POST", f"{story}/messages", {"text": "Two."})
        for process in second.process, *second.family():
            with suppress(psutil.NoSuchProcess):
                process.kill()
    assert gate.calls == []
    assert last_run(home)

    with up(home, port=first.port) as third:
        assert texts(third.ready(), story) == ["One.", "Two."]
        third.stop()
    assert "database system is shut down" in (home / "logs/postgres.log").read_text()[-200:]
    assert not healthy
    assert "was killed" in checks["server"]["detail"]
    assert "port" not in checks
