from msgspec import Struct

from canonry_domain.extraction.events import Extractor
from canonry_domain.log.event import Recorded
from canonry_domain.scene.item import SceneItem

SCENE = "scene"


class AboutScene(Recorded, frozen=True, kw_only=True):
    @property
    def about(self) -> str:
        return SCENE


class ChangeText(Struct, frozen=True):
    item: SceneItem
    quote: str


class SceneChanged(AboutScene, frozen=True, kw_only=True):
    type = "scene.changed"

    gone: bool
    extractor: Extractor
    text: ChangeText

    @property
    def quote(self) -> str:
        return self.text.quote


class EditText(Struct, frozen=True):
    added: tuple[SceneItem, ...]
    removed: tuple[SceneItem, ...]


class SceneEdited(AboutScene, frozen=True, kw_only=True):
    """Only what the player changed, since the rest of their scene may hold secrets."""

    type = "scene.edited"
    undoable = True

    text: EditText
