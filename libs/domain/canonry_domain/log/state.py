from msgspec import Struct, field

from canonry_domain.log.record import Record
from canonry_domain.memory.memory import Memory
from canonry_domain.stories.story import Story
from canonry_domain.timeline.message import Message
from canonry_domain.timeline.turn import Turn


class State(Struct):
    """A story's projections: all of them in a rebuild, and in an append only the rows touched."""

    story: Story = field(default_factory=Story)
    messages: dict[str, Message] = {}
    turns: dict[str, Turn] = {}
    records: dict[str, Record] = {}
    memories: dict[str, Memory] = {}
