from msgspec import Struct

from canonry_domain.stories.story import Participant, not_in_cast


class Company(Struct, frozen=True):
    cast: tuple[Participant, ...]
    present: tuple[str, ...]

    def member(self, character_id: str, field: str) -> Participant:
        for member in self.cast:
            if member.id == character_id:
                return member
        raise not_in_cast(field)
