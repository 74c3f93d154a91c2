from datetime import datetime

from msgspec import Struct

from canonry_domain.problems import Invalid

NARRATOR_ID = "narrator"


class Participant(Struct, frozen=True):
    """A character or persona from the library, at the revision that the story plays."""

    id: str
    revision: int
    name: str


class Story(Struct, frozen=True, kw_only=True):
    """The one row that every decision starts from. The defaults are a story with no events."""

    version: int = 0
    title: str = ""
    cast: tuple[Participant, ...] = ()
    persona: Participant = Participant("", 0, "")
    present: tuple[str, ...] = ()

    head_id: str | None = None
    """The newest message."""
    head_at: datetime | None = None
    length: int = 0
    session: int = 0
    session_start: int = 0
    """How many messages came before this session."""
    window_start: int = 0
    """How many messages came before the transcript's window."""
    last_responder_id: str | None = None
    last_turn_id: str | None = None
    open_turn_id: str | None = None

    @property
    def names(self) -> dict[str, str]:
        people = (self.persona, *self.cast)
        return {person.id: person.name for person in people} | {NARRATOR_ID: "Narrator"}

    def character(self, character_id: str, field: str) -> Participant:
        """The cast member that a request's `field` names."""
        for member in self.cast:
            if member.id == character_id:
                return member
        raise Invalid(
            "not_in_cast",
            f"`{field}` names nobody in this story's cast. Use an id from its `cast`.",
        )

    def person(self, person_id: str, field: str) -> str:
        """The id in a request's `field`, which may also be the persona's or the narrator's."""
        return person_id if person_id in self.names else self.character(person_id, field).id

    def viewpoint(self, requested: str | None) -> str:
        """Whose eyes a read is through. The player's is the persona's, who witnesses all."""
        return self.person(requested, "viewpoint") if requested else self.persona.id
