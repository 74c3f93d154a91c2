"""A front end's lines as messages."""

from collections.abc import Callable, Sequence
from datetime import datetime

from msgspec.structs import replace

from canonry_domain.log.event import Event
from canonry_domain.log.state import State
from canonry_domain.timeline import decide, fold
from canonry_domain.timeline.decide import Line
from canonry_domain.timeline.events import MessageWritten, SessionStarted
from canonry_domain.timeline.moment import Moment

# Of a chat that is brought along, all but this many lines wait behind live play, as an import does.
LIVE_LINES = 16


def write_lines(
    now: Moment, lines: Sequence[Line], *, at: datetime, new_id: Callable[[], str]
) -> list[Event]:
    """Those that open a story before the player has spoken are its greetings."""
    events: list[Event] = []
    state = State(story=now.story)
    for number, line in enumerate(lines):
        for event in decide.add_message(now, line, message_id=new_id(), at=at, new_id=new_id):
            if isinstance(event, SessionStarted):
                now = replace(now, session=event)
            elif isinstance(event, MessageWritten):
                opens = line.speaker_id is not None and (not now.head or now.head.greeting)
                event = replace(event, imported=number < len(lines) - LIVE_LINES, greeting=opens)
                fold.evolve(state, event)
                now = replace(now, head=state.messages[event.message_id])
            events.append(event)
    return events
