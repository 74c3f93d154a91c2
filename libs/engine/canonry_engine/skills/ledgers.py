"""The skills and outcomes of the stories last played, so that a turn reads only what is new."""

from dataclasses import dataclass, field

from canonry_domain.log.record import Placed
from canonry_domain.memory.knowledge import Withheld
from canonry_domain.skills.dossier import History, history_of
from canonry_domain.skills.events import AboutCharacter, skills_of
from canonry_domain.skills.outcomes import Outcomes, outcomes_of, spliced
from canonry_engine.open_stories import OpenStories
from canonry_store import records, skills
from canonry_store.view import View

MAX_BYTES = 50_000_000
BYTES_A_RECORD = 3_000


@dataclass(frozen=True)
class Ledger:
    """One character's."""

    version: int
    records: list[Placed[AboutCharacter]]
    outcomes: dict[str, Outcomes]
    settled: int
    """Before this depth the outcomes are the timeline's, whichever view they were read for."""


@dataclass
class _Entry:
    ledgers: dict[str, Ledger] = field(default_factory=dict)

    @property
    def size_bytes(self) -> int:
        return sum(
            len(each.records) * BYTES_A_RECORD + sum(o.nbytes for o in each.outcomes.values())
            for each in self.ledgers.values()
        )


class Ledgers(OpenStories[_Entry]):
    def __init__(self) -> None:
        super().__init__(_Entry, MAX_BYTES)

    async def history(self, view: View, withheld: Withheld) -> History:
        ledger = await self.read(view)
        lost = view.lens.forgotten(*view.lens.viewers)
        kept = [each for each in ledger.records if not (each.source and each.source.depth in lost)]
        return history_of(kept, ledger.outcomes, view.lens, withheld)

    async def read(self, view: View) -> Ledger:
        """The viewer's. `view` has to be on a snapshot, or under the story's lock."""
        (character_id,), lens, version = view.lens.viewers, view.lens, view.story.version
        if character_id not in view.story.skilled:
            return Ledger(version, [], {}, 0)
        async with self.holding(view.story_id, view.story) as entry:
            kept = entry.ledgers.get(character_id)
        sound = await _brought_up(kept if kept and kept.version <= version else None, view)
        settled = min(lens.path.shared_depth + 1, lens.played_depth)
        start = min(sound.settled, settled)
        later = outcomes_of(await skills.showings(view, start), lens.played_depth)
        ledger = Ledger(version, sound.records, spliced(sound.outcomes, start, later), settled)
        # A look at the past must not cost the next turn what is known of the present.
        entry.ledgers[character_id] = ledger if settled >= sound.settled else sound
        self.make_room()
        return ledger


async def _brought_up(kept: Ledger | None, view: View) -> Ledger:
    """What still holds of it at the view's version."""
    (character_id,), version = view.lens.viewers, view.story.version
    if kept and kept.version == version:
        return kept
    changed = await skills.changed_since(view, kept.version) if kept else None
    if not (kept and changed):
        return Ledger(version, await _records(view, character_id), {}, 0)
    moved = changed.message_depth
    stale = changed.records or (moved and any(p.record.position >= moved for p in kept.records))
    return Ledger(
        version,
        await _records(view, character_id) if stale else kept.records,
        kept.outcomes,
        min([kept.settled, *filter(None, (moved, changed.showing_depth))]),
    )


async def _records(view: View, character_id: str) -> list[Placed[AboutCharacter]]:
    return await records.about(view.db, view.story_id, AboutCharacter, [skills_of(character_id)])
