"""Adding to the timeline without asking for a reply, and reading it."""

from datetime import datetime

from canonry_domain.log.event import Event
from canonry_domain.stories.story import Story
from canonry_domain.timeline import decide
from canonry_domain.timeline.decide import Line
from canonry_domain.timeline.message import Message, Session
from canonry_engine.ids import new_id
from canonry_engine.paging import Range, Slice, by_position, one_more
from canonry_engine.scope import Scope
from canonry_engine.timeline.endings import end_abandoned_turns
from canonry_store import timeline
from canonry_store.database import Db


async def add_message(scope: Scope, line: Line, at: datetime | None) -> Message:
    decide.check_text(line.text, scope.engine.settings.limits)
    proposed_id = new_id()

    async def written(_: Db, story: Story) -> list[Event]:
        when = at or scope.engine.now()
        return decide.add_message(story, line, message_id=proposed_id, at=when, new_id=new_id)

    await end_abandoned_turns(scope.engine, scope.story_id)
    return await get_message(scope, await scope.append(written, creates=proposed_id))


async def get_message(scope: Scope, message_id: str) -> Message:
    async with scope.engine.database.connection() as db:
        return await timeline.message(db, scope.story_id, message_id)


async def list_messages(scope: Scope, asked: Range) -> Slice[Message]:
    async with scope.engine.database.connection() as db:
        found = await timeline.messages(db, scope.story_id, one_more(asked))
    return by_position(found, asked, lambda message: message.depth)


async def start_session(scope: Scope) -> Session:
    """The new session, or the current one if nothing has been said in it yet."""
    story, sessions = await scope.story(), await list_sessions(scope)
    proposed_id = sessions[-1].id if story.length == story.window_start else new_id()

    async def started(_: Db, story: Story) -> list[Event]:
        if proposed_id == sessions[-1].id:
            return []
        return decide.start_session(story, proposed_id, scope.engine.now())

    await end_abandoned_turns(scope.engine, scope.story_id)
    session_id = await scope.append(started, creates=proposed_id)
    sessions = await list_sessions(scope)
    return next((session for session in sessions if session.id == session_id), sessions[-1])


async def list_sessions(scope: Scope) -> list[Session]:
    async with scope.engine.database.connection() as db:
        return await timeline.sessions(db, scope.story_id)
