from typing import Self

from msgspec import Struct
from msgspec.structs import asdict, replace

from canonry_domain.log.event import Event
from canonry_domain.memory.policy import Policy
from canonry_domain.stories.story import ForkPoint, Participant, StorySettings


class LibraryRef(Struct, frozen=True):
    id: str
    revision: int


class StoryText(Struct, frozen=True):
    title: str
    persona_name: str


class StoryCreated(Event, frozen=True, kw_only=True):
    type = "story.created"

    persona: LibraryRef
    forked_from: ForkPoint | None = None
    demo: bool = False
    seed: str = ""
    text: StoryText

    @property
    def participant(self) -> Participant:
        return Participant(self.persona.id, self.persona.revision, self.text.persona_name)


class StoryRenamed(Event, frozen=True, kw_only=True):
    type = "story.renamed"

    text: str


class PersonRevised(Event, frozen=True, kw_only=True):
    """A character or the persona was edited in the library. It holds on every branch."""

    type = "person.revised"

    person: LibraryRef
    text: tuple[str, ...]
    """A name, and then aliases."""

    @property
    def participant(self) -> Participant:
        return Participant(self.person.id, self.person.revision, self.text[0], self.text[1:])


class SettingsText(Struct, frozen=True):
    """These are left blank in the event's `settings`."""

    authors_note: str = ""
    intensity_note: str = ""
    picture_style: str = ""


class SettingsChanged(Event, frozen=True, kw_only=True):
    type = "settings.changed"

    settings: StorySettings
    text: SettingsText

    @classmethod
    def to(cls, settings: StorySettings) -> Self:
        text = SettingsText(settings.authors_note, settings.intensity_note, settings.picture_style)
        return cls(settings=replace(settings, **asdict(SettingsText())), text=text)

    @property
    def whole(self) -> StorySettings:
        return replace(self.settings, **asdict(self.text))


class PolicySet(Event, frozen=True, kw_only=True):
    type = "policy.set"

    policy: Policy


class PolicyReverted(PolicySet, frozen=True, kw_only=True):
    """The last change that stood was taken back. `policy` is what held before it."""

    type = "policy.reverted"
