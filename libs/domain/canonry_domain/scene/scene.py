"""The scene, folded from the changes that a lens shows."""

from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from msgspec import Struct

from canonry_domain.log.event import Event
from canonry_domain.log.record import Placed
from canonry_domain.memory.knowledge import Withheld
from canonry_domain.memory.memory import Origin
from canonry_domain.recall.terms import normal
from canonry_domain.scene.events import EditText, SceneChanged, SceneEdited
from canonry_domain.scene.item import LEFT_BEHIND, SceneItem, SceneKind
from canonry_domain.timeline.lens import Lens
from canonry_domain.timeline.moment import Moment

KINDS: tuple[SceneKind, ...] = get_args(SceneKind)
# What models never clear away fades, and a scene costs the same however long the story is.
CHANGES_KEPT_A_KIND = 20


class InScene(Struct, frozen=True):
    item: SceneItem
    placed: Placed[SceneChanged | SceneEdited]
    number: int
    """Its place among the items of its record."""
    gone: bool
    origin: Origin
    known_to: tuple[str, ...]

    @property
    def id(self) -> str:
        return f"{self.placed.record.id}.{self.number}"

    @property
    def order(self) -> tuple[tuple[int, bool], bool, int]:
        """Within a message a move comes first, or it would clear what was found on arriving."""
        moves = self.item.kind == "place" and self.placed.source is not None
        return self.placed.position, not moves, self.placed.record.version


def scene_of(
    records: Iterable[Placed[SceneChanged | SceneEdited]],
    lens: Lens,
    withheld: Withheld,
) -> list[InScene]:
    changes = [
        change
        for placed in filter(lens.sees, records)
        if not lens.loops or lens.loops.outlasts(placed)
        for change in _changes(placed, lens)
    ]
    scene: dict[tuple[str, ...], InScene] = {}
    # What is withheld still counts as a change, or forgetting it would bring back what had faded.
    for change in _recent(changes):
        if not change.gone and change.placed.rests_on(withheld):
            continue
        item, old = change.item, scene.get(change.item.key)
        moved = item.kind == "place" and old and normal(old.item.value) != normal(item.value)
        # The player gives the whole scene, so what they kept is meant to stay.
        if moved and change.placed.source:
            scene = {key: e for key, e in scene.items() if e.item.kind not in LEFT_BEHIND}
        if change.gone:
            scene.pop(item.key, None)
        else:
            scene[item.key] = change
    return sorted(scene.values(), key=lambda each: KINDS.index(each.item.kind))


class Sights(Struct, frozen=True, kw_only=True):
    """The scene from each side that an edit has to put right."""

    players: Sequence[SceneItem]
    public: Sequence[SceneItem]
    """With nothing from a whisper."""
    present: Sequence[Sequence[SceneItem]]


def edit_scene(
    now: Moment, had: Sights, wanted: Sequence[SceneItem], record_id: str
) -> list[Event]:
    """What the player changed, and what anyone present missed of the scene that is public."""
    now.story.require_no_turn()
    missed = {item for item in had.public if any(item not in theirs for theirs in had.present)}
    added = tuple(item for item in wanted if item not in had.players or item in missed)
    keys = {item.key for item in (*wanted, *had.public)}
    stale = (item for theirs in had.present for item in theirs if item.key not in keys)
    removed = tuple(dict.fromkeys((*(item for item in had.players if item not in wanted), *stale)))
    edited = SceneEdited(record_id=record_id, anchor=now.anchor(), text=EditText(added, removed))
    return [edited]


def _changes(placed: Placed[SceneChanged | SceneEdited], lens: Lens) -> Iterator[InScene]:
    event = placed.event
    if isinstance(event, SceneChanged):
        changes = [(event.text.item, event.gone)]
    else:
        changes = [(item, True) for item in event.text.removed]
        changes += [(item, False) for item in event.text.added]
    known_to = tuple(sorted(lens.hearers(placed)))
    for number, (item, gone) in enumerate(changes):
        yield InScene(item, placed, number, gone, lens.origin(placed), known_to)


def _recent(changes: list[InScene]) -> list[InScene]:
    """In order, from the oldest change that each kind keeps."""
    changes.sort(key=lambda change: change.order)
    cuts = {}
    for kind in KINDS:
        made = [each for each in changes if each.item.kind == kind and each.placed.source]
        if len(made) >= CHANGES_KEPT_A_KIND:
            cuts[kind] = made[-CHANGES_KEPT_A_KIND].order
    if "place" in cuts:  # A move before the cut would have cleared these.
        cuts |= {kind: max(cuts["place"], cuts.get(kind, cuts["place"])) for kind in LEFT_BEHIND}
    return [each for each in changes if each.order >= cuts.get(each.item.kind, each.order)]
