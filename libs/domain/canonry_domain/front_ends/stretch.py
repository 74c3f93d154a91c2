from collections.abc import Sequence

from msgspec import Struct

from canonry_domain.front_ends.lines import key_of
from canonry_domain.stories.story import Story
from canonry_domain.timeline.message import Message


class Stretch(Struct, frozen=True, kw_only=True):
    """The part of a path that a front end's history is compared with."""

    story: Story
    messages: Sequence[Message]
    """In order, with the deleted ones."""
    alternatives: Sequence[Message] = ()
    """What stands off the path at the same depths."""
    last: Message | None = None
    """The path's last message, if the path goes on past `messages`."""

    @property
    def unplayed(self) -> bool:
        whole = not self.last and (not self.messages or self.messages[0].depth == 1)
        return whole and all(each.greeting or each.deleted for each in self.messages)

    def by_player(self, message: Message) -> bool:
        return message.speaker_id == self.story.persona.id

    def key(self, message: Message) -> str:
        return key_of(message.text, by_player=self.by_player(message))
