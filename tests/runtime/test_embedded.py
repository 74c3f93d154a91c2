import asyncio
import os
import shutil
import signal
import stat
import subprocess
from pathlib import Path

import asyncpg
import psutil
import pytest
import redis

from canonry_domain.problems import Problem
from canonry_runtime.embedded import embedded_servers, programs_cache, start_servers
from canonry_runtime.home import current_run
from canonry_runtime.places import SYSTEM_CACHE, default_cache, is_root
from canonry_runtime.supervisor import supervise
from tests.runtime.machine import eventually, living, sql, umask

as_root = pytest.mark.skipif(not is_root(), reason="Only root runs the servers as another user.")


def server_processes(home):
    children = [child.process.find() for child in current_run(home).children.values()]
    return children + [worker for child in children for worker in child.children()]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Private, too long for a socket, full of odd characters, and first started under umask 077."""
    home = tmp_path_factory.mktemp("homes") / 'Zoë\'s "stories", $1 & 100%' / ("物語" * 30)
    with umask(0o077), embedded_servers(home, default_cache()) as servers:
        sql(servers.database_url, "CREATE TABLE kept AS SELECT 'still here' AS note")
    return home


def test_both_servers_work_in_an_awkward_home(home):
    with embedded_servers(home, default_cache()) as servers:
        url = servers.database_url
        assert sql(url, "SELECT note FROM kept") == "still here"
        sql(url, "CREATE DATABASE another", "CREATE EXTENSION vector")
        assert sql(url, "SELECT '[0,3]'::halfvec <-> '[4,0]'") == 5
        assert sql(url, "SELECT lower('ÉЖ')") == "éж"
        with redis.Redis.from_url(servers.redis_url) as client:
            assert client.ping()


def test_leaving_the_block_leaves_no_process_and_no_link(home):
    with embedded_servers(home, default_cache()):
        processes, link = server_processes(home), Path(current_run(home).socket_link)
    assert len(processes) > 2
    assert living(processes) == []
    assert not link.parent.exists()
    assert current_run(home) is None


def test_the_only_way_in_is_a_folder_closed_to_other_users(home):
    with embedded_servers(home, default_cache()):
        for process in server_processes(home):
            assert process.net_connections("inet") == []
            assert process.uids().effective != 0
        assert len([path for path in (home / "servers").iterdir() if path.is_socket()]) == 2
        for private in home, home / "servers", home / "logs", home / "run.json":
            assert not private.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)


def test_a_second_start_on_one_home_is_refused_and_harms_nothing(home):
    with embedded_servers(home, default_cache()) as servers:
        with pytest.raises(Problem) as raised, embedded_servers(home, default_cache()):
            pass
        assert raised.value.code == "home_in_use"
        assert sql(servers.database_url, "SELECT note FROM kept") == "still here"


def test_a_backend_that_outlives_its_postmaster_does_not_block_the_restart(home):
    with supervise(home) as supervisor:
        url = start_servers(supervisor, default_cache()).database_url
        postmaster = supervisor.run.children["postgres"].process.find()

        async def orphan_a_busy_backend():
            connection = await asyncpg.connect(url)
            backend = psutil.Process(connection.get_server_pid())
            busy = asyncio.create_task(connection.execute("DO 'BEGIN LOOP END LOOP; END'"))
            await asyncio.to_thread(eventually, lambda: backend.cpu_times().user > 0.1)
            postmaster.kill()
            await asyncio.to_thread(supervisor.wait_until, lambda: not living([backend]))
            await asyncio.gather(busy, return_exceptions=True)
            connection.terminate()

        def answers():
            try:
                return sql(url, "SELECT note FROM kept") == "still here"
            except (OSError, asyncpg.PostgresError):
                return False

        asyncio.run(orphan_a_busy_backend())
        eventually(lambda: supervisor.wait_until(lambda: True) or answers())


def test_a_stale_pid_file_neither_blocks_the_start_nor_ends_a_stranger(home):
    owner = (home / "servers").stat().st_uid
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=owner) as stranger:
        (home / "servers/postgres/postmaster.pid").write_text(f"{stranger.pid}\nready\n")
        with embedded_servers(home, default_cache()) as servers:
            assert sql(servers.database_url, "SELECT note FROM kept") == "still here"
        assert stranger.poll() is None
        stranger.send_signal(signal.SIGKILL)


def test_a_copied_home_starts_although_the_copy_lost_owners_and_modes(home, tmp_path):
    shutil.copytree(home, tmp_path / "copy")
    for folder in "servers", "servers/postgres":
        (tmp_path / "copy" / folder).chmod(0o755)
    with embedded_servers(tmp_path / "copy", default_cache()) as servers:
        assert sql(servers.database_url, "SELECT note FROM kept") == "still here"


def test_half_a_cluster_from_an_interrupted_first_start_is_made_again(tmp_path):
    (tmp_path / "servers/postgres.new/base").mkdir(parents=True)
    with embedded_servers(tmp_path, default_cache()) as servers:
        assert sql(servers.database_url, "SELECT current_database()") == "canonry"


def test_data_of_another_postgres_version_is_refused_and_kept(tmp_path):
    version = tmp_path / "servers/postgres/PG_VERSION"
    version.parent.mkdir(parents=True)
    version.write_text("19\n")
    with pytest.raises(Problem, match="Postgres 19"), embedded_servers(tmp_path, default_cache()):
        pass
    assert version.read_text() == "19\n"


@as_root
def test_root_keeps_programs_out_of_a_private_cache_and_changes_no_mode(tmp_path):
    tmp_path.chmod(0o700)
    assert programs_cache(tmp_path / "cache") == SYSTEM_CACHE
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o700


@as_root
def test_root_does_not_take_over_another_users_home(tmp_path):
    (tmp_path / "logs").mkdir()
    os.chown(tmp_path / "logs", 54321, 54321)
    with pytest.raises(Problem, match="another user"), embedded_servers(tmp_path, default_cache()):
        pass
    assert list(tmp_path.iterdir()) == [tmp_path / "logs"]
