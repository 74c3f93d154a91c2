from msgspec import Struct

from canonry_domain.log.event import Event
from canonry_domain.memory.policy import Policy
from canonry_domain.stories.story import Participant, StorySettings


class LibraryRef(Struct, frozen=True):
    id: str
    revision: int


class ForkPoint(Struct, frozen=True):
    story_id: str
    message_id: str


class StoryText(Struct, frozen=True):
    title: str
    persona_name: str


class StoryCreated(Event, frozen=True, kw_only=True):
    type = "story.created"

    persona: LibraryRef
    forked_from: ForkPoint | None = None
    text: StoryText

    @property
    def participant(self) -> Participant:
        return Participant(self.persona.id, self.persona.revision, self.text.persona_name)


class SettingsChanged(Event, frozen=True, kw_only=True):
    type = "settings.changed"

    settings: StorySettings


class PolicySet(Event, frozen=True, kw_only=True):
    type = "policy.set"

    policy: Policy
