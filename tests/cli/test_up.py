"""One running `canonry up`, and all that can be done to it and around it."""

import json
import sys

import httpx
import pytest

from tests.cli.running import canonry, doctor, new_story, refusal, texts, up
from tests.runtime.machine import eventually, free_port


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("up")
    browser = folder / "browser"
    browser.write_text(f"#!/bin/sh\necho \"$1\" >'{folder}/opened'\n")
    browser.chmod(0o700)
    with up(folder / "my stories é", BROWSER=browser, CANONRY_LEASE_SECONDS=3) as running:
        yield running.ready()
        running.stop()


def signs_in(link):
    with httpx.Client() as browser:
        browser.get(link)
        return browser.get(httpx.URL(link).join("/api/v1/stories")).is_success


def test_the_printed_link_is_opened_and_signs_in_once(running):
    opened = running.home.parent / "opened"
    eventually(lambda: opened.exists() and opened.read_text().strip() == running.link)
    assert signs_in(running.link)
    assert not signs_in(running.link)


def test_token_gives_a_bearer_token_or_a_fresh_link(running):
    token = canonry(running.home, "token").stdout.strip()
    headers = {"Authorization": f"Bearer {token}"}
    assert httpx.get(f"{running.url}/api/v1/stories", headers=headers).is_success
    assert signs_in(json.loads(canonry(running.home, "token", "--link", "--json").stdout)["link"])


def test_a_link_begins_with_the_public_address_where_one_is_set(running):
    done = canonry(running.home, "token", "--link", CANONRY_URL="https://stories.test/")
    assert done.stdout.startswith("https://stories.test/sign-in/")


def test_doctor_finds_a_new_install_healthy_whatever_its_own_shell_would_embed_with(
    running, tmp_path
):
    healthy, checks = doctor(
        running.home,
        CANONRY_EMBEDDING_MODEL="another",
        CANONRY_EMBEDDING_URL=f"http://127.0.0.1:{free_port()}/v1",
        CANONRY_CACHE=tmp_path,
    )
    assert healthy, checks
    assert checks["embedding model"]["detail"] == "Xenova/all-MiniLM-L6-v2 is downloaded."
    for name in "home", "disk", "api", "database", "migrations", "redis", "workers":
        assert checks[name]["status"] == "ok"
    assert checks["narrate model"]["status"] == "note"


def test_a_second_start_on_the_home_names_the_first(running):
    assert f"already running at {running.url}" in refusal(running.home, "up", "--port", free_port())
    assert httpx.get(f"{running.url}/readyz").is_success


def test_a_port_in_use_is_refused_before_anything_is_started(running, tmp_path):
    assert "--port" in refusal(tmp_path, "up", "--port", running.port)
    assert not (tmp_path / "servers").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="Reads /proc.")
def test_the_supervisor_holds_none_of_the_servers_libraries(running):
    with open(f"/proc/{running.process.pid}/maps") as maps:  # noqa: PTH123
        mapped = maps.read()
    assert "psutil" in mapped
    assert [name for name in ("asyncpg", "numpy", "onnxruntime", "rattler") if name in mapped] == []


@pytest.mark.parametrize("name", ["postgres", "valkey", "api", "worker"])
def test_a_killed_child_comes_back_and_the_story_goes_on(running, name):
    story = new_story(running)
    running.call("POST", f"{story}/messages", {"text": "Before."})
    killed = running.child(name)
    killed.kill()
    eventually(lambda: running.child(name) not in (None, killed))

    def ready():
        try:
            return httpx.get(f"{running.url}/readyz").is_success
        except httpx.TransportError:
            return False

    eventually(ready)
    running.call("POST", f"{story}/messages", {"text": "After."})
    assert texts(running, story) == ["Before.", "After."]
    eventually(lambda: running.call("GET", story)["pending_jobs"] == 0)
    assert f"{name} was killed by signal 9. Restarting it." in running.output
