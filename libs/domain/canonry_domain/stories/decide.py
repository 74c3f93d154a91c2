from collections.abc import Callable, Sequence
from datetime import datetime

from canonry_domain.log.event import Event
from canonry_domain.stories.events import LibraryRef, StoryCreated, StoryText
from canonry_domain.stories.story import Participant
from canonry_domain.timeline.events import MessageWritten, SessionStarted
from canonry_domain.timeline.witnesses import stamp


def create_story(
    title: str,
    cast: Sequence[Participant],
    persona: Participant,
    *,
    greeting: str,
    at: datetime,
    new_id: Callable[[], str],
) -> list[Event]:
    """A story opens with its first session, and with the first character's greeting if any."""
    created = StoryCreated(
        cast=tuple(LibraryRef(member.id, member.revision) for member in cast),
        persona=LibraryRef(persona.id, persona.revision),
        text=StoryText(title, {person.id: person.name for person in (*cast, persona)}),
    )
    events: list[Event] = [
        created,
        SessionStarted(session_id=new_id(), anchor_id=None, at=at, fresh=True),
    ]
    if greeting:
        events.append(
            MessageWritten(
                message_id=new_id(),
                parent_id=None,
                speaker_id=cast[0].id,
                witnesses=stamp(created.story(1), cast[0].id, None),
                at=at,
                greeting=True,
                text=greeting,
            )
        )
    return events
