"""A story's log."""

from collections.abc import AsyncIterator
from datetime import datetime
from typing import Annotated, Any

from litestar import Response, Router, get, post
from litestar.params import FromQuery, HeaderParameter, QueryParameter
from litestar.response import ServerSentEvent, ServerSentEventMessage
from msgspec import Meta, Struct

from canonry_api.http.bodies import shown_as
from canonry_api.http.callers import TheCaller, TheStory
from canonry_api.http.compression import STREAMS
from canonry_api.http.looking import Spoilers, as_id
from canonry_api.http.pages import Page, ThePage, page_of
from canonry_api.http.problems import describe
from canonry_api.http.progress import with_progress
from canonry_api.http.request import ApiRequest
from canonry_api.http.streams import EVENT_STREAM, event
from canonry_domain.log.event import Source
from canonry_domain.problems import Invalid
from canonry_domain.timeline.decide import YEARS
from canonry_engine.progress import Report
from canonry_engine.scope import Caller
from canonry_engine.stories import changes, log


class Event(Struct):
    version: int
    type: str
    schema: int
    at: datetime
    actor: str
    correlation_id: str
    sources: list[Source]
    payload: dict[str, Any]
    text: Annotated[Any, Meta(description="All of the event's free text.")]


class Rebuilt(Struct):
    events: int
    digest_before: str
    digest_after: str


@get("/events")
async def list_events(
    story: TheStory,
    ordered_page: ThePage,
    types: Annotated[
        list[str] | None,
        QueryParameter(name="type", description="Such as `memory.pinned`, or all of `memory`."),
    ] = None,
    actor: Annotated[str | None, QueryParameter(description="A user's id, or `system`.")] = None,
    correlation_id: FromQuery[str | None] = None,
    about: Annotated[
        str | None, QueryParameter(description="An id anywhere in `sources` or `payload`.")
    ] = None,
    search: Annotated[str | None, QueryParameter(description="Words in its `text`.")] = None,
    since: FromQuery[datetime | None] = None,
    until: FromQuery[datetime | None] = None,
    spoilers: Spoilers = False,
) -> Page[Event]:
    """Those that meet every filter. `type` can be given several times."""
    wanted = log.Wanted(
        types=types or (),
        actor=as_id(actor),
        correlation_id=as_id(correlation_id),
        about=as_id(about),
        search=as_id(search),
        since=_zoned(since, "since"),
        until=_zoned(until, "until"),
        spoilers=spoilers,
    )
    return page_of(await log.list_events(story, ordered_page, wanted), shown_as(Event))


@get("/events/stream", media_type=EVENT_STREAM, opt={STREAMS: True})
async def stream_events(
    caller: TheCaller,
    story: TheStory,
    after: Annotated[
        int | None, QueryParameter(ge=0, description="A version. By default the story's own.")
    ] = None,
    last_event_id: Annotated[
        int | None, HeaderParameter(name="Last-Event-ID", ge=0, description="It outranks `after`.")
    ] = None,
) -> ServerSentEvent:
    """Each event after a version, as a `change` with its version as id, and then new ones live.

    It ends with an `error` once the caller has lost the story. If it just ends, resume it.
    """
    start = await changes.starting_version(story, after if last_event_id is None else last_event_id)
    return ServerSentEvent(_changes(caller, story.story_id, start))


@post("/rebuild", status_code=200, opt={STREAMS: True})
async def rebuild(request: ApiRequest, story: TheStory) -> Response[Rebuilt]:
    """Fold the log into fresh projections. Equal digests mean that nothing had drifted.

    Play goes on meanwhile. It streams its progress as a replay does.
    """

    async def work(report: Report) -> Rebuilt:
        return shown_as(Rebuilt)(await log.rebuild_story(story, report))

    return await with_progress(request, work)


async def _changes(
    caller: Caller, story_id: str, after: int
) -> AsyncIterator[ServerSentEventMessage]:
    # An id with no data, so that a client which is cut off before any change resumes from here.
    yield ServerSentEventMessage(data=None, id=after, sep="\n")
    try:
        async for rows in changes.follow(caller, story_id, after):
            for row in rows:
                yield event("change", shown_as(Event)(row), row.version)
            if not rows:
                yield ServerSentEventMessage(data=None, comment="waiting", sep="\n")
    except Exception as error:  # The status is long sent, so this is the only way to tell.
        yield event("error", describe(error))


def _zoned(at: datetime | None, field: str) -> datetime | None:
    if at and (at.tzinfo is None or at.year not in YEARS):
        raise Invalid("invalid_time", f"`{field}` must be a time like 2030-01-31T18:00:00Z.")
    return at


story_router = Router("/", tags=["Log"], route_handlers=[list_events, stream_events, rebuild])
