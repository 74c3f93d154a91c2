"""Postgres and Redis that are not the home's own."""

import json
import sys

import pytest

from canonry_runtime.embedded import embedded_servers
from canonry_runtime.places import default_cache
from tests.cli.running import canonry, new_story, refusal, texts, up
from tests.runtime.machine import free_port, no_network, sql

IMPATIENT = [
    sys.executable,
    "-c",
    "from canonry.commands import main, startup; "
    "startup.EMBEDDING_PATIENCE_SECONDS = 0.5; main.main()",
]


@pytest.fixture(scope="module")
def outside(tmp_path_factory):
    with embedded_servers(tmp_path_factory.mktemp("outside"), default_cache()) as servers:
        yield {"CANONRY_DATABASE_URL": servers.database_url, "CANONRY_REDIS_URL": servers.redis_url}


def test_a_role_refuses_a_new_database_until_it_is_migrated(outside, tmp_path):
    url = outside["CANONRY_DATABASE_URL"]
    sql(url, "CREATE DATABASE fresh")
    settings = outside | {"CANONRY_DATABASE_URL": url.replace("/canonry?", "/fresh?")}
    assert "canonry migrate" in refusal(tmp_path, "worker", **settings)
    assert json.loads(canonry(tmp_path, "migrate", "--json", **settings).stdout)["applied"]
    assert canonry(tmp_path, "migrate", **settings).stdout == "The database is up to date.\n"


def test_play_begins_on_outside_servers_while_the_embedding_download_stalls(outside, tmp_path):
    with no_network(stall=True) as gate:
        settings = outside | gate.env | {"CANONRY_CACHE": tmp_path / "cache"}
        with up(tmp_path / "home", command=IMPATIENT, **settings) as running:
            story = new_story(running.ready())
            running.call("POST", f"{story}/messages", {"text": "Hello."})
            assert texts(running, story) == ["Hello."]
            assert "goes on in the background" in running.output
            gate.closing.set()
            running.wait_for("Play goes on, and recall uses keywords")
            running.stop()
    assert not (tmp_path / "home/servers").exists()
    assert not (tmp_path / "cache/programs").exists()


@pytest.mark.parametrize(
    ("setting", "url"),
    [
        ("CANONRY_DATABASE_URL", "postgresql://someone:hunter2@127.0.0.1:{port}/stories"),
        ("CANONRY_REDIS_URL", "redis://:hunter2@127.0.0.1:{port}"),
    ],
)
def test_a_server_that_is_down_is_named_but_its_password_is_not(outside, tmp_path, setting, url):
    settings = outside | {setting: url.format(port=free_port())}
    said = refusal(tmp_path, "up", "--port", free_port(), **settings)
    report = canonry(tmp_path, "doctor", CANONRY_URL=f"http://127.0.0.1:{free_port()}", **settings)
    assert report.returncode == 1
    for text in said, report.stdout + report.stderr:
        assert setting in text
        assert "hunter2" not in text
