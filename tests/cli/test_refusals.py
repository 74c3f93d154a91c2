"""Mistakes are answered at once, with advice, and before anything is started."""

import json
import socket
import subprocess
import sys

import pytest

from canonry.commands.output import hide_passwords
from tests.cli.running import canonry, doctor, refusal
from tests.runtime.machine import free_port


@pytest.mark.parametrize(
    ("arguments", "settings", "advice"),
    [
        (["up"], {"CANONRY_MAX_MESSAGE_CHARS": "lots"}, "CANONRY_MAX_MESSAGE_CHARS"),
        (["up", "--host", ""], {}, "--host 127.0.0.1"),
        (["up", "--host", "a" * 99 + "é"], {}, "--host 127.0.0.1"),
        (["up", "--home", "/dev/null/home"], {}, "--home"),
        (["up", "--local-model", "./no such folder"], {}, "There is no file or folder"),
        (["token"], {}, "canonry up"),
        (["api"], {}, "CANONRY_DATABASE_URL and CANONRY_REDIS_URL"),
    ],
)
def test_a_mistake_gets_one_message(tmp_path, arguments, settings, advice):
    (message,) = refusal(tmp_path, *arguments, **settings).splitlines()
    assert advice in message
    assert not (tmp_path / "servers").exists()


def test_with_json_a_failure_is_json_too(tmp_path):
    done = canonry(tmp_path, "migrate", "--json")
    assert (done.returncode, json.loads(done.stdout)["code"]) == (1, "not_running")


def test_a_path_cannot_send_commands_to_the_terminal(tmp_path):
    said = refusal(tmp_path / "[red]\x1b]0;title\x07", "token")
    assert "[red]" in said
    assert "\x1b" not in said


def test_doctor_is_useful_with_nothing_running_and_changes_nothing(tmp_path):
    settings = {"CANONRY_CACHE": tmp_path / "cache"}
    healthy, checks = doctor(tmp_path / "home", "--port", free_port(), **settings)
    assert healthy
    for name in "home", "embedding model", "server":
        assert checks[name]["status"] == "note"
        assert "canonry up" in checks[name]["detail"]
    assert list(tmp_path.iterdir()) == []


def test_doctor_fails_for_a_taken_port_and_a_home_that_is_a_file(tmp_path):
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        healthy, checks = doctor(tmp_path / "file", "--port", taken.getsockname()[1])
    assert not healthy
    assert {name for name in checks if checks[name]["status"] == "fail"} == {"home", "port"}


@pytest.mark.parametrize(
    "url",
    ["redis://:{}@host", "postgresql://me:a@{}/b@host/db", "postgresql:///db?user=me&password={}"],
)
def test_passwords_are_hidden_wherever_a_url_holds_them(url):
    hidden = hide_passwords(f"Cannot reach {url.format('hunter2')} from http://127.0.0.1:8740.")
    assert "hunter2" not in hidden
    assert hidden.endswith(" from http://127.0.0.1:8740.")


def test_the_version_is_printed(tmp_path):
    assert canonry(tmp_path, "--version").stdout.startswith("canonry 0.")


@pytest.mark.parametrize(
    ("module", "absent"),
    [
        ("canonry", {"typer", "canonry_runtime", "canonry_engine"}),
        ("canonry.commands.main", {"canonry_engine", "httpx", "psutil"}),
    ],
)
def test_importing_loads_no_server_code(module, absent):
    script = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert module in loaded
    assert (absent | {"canonry_api", "canonry_workers", "canonry_store"}).isdisjoint(loaded)
