"""The scene, folded from the changes that a lens shows."""

from collections.abc import Iterable, Sequence
from typing import get_args

from msgspec import Struct

from canonry_domain.log.event import Event
from canonry_domain.log.record import Placed
from canonry_domain.memory.memory import Origin
from canonry_domain.recall.terms import normal
from canonry_domain.scene.events import AboutScene, EditText, SceneChanged, SceneEdited
from canonry_domain.scene.item import LEFT_BEHIND, SceneItem, SceneKind
from canonry_domain.timeline.lens import Lens
from canonry_domain.timeline.moment import Moment


class InScene(Struct, frozen=True):
    item: SceneItem
    placed: Placed[AboutScene]
    number: int
    """Its place among the items of its record."""
    origin: Origin
    known_to: tuple[str, ...]


def scene_of(records: Iterable[Placed[AboutScene]], lens: Lens) -> list[InScene]:
    scene: dict[tuple[str, ...], InScene] = {}
    for placed in sorted(filter(lens.sees, records), key=_order):
        added, removed = _changes(placed.event)
        for item in removed:
            scene.pop(item.key, None)
        for number, item in enumerate(added):
            old = scene.get(item.key)
            moved = item.kind == "place" and old and normal(old.item.value) != normal(item.value)
            # The player gives the whole scene, so what they kept is meant to stay.
            if moved and placed.source:
                scene = {key: e for key, e in scene.items() if e.item.kind not in LEFT_BEHIND}
            scene[item.key] = InScene(
                item, placed, number, lens.origin(placed), tuple(sorted(lens.hearers(placed)))
            )
    return sorted(scene.values(), key=lambda each: get_args(SceneKind).index(each.item.kind))


def edit_scene(
    now: Moment, scene: Sequence[InScene], wanted: Sequence[SceneItem], record_id: str
) -> list[Event]:
    now.story.require_no_turn()
    had = [each.item for each in scene]
    added = tuple(item for item in wanted if item not in had)
    removed = tuple(item for item in had if item not in wanted)
    edited = SceneEdited(record_id=record_id, anchor=now.anchor(), text=EditText(added, removed))
    return [edited]


def _changes(event: AboutScene) -> tuple[Sequence[SceneItem], Sequence[SceneItem]]:
    if isinstance(event, SceneEdited):
        return event.text.added, event.text.removed
    assert isinstance(event, SceneChanged)
    return ((), (event.text.item,)) if event.gone else ((event.text.item,), ())


def _order(placed: Placed[AboutScene]) -> tuple[tuple[int, bool], bool, int]:
    """Within a message a move comes first, or it would clear what was found on arriving."""
    event = placed.event
    moves = isinstance(event, SceneChanged) and event.text.item.kind == "place"
    return placed.position, not moves, placed.record.version
