from msgspec import Struct

from canonry_domain.log.event import Event
from canonry_domain.stories.story import Participant, Story


class LibraryRef(Struct, frozen=True):
    id: str
    revision: int


class StoryText(Struct, frozen=True):
    title: str
    names: dict[str, str]


class StoryCreated(Event, frozen=True, kw_only=True):
    type = "story.created"

    cast: tuple[LibraryRef, ...]
    persona: LibraryRef
    text: StoryText

    def story(self, version: int) -> Story:
        def named(ref: LibraryRef) -> Participant:
            return Participant(ref.id, ref.revision, self.text.names[ref.id])

        return Story(
            version=version,
            title=self.text.title,
            cast=tuple(map(named, self.cast)),
            persona=named(self.persona),
            present=tuple(member.id for member in self.cast),
        )
