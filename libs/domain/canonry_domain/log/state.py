from msgspec import Struct, field

from canonry_domain.memory.memory import Evidence, Memory
from canonry_domain.stories.story import Story
from canonry_domain.timeline.message import Message, Session
from canonry_domain.timeline.turn import Turn


class State(Struct):
    """A story's projections: all of them in a rebuild, and in an append only the rows touched."""

    story: Story = field(default_factory=Story)
    sessions: dict[str, Session] = {}
    messages: dict[str, Message] = {}
    turns: dict[str, Turn] = {}
    memories: dict[str, Memory] = {}
    evidence: dict[str, Evidence] = {}
