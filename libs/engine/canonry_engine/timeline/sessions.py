from canonry_domain.log.event import Event
from canonry_domain.timeline import decide
from canonry_domain.timeline.events import FRESH_SESSIONS, IDLE_SESSIONS, SessionStarted
from canonry_engine.ids import new_id
from canonry_engine.scope import NOW, Looking, Scope
from canonry_store.view import View


async def start_session(scope: Scope) -> SessionStarted:
    """The new session, or the current one if nothing has been said in it yet."""
    async with scope.view() as view:
        was = await view.moment()
    proposed_id = was.session.record_id if decide.session_is_unused(was) else new_id()

    async def started(view: View) -> list[Event]:
        events = decide.start_session(await view.moment(), proposed_id, scope.engine.now())
        return [] if proposed_id == was.session.record_id else events

    session_id = await scope.change(started, creates=proposed_id)
    sessions = await list_sessions(scope)
    return next((session for session in sessions if session.record_id == session_id), sessions[-1])


async def list_sessions(scope: Scope, looking: Looking = NOW) -> list[SessionStarted]:
    async with scope.view(looking) as view:
        found = await view.holding(SessionStarted, FRESH_SESSIONS, IDLE_SESSIONS)
    return sorted((each.event for each in found), key=lambda session: session.position)
