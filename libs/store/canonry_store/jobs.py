"""What stories are owed.

A story's jobs of one kind form a lane, worked oldest first. A worker leases the job at the front,
which keeps others out of the lane, so it may finish those behind it in the same call.
"""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Literal

import asyncpg
from msgspec import Struct
from msgspec.structs import astuple

from canonry_domain.jobs import JobKind, Owed
from canonry_store.database import Db, as_struct, as_structs

_FRONT_FIRST = "ORDER BY lease_id IS NULL, position"


class Lane(Struct, frozen=True):
    story_id: str
    kind: JobKind


class Lease(Lane, frozen=True):
    lease_id: str
    source_id: str
    revision: int
    correlation_id: str
    attempts: int
    outages: int


class JobError(Struct, frozen=True):
    code: str
    detail: str


class Job(Struct, frozen=True):
    kind: JobKind
    source_id: str
    state: Literal["waiting", "running", "backing_off", "failed", "blocked"]
    attempts: int
    error: JobError | None


class LeaseLost(Exception):
    """Another worker has taken the job over."""


async def add(db: Db, story_id: str, owed: Sequence[Owed], correlation_id: str) -> None:
    if owed:
        await db.executemany(
            """
            INSERT INTO jobs (story_id, correlation_id, kind, source_id, revision, position)
            VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING
            """,
            [(story_id, correlation_id, *astuple(job)) for job in owed],
        )


async def drop_unowed(
    db: Db, story_id: str, message_ids: Sequence[str], owed: Sequence[Owed]
) -> None:
    """Take back the reading of these messages that is not in `owed`, unless it has begun."""
    if message_ids:
        still = [f"{job.source_id} {job.revision}" for job in owed if job.kind == "extract"]
        await db.execute(
            """
            DELETE FROM jobs WHERE story_id = $1 AND kind = 'extract' AND source_id = ANY($2)
            AND lease_id IS NULL AND source_id || ' ' || revision <> ALL($3)
            """,
            story_id,
            message_ids,
            still,
        )


async def ready_lanes(db: Db, kinds: Collection[JobKind]) -> list[Lane]:
    rows = await db.fetch(
        """
        SELECT story_id, kind FROM jobs WHERE kind = ANY($1) AND NOT failed GROUP BY 1, 2
        HAVING coalesce(max(held_until) <= now(), true) ORDER BY min(position)
        """,
        list(kinds),
    )
    return as_structs(rows, Lane)


async def claim(db: Db, lane: Lane, lease_id: str, duration: timedelta) -> Lease | None:
    """Lease the lane's front job. The attempt counts now, in case the job kills its worker."""
    try:
        row = await db.fetchrow(
            f"""
            UPDATE jobs
            SET lease_id = $3, held_until = now() + $4::interval, attempts = attempts + 1
            WHERE story_id = $1 AND kind = $2 AND NOT failed
                AND coalesce(held_until <= now(), true)
                AND (source_id, revision) = (
                    SELECT source_id, revision FROM jobs
                    WHERE story_id = $1 AND kind = $2 AND NOT failed
                    {_FRONT_FIRST} LIMIT 1
                )
            RETURNING *
            """,
            lane.story_id,
            lane.kind,
            lease_id,
            duration,
        )
    except asyncpg.UniqueViolationError:
        # A retry put an older job in front while another worker was claiming the next one.
        return None
    return as_struct(row, Lease) if row else None


async def front(db: Db, lease: Lease, limit: int) -> list[Owed]:
    """The leased job, then those behind it."""
    rows = await db.fetch(
        f"""
        SELECT * FROM jobs WHERE story_id = $1 AND kind = $2 AND NOT failed
        {_FRONT_FIRST} LIMIT $3
        """,
        lease.story_id,
        lease.kind,
        limit,
    )
    return as_structs(rows, Owed)


async def renew(db: Db, lease: Lease, duration: timedelta) -> bool:
    query = """
        UPDATE jobs SET held_until = now() + $3::interval
        WHERE story_id = $1 AND lease_id = $2 RETURNING true
    """
    return bool(await db.fetchval(query, lease.story_id, lease.lease_id, duration))


async def finish(db: Db, lease: Lease, behind: Sequence[Owed] = ()) -> None:
    """Call it in the transaction that stores the result, so that one answer is recorded."""
    query = "DELETE FROM jobs WHERE story_id = $1 AND lease_id = $2 RETURNING true"
    if not await db.fetchval(query, lease.story_id, lease.lease_id):
        raise LeaseLost
    await db.executemany(
        "DELETE FROM jobs WHERE (story_id, kind, source_id, revision) = ($1, $2, $3, $4)",
        [(lease.story_id, job.kind, job.source_id, job.revision) for job in behind],
    )


async def release(
    db: Db, lease: Lease, error: JobError | None, *, outage: bool, retry_in: timedelta | None
) -> None:
    """Put the job back, or with no `retry_in` mark it failed. An outage costs no attempt."""
    await db.execute(
        """
        UPDATE jobs SET lease_id = NULL, error = $3, attempts = attempts - $4::int,
            outages = outages + $4::int, held_until = now() + $5::interval, failed = $5 IS NULL
        WHERE story_id = $1 AND lease_id = $2
        """,
        lease.story_id,
        lease.lease_id,
        error,
        int(outage),
        retry_in,
    )


async def retry(db: Db, story_id: str) -> None:
    """Give a story's failed and waiting jobs a fresh start."""
    await db.execute(
        """
        UPDATE jobs SET failed = false, attempts = 0, outages = 0, held_until = NULL, error = NULL
        WHERE story_id = $1 AND lease_id IS NULL AND error IS NOT NULL
        """,
        story_id,
    )


async def end_backoffs(db: Db) -> None:
    await db.execute(
        "UPDATE jobs SET held_until = NULL, outages = 0 "
        "WHERE held_until IS NOT NULL AND lease_id IS NULL"
    )


async def count(db: Db, story_id: str, blocked: Collection[JobKind]) -> tuple[int, int]:
    """How many are pending, and how many have failed."""
    ((pending, failed),) = await db.fetch(
        """
        SELECT count(*) FILTER (WHERE NOT failed AND kind <> ALL($2)),
            count(*) FILTER (WHERE failed)
        FROM jobs WHERE story_id = $1
        """,
        story_id,
        list(blocked),
    )
    return pending, failed


async def count_failed(db: Db) -> int:
    return int(await db.fetchval("SELECT count(*) FROM jobs WHERE failed"))


async def of_story(
    db: Db, story_id: str, blocked: Collection[JobKind], *, offset: int, limit: int
) -> list[Job]:
    """Those in trouble first."""
    rows = await db.fetch(
        """
        SELECT kind, source_id, attempts, error, CASE
            WHEN failed THEN 'failed'
            WHEN held_until > now() AND lease_id IS NOT NULL THEN 'running'
            WHEN kind = ANY($2) THEN 'blocked'
            WHEN held_until > now() THEN 'backing_off'
            ELSE 'waiting' END AS state
        FROM jobs WHERE story_id = $1 ORDER BY error IS NULL, position OFFSET $3 LIMIT $4
        """,
        story_id,
        list(blocked),
        offset,
        limit,
    )
    return as_structs(rows, Job)
