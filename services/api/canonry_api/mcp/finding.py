"""Tools that say which stories there are, and where one stands."""

from typing import Annotated, Literal

from msgspec import Meta

from canonry_api.http.bodies import Body
from canonry_api.http.pages import provide_page
from canonry_api.mcp.naming import InStory, Opened, Viewpoint
from canonry_api.mcp.playing import Message, Wait, question_in_words, show, wait_for
from canonry_api.mcp.tool import Result, tool
from canonry_domain.threads.kinds import ThreadKind
from canonry_domain.timeline.turn import Turn
from canonry_domain.timeline.turns import can_retry
from canonry_engine import scene, threads
from canonry_engine.company import get_known_company
from canonry_engine.paging import Range
from canonry_engine.scope import Caller, Looking
from canonry_engine.stories import overviews
from canonry_engine.timeline import messages

STORIES_A_PAGE = 50
ANSWER_SECONDS = 5


class Listing(Body, kw_only=True):
    search: Annotated[str, Meta(description="Words of a title or of names.")] | None = None
    cursor: Annotated[str, Meta(description="The last page's `next`.")] | None = None


class Asking(InStory, kw_only=True):
    viewpoint: Viewpoint | None = None
    messages: Annotated[int, Meta(ge=0, le=200, description="How many of the newest.")] = 6
    wait_seconds: Wait = 0


class Listed(Result, kw_only=True):
    id: str
    title: str
    cast: list[str]
    played_on: str


class Stories(Result, kw_only=True):
    stories: list[Listed]
    next: str | None = None


class Member(Result, kw_only=True):
    id: str
    name: str
    present: bool


class Thread(Result, kw_only=True):
    id: str
    kind: ThreadKind
    text: str


class Unfinished(Result, kw_only=True):
    state: Literal["running", "asking", "failed"]
    code: str | None = None
    detail: str | None = None


class Status(Result, kw_only=True):
    id: str
    title: str
    player: str
    cast: list[Member]
    scene: list[str]
    threads: Annotated[list[Thread], Meta(description="Open promises, debts and questions.")]
    messages: Annotated[list[Message], Meta(description="The newest, in order.")]
    turn: Annotated[Unfinished | None, Meta(description="While a reply is owed.")] = None
    pending_jobs: (
        Annotated[int, Meta(description="Memory still being made. Not with a viewpoint.")] | None
    ) = None


@tool("list_stories")
async def list_stories(caller: Caller, asked: Listing) -> Stories:
    """The stories that you can open, the last played first."""
    page = await provide_page(STORIES_A_PAGE, asked.cursor)
    wanted = overviews.Wanted(
        search=asked.search or "", character_id=None, forked_from=None, deleted=False, owed=False
    )
    found = await overviews.list_stories(caller, page, wanted)
    listed = [
        Listed(
            id=each.id,
            title=each.story.title,
            cast=[member.name for member in each.company.cast],
            played_on=each.played_at.date().isoformat(),
        )
        for each in found.items
    ]
    return Stories(stories=listed, next=None if found.next is None else str(found.next))


@tool("get_story", "get_scene", "list_threads", "list_messages", "get_turn")
async def status(story: Opened, asked: Asking) -> Status:
    """Where a story stands: its cast, the scene, open threads and the newest messages, with their
    ids. With `wait_seconds` it first waits for a reply that is being written.
    """
    scope, looking = story.scope, story.looking(asked.viewpoint)
    overview = await overviews.get_story(scope, looking)
    if asked.wait_seconds and (running := _unfinished(overview, looking)):
        if not looking.viewpoint and await question_in_words(story):
            # The agent may be waiting for the player's answer, or may not have heard of it yet.
            seconds = min(asked.wait_seconds, ANSWER_SECONDS)
            await wait_for(story, running, seconds, until_asked=False)
        else:
            await wait_for(story, running, asked.wait_seconds, until_asked=not looking.viewpoint)
        overview = await overviews.get_story(scope, looking)
    newest = Range(limit=asked.messages or 1, descending=True)
    said = await messages.list_messages(scope, newest, looking, deleted=False, after_id=None)
    company, turn = await get_known_company(scope, looking), _unfinished(overview, looking)
    return Status(
        id=overview.id,
        title=overview.story.title,
        player=overview.story.persona.name,
        cast=[Member(id=e.id, name=e.name, present=e.id in company.present) for e in company.cast],
        scene=[each.item.text for each in await scene.get_scene(scope, looking)],
        threads=[
            Thread(id=each.id, kind=each.kind, text=each.text)
            for each in await threads.list_threads(scope, looking, None)
            if each.state != "closed"
        ],
        messages=[show(story, each.message) for each in reversed(said.items[: asked.messages])],
        turn=await _show_turn(story, turn, looking) if turn else None,
        # It would tell a character that something was said out of their hearing.
        pending_jobs=None if looking.viewpoint else overview.pending_jobs,
    )


def _unfinished(overview: overviews.Overview, looking: Looking) -> Turn | None:
    story, turn = overview.story, overview.last_turn
    if turn is None or story.viewpoint(looking.viewpoint) not in turn.task.witnesses:
        return None
    return turn if turn.state == "running" or can_retry(story, turn) else None


async def _show_turn(story: Opened, turn: Turn, looking: Looking) -> Unfinished:
    if turn.failure:
        return Unfinished(state="failed", code=turn.failure.code, detail=turn.failure.detail)
    # No character witnesses a call of a tool.
    detail = None if looking.viewpoint else await question_in_words(story)
    return Unfinished(state="asking" if detail else "running", detail=detail)
