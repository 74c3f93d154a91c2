from msgspec import Struct

from canonry_domain.extraction.events import Extractor
from canonry_domain.log.event import Recorded
from canonry_domain.scene.item import SceneItem, SceneKind

SCENE_EDITS = "scene edits"


def changes_of(kind: SceneKind) -> str:
    return f"scene {kind}"


class ChangeText(Struct, frozen=True):
    item: SceneItem
    quote: str


class SceneChanged(Recorded, frozen=True, kw_only=True):
    type = "scene.changed"

    gone: bool
    extractor: Extractor
    text: ChangeText

    @property
    def quote(self) -> str:
        return self.text.quote

    @property
    def gist(self) -> str:
        return self.text.item.value

    @property
    def about(self) -> str:
        return changes_of(self.text.item.kind)


class EditText(Struct, frozen=True):
    added: tuple[SceneItem, ...]
    removed: tuple[SceneItem, ...]


class SceneEdited(Recorded, frozen=True, kw_only=True):
    """Only what the player changed, since the rest of their scene may hold secrets."""

    type = "scene.edited"
    undoable = True

    text: EditText

    @property
    def about(self) -> str:
        return SCENE_EDITS
