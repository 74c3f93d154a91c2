from msgspec import Struct


class Card(Struct, frozen=True, kw_only=True):
    """One revision of a character. Macros stay as written until a story fills them in."""

    name: str
    nickname: str = ""
    description: str = ""
    personality: str = ""
    scenario: str = ""
    first_message: str = ""
    alternate_greetings: tuple[str, ...] = ()
    system_prompt: str = ""
    post_history_instructions: str = ""
    creator: str = ""
    creator_notes: str = ""
    tags: tuple[str, ...] = ()

    @property
    def called(self) -> str:
        """What {{char}} stands for."""
        return self.nickname or self.name
