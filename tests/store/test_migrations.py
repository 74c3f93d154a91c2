import asyncio
from urllib.parse import urlsplit

import pytest

from canonry_domain.problems import Problem
from canonry_store.database import connect
from canonry_store.migrations import migrate, require_migrated
from tests.support.stack import sql


@pytest.fixture
def empty_database(servers):
    sql(servers.database_url, "CREATE DATABASE unmigrated")
    yield urlsplit(servers.database_url)._replace(path="/unmigrated").geturl()
    sql(servers.database_url, "DROP DATABASE unmigrated")


async def on(url, action):
    async with connect(url) as db:
        return await action(db)


async def refusal(url, action):
    with pytest.raises(Problem) as raised:
        await on(url, action)
    return raised.value.code


async def test_migrations_run_once_however_many_start_together(empty_database):
    assert await refusal(empty_database, require_migrated) == "not_migrated"

    applied = await asyncio.gather(*(on(empty_database, migrate) for _ in range(3)))

    assert sorted(map(bool, applied)) == [False, False, True]
    await on(empty_database, require_migrated)


async def test_an_older_release_refuses_a_newer_database(empty_database):
    await on(empty_database, migrate)
    sql(empty_database, "INSERT INTO migrations (name) VALUES ('9999_later.sql')")
    for action in (migrate, require_migrated):
        assert await refusal(empty_database, action) == "database_too_new"


async def test_a_migration_that_fails_changes_nothing(empty_database):
    sql(empty_database, "CREATE TABLE messages ()")
    assert await refusal(empty_database, migrate) == "migration_failed"
    assert len(sql(empty_database, "SELECT FROM pg_tables WHERE schemaname = 'public'")) == 1
