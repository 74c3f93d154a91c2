"""Watching and steering the server. Nothing here is story text."""

import asyncio
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Annotated

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery
from msgspec import Meta, Struct
from msgspec.structs import asdict

from canonry_api.http.bodies import shown_as
from canonry_api.http.callers import TheCaller
from canonry_api.http.pages import Page, ThePage, page_within
from canonry_api.http.request import ApiRequest
from canonry_domain.owed import JobKind
from canonry_engine.backups import requests, retention
from canonry_engine.jobs import status
from canonry_engine.watching import metrics
from canonry_engine.watching.history import History, Period, read_history
from canonry_engine.watching.readings import take_readings

PROMETHEUS_TEXT = "text/plain; version=0.0.4"


class Series(Struct):
    name: str
    values: Annotated[list[float | None], Meta(description="One for each of `starts`.")]


class Charts(Struct, kw_only=True):
    starts: list[datetime]
    step_seconds: int
    turns: Annotated[list[Series], Meta(description="`done`, `stopped` and `failed`.")]
    first_token_seconds: Annotated[list[Series], Meta(description="Means: `ours` and `model`.")]
    job_lag_seconds: Annotated[list[Series], Meta(description="Means of live work, by kind.")]
    job_errors: Annotated[list[Series], Meta(description="By kind.")]
    tokens: Annotated[list[Series], Meta(description="Read and written, by model.")]
    transitions: Annotated[list[Series], Meta(description="By the tier reached, or `none`.")]
    refusals: Annotated[list[Series], Meta(description="By reason.")]


class ModelUse(Struct):
    model: str
    calls: int
    failed_calls: int
    prompt_tokens: int
    reply_tokens: int
    cache_share: Annotated[float | None, Meta(description="Null if its server does not say.")]
    cost: Annotated[float | None, Meta(description="In US dollars. Null if no call's is known.")]
    unpriced_calls: Annotated[int, Meta(description="Those that `cost` leaves out.")]


class JobQueue(Struct):
    kind: JobKind
    paused: bool
    waiting: int
    running: int
    failed: int
    lag_seconds: Annotated[float, Meta(description="The age of the oldest that play is owed.")]
    error_codes: list[str]
    has_model: bool
    workers: int


class Worker(Struct):
    name: str
    kinds: list[str]


class LastBackup(Struct):
    made_at: datetime | None
    bytes: int | None
    error: Annotated[str | None, Meta(description="Why the last attempt failed, if it did.")]


class Dashboard(Struct, kw_only=True):
    charts: Charts
    models: list[ModelUse]
    jobs: list[JobQueue]
    workers: list[Worker]
    storage_bytes: dict[str, int]
    free_bytes: int | None
    last_backup: LastBackup


class Backup(Struct):
    name: str
    occasion: retention.Occasion
    made_at: datetime
    bytes: int
    expires_at: datetime | None


def _series(found: Mapping[str, Sequence[float | None]]) -> list[Series]:
    return [Series(name, list(values)) for name, values in found.items()]


def _charts(history: History) -> Charts:
    sums, means = history.sums, history.means
    return Charts(
        starts=list(history.tallies),
        step_seconds=int(history.step.total_seconds()),
        turns=_series(
            sums("turns", lambda of: of[0] if of[0] in ("done", "stopped") else "failed")
        ),
        first_token_seconds=_series(means("first_token_seconds", "first_tokens", lambda of: of[0])),
        job_lag_seconds=_series(
            means("job_lag_seconds", "jobs_done", lambda of: of[0] if of[1] == "live" else None)
        ),
        job_errors=_series(sums("job_errors", lambda of: of[0])),
        tokens=_series(sums("tokens", lambda of: None if of[1] == "cached" else of[0])),
        transitions=_series(sums("transitions", lambda of: of[1])),
        refusals=_series(sums("refusals", lambda of: of[0])),
    )


@get("/dashboard")
async def get_dashboard(caller: TheCaller, period: FromQuery[Period] = "day") -> Dashboard:
    """`charts` and `models` cover the period. The rest is as it is now."""
    history, now = await read_history(caller.engine, period), await take_readings(caller.engine)
    return Dashboard(
        charts=_charts(history),
        models=list(map(shown_as(ModelUse), history.models())),
        jobs=[
            JobQueue(
                **asdict(each),
                has_model=each.kind not in now.without_a_model,
                workers=now.workers_for(each.kind),
            )
            for each in now.queues
        ],
        workers=list(map(shown_as(Worker), now.workers)),
        storage_bytes=now.storage,
        free_bytes=now.free_bytes,
        last_backup=shown_as(LastBackup)(now.backup),
    )


@get("/metrics", media_type="text/plain")
async def get_metrics(request: ApiRequest) -> Response[bytes]:
    """For Prometheus. Every API process gives the whole server's figures, so scrape one."""
    return Response(await metrics.exposition(request.engine), media_type=PROMETHEUS_TEXT)


@post("/jobs/{kind:str}/retry", status_code=204)
async def retry_kind(caller: TheCaller, kind: FromPath[JobKind]) -> None:
    """In every story."""
    await status.retry_kind(caller.engine, kind)


@post("/jobs/{kind:str}/pause", status_code=204)
async def pause_kind(caller: TheCaller, kind: FromPath[JobKind]) -> None:
    """In every story. The jobs stay owed, and those in flight end as they would have."""
    await status.set_kind_paused(caller.engine, kind, paused=True)


@post("/jobs/{kind:str}/resume", status_code=204)
async def resume_kind(caller: TheCaller, kind: FromPath[JobKind]) -> None:
    await status.set_kind_paused(caller.engine, kind, paused=False)


@get("/backups")
async def list_backups(caller: TheCaller, page: ThePage) -> Page[Backup]:
    """Those in this machine's backup folder, newest first."""
    found = await asyncio.to_thread(retention.listed, caller.engine.settings)
    return page_within(found, page, shown_as(Backup))


@post("/backups")
async def make_backup(caller: TheCaller) -> Backup:
    """Into the backup folder, with no keys. It never expires."""
    return shown_as(Backup)(await requests.back_up(caller))


router = Router(
    "/",
    tags=["Operating"],
    route_handlers=[get_dashboard, retry_kind, pause_kind, resume_kind, list_backups, make_backup],
)
