"""Pictures that a story asks for by itself."""

from collections.abc import Iterator, Sequence

from canonry_domain.log.event import Event
from canonry_domain.owed import Owed
from canonry_domain.stories.story import Story
from canonry_domain.timeline.events import MessageWritten

UNASKED = 1
"""The `revision` of a job that names a reply and finds out if it is due. Others name an order."""


def pictures_owed(events: Sequence[Event], story: Story) -> Iterator[Owed]:
    for event in events if story.settings.picture_every else ():
        if isinstance(event, MessageWritten) and event.generated:
            yield Owed("picture", event.message_id, UNASKED, event.depth)
