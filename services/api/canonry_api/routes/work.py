"""A story's background work, and its calls to models."""

from datetime import datetime
from typing import Annotated, Literal

from litestar import Router, get, post
from msgspec import Meta, Struct

from canonry_api.http.bodies import shown_as
from canonry_api.http.callers import TheStory
from canonry_api.http.pages import Page, ThePage, page_of
from canonry_domain.owed import JobKind
from canonry_engine.jobs import backlog, status
from canonry_engine.models import metering
from canonry_engine.routes import Purpose


class JobError(Struct):
    code: str
    detail: str


class Job(Struct):
    kind: JobKind
    source_id: str
    state: Literal["waiting", "running", "backing_off", "failed", "blocked", "paused"]
    backlog: bool
    attempts: int
    error: JobError | None


class Work(Struct):
    kind: JobKind
    left: Annotated[int, Meta(description="Messages, or for `summarise` cuts.")]
    failed: int
    calls: Annotated[int, Meta(description="An estimate.")]


class Approval(Struct):
    """An estimate of what these hosts, which are not on a private address, would be sent."""

    hosts: list[str]
    calls: int
    prompt_tokens: int


class Backlog(Struct):
    state: backlog.State
    messages: Annotated[int, Meta(description="How many were imported.")]
    kinds: Annotated[list[Work], Meta(description="Those that have any left or failed.")]
    approval: Approval | None


class Call(Struct):
    """Tokens are as the server counted them, and null where it did not."""

    at: datetime
    correlation_id: str
    purpose: Purpose
    provider_id: str
    model: str
    outcome: Annotated[str, Meta(description="`complete`, `length`, `cancelled` or an error code.")]
    prompt_tokens: int | None
    cached_tokens: int | None
    reply_tokens: int | None
    first_token_ms: int | None
    total_ms: int
    cost: Annotated[float | None, Meta(description="In US dollars. Null if it is not known.")]


@get("/jobs")
async def list_jobs(story: TheStory, page: ThePage) -> Page[Job]:
    """What the story is still owed, those in trouble first. A `blocked` job has no model."""
    return page_of(await status.list_jobs(story, page), shown_as(Job))


@post("/jobs/retry", status_code=204)
async def retry_jobs(story: TheStory) -> None:
    await status.retry_jobs(story)


@get("/backlog")
async def get_backlog(story: TheStory) -> Backlog:
    """The work left from an import, or from a change that reached far back."""
    return shown_as(Backlog)(await backlog.get_backlog(story))


@post("/backlog/pause", status_code=200)
async def pause_backlog(story: TheStory) -> Backlog:
    """Live play, and the work that it is owed, go on."""
    return shown_as(Backlog)(await backlog.set_paused(story, paused=True))


@post("/backlog/resume", status_code=200)
async def resume_backlog(story: TheStory) -> Backlog:
    return shown_as(Backlog)(await backlog.set_paused(story, paused=False))


@post("/backlog/approve", status_code=200)
async def approve_backlog(story: TheStory) -> Backlog:
    """Let the hosts in `approval` work through this story's backlog."""
    return shown_as(Backlog)(await backlog.approve(story))


@get("/calls")
async def list_calls(story: TheStory, ordered_page: ThePage) -> Page[Call]:
    """Every call to a chat model that was made for the story, with its tokens, time and cost."""
    return page_of(await metering.list_calls(story, ordered_page), shown_as(Call))


story_router = Router(
    "/",
    tags=["Background work"],
    route_handlers=[
        list_jobs,
        retry_jobs,
        get_backlog,
        pause_backlog,
        resume_backlog,
        approve_backlog,
        list_calls,
    ],
)
