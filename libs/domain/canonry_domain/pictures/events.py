from msgspec import Struct

from canonry_domain.log.event import Recorded

PICTURES = "pictures"


class PictureText(Struct, frozen=True):
    prompt: str = ""
    """Empty once a message whose words it had is erased."""


class PictureMade(Recorded, frozen=True, kw_only=True):
    """Its bytes are kept beside the log, under its id. It quotes nothing, so edits spare it."""

    type = "picture.made"

    model: str
    safe: bool
    """The service's safe mode was on."""
    width: int
    height: int
    reference_ids: tuple[str, ...]
    """The earlier pictures that the service was shown."""
    text: PictureText

    @property
    def about(self) -> str:
        return PICTURES


class PictureRemoved(Recorded, frozen=True, kw_only=True):
    """It is anchored at the picture's message, so every fork that has one has the other."""

    type = "picture.removed"
    undoable = True

    picture_id: str

    @property
    def about(self) -> str:
        return PICTURES
