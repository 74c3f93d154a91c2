"""Numbered, forward-only SQL files."""

from importlib.resources import files

import asyncpg

from canonry_domain.problems import Unavailable
from canonry_store.database import Db

_LOCK_ID = 0x63616E6F6E7279  # "canonry"


async def migrate(db: Db) -> list[str]:
    """Apply what is missing, all or nothing. A second caller waits, then finds nothing to do."""
    try:
        async with db.transaction():
            await db.execute("SELECT pg_advisory_xact_lock($1)", _LOCK_ID)
            await db.execute(
                "CREATE TABLE IF NOT EXISTS migrations "
                "(name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())"
            )
            missing = await _missing(db)
            for name in missing:
                await db.execute(files("canonry_migrations").joinpath(name).read_text("utf-8"))
                await db.execute("INSERT INTO migrations (name) VALUES ($1)", name)
    except asyncpg.PostgresError as error:
        raise Unavailable(
            "migration_failed",
            f"The database could not be migrated, and is unchanged: {error}. Canonry needs a "
            "database of its own, pgvector 0.8 or later, and a role that may create tables and "
            "the `vector` extension.",
        ) from error
    return missing


async def require_migrated(db: Db) -> None:
    if await _missing(db):
        raise Unavailable("not_migrated", "The database is not migrated. Run `canonry migrate`.")


async def _missing(db: Db) -> list[str]:
    known = {file.name for file in files("canonry_migrations").iterdir() if file.is_file()}
    applied: set[str] = set()
    if await db.fetchval("SELECT to_regclass('migrations') IS NOT NULL"):
        applied = {row["name"] for row in await db.fetch("SELECT name FROM migrations")}
    if applied - known:
        raise Unavailable(
            "database_too_new",
            "The database was migrated by a newer release of Canonry. Upgrade this one.",
        )
    return sorted(name for name in known - applied if name.endswith(".sql"))
