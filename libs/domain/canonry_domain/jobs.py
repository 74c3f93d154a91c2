"""The background work that a story is owed."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from canonry_domain.company.events import PastGranted
from canonry_domain.log.event import ActionUndone, Event, Recorded
from canonry_domain.log.state import State
from canonry_domain.stories.events import PolicySet, StoryCreated
from canonry_domain.stories.story import Story
from canonry_domain.timeline.events import MessageEdited, MessageWritten, SessionStarted
from canonry_domain.timeline.message import Message

JobKind = Literal["embed", "extract", "merge", "promote"]


class Owed(Struct, frozen=True):
    kind: JobKind
    source_id: str
    revision: int = 0
    position: int = 0
    """A lane is worked in this order."""


def owed_for(events: Sequence[Event], state: State) -> Iterator[Owed]:
    """`state` has the rows that the events touched, as they left them."""
    story = state.story
    for event in events:
        match event:
            case MessageWritten() | MessageEdited():
                message = state.messages[event.message_id]
                yield Owed("embed", message.id, message.revision, story.version)
            case Recorded() if event.wording:
                yield Owed("embed", event.record_id, 0, story.version)
            # Not for the sessions that a story opens with, or that a fork copies.
            case SessionStarted() if not isinstance(events[0], StoryCreated):
                yield Owed("merge", event.record_id, 0, story.version)
            # Who had been told what decides which replies were echoes.
            case PolicySet() | ActionUndone(record_type=PastGranted.type):
                yield Owed("promote", str(story.version), 0, story.version)
    for message in state.messages.values():
        if needs_reading(message, story):
            yield Owed("extract", message.id, message.revision, message.depth)


def needs_reading(message: Message, story: Story) -> bool:
    """So a message that returns to the timeline unread is owed again, and one that leaves is not.

    A greeting waits until it is played on, or it would hold up the first reply on a server that
    takes one call at a time.
    """
    waiting = message.greeting and story.length == 1
    return message.live and message.extracted != message.revision and not waiting
