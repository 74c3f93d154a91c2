"""Reading a story twice by its ordinary rules: as it is, and as some events would leave it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from msgspec.structs import replace

from canonry_domain.impact.prospect import Prospect
from canonry_domain.log.event import Entry, Event
from canonry_domain.log.record import Placed
from canonry_domain.memory.events import AboutMemory
from canonry_domain.memory.knowledge import Knowledge, know
from canonry_domain.scene.events import SCENE_EDITS, SceneChanged, SceneEdited
from canonry_domain.scene.scene import CHANGES_KEPT_A_KIND, InScene, scene_of
from canonry_domain.threads.events import THREADS, AboutThread
from canonry_domain.threads.thread import Thread, threads_of
from canonry_domain.timeline.lens import Lens
from canonry_engine.scene import last_changes
from canonry_engine.scope import Scope
from canonry_store import memory, records
from canonry_store.log.projection import foresee
from canonry_store.view import View


@dataclass(frozen=True)
class Foresight:
    view: View
    prospect: Prospect
    lens: Lens
    """The player's, afterwards."""
    records: list[Placed[AboutMemory]]
    """Those of every memory that could move, and of every one that withholds a quote."""
    before: Knowledge
    after: Knowledge

    @classmethod
    async def of(cls, scope: Scope, view: View, events: Sequence[Event]) -> Self:
        db, story_id, story = view.db, view.story_id, view.story
        who = {"actor": scope.author.actor, "correlation_id": scope.author.correlation_id}
        numbered = enumerate(events, story.version + 1)
        entries = [Entry(version=v, at=scope.engine.now(), event=e, **who) for v, e in numbered]
        rows = (await foresee(db, story_id, story, entries)).after
        prospect = Prospect(entries, rows)

        lens = replace(view.lens, played_depth=await view.played_depth(but=prospect.deleted_ids))
        unplayed = lens.played_depth, view.lens.played_depth
        ids = await memory.resting_on(db, story_id, list(rows.messages), depths=unplayed)
        ids |= rows.memories.keys() | await memory.ids_ruled_on(view, pins=False)
        related = [each.id for each in await memory.related(db, story_id, ids)]
        found = await records.about(db, story_id, AboutMemory, related)
        before = know(found, view.lens, story.policy)
        after = know(prospect.of(found, AboutMemory), lens, story.policy)
        return cls(view, prospect, lens, found, before, after)

    def knowledge_of(self, person_id: str) -> tuple[Knowledge, Knowledge]:
        lens, policy = replace(self.lens, viewers=(person_id,)), self.view.story.policy
        would_be = self.prospect.of(self.records, AboutMemory)
        return know(self.records, lens, policy), know(would_be, lens, policy)

    async def threads(self) -> tuple[list[Thread], list[Thread]]:
        steps = await self.view.holding(AboutThread, THREADS)
        return (
            threads_of(steps, self.view.lens, self.before.withheld),
            threads_of(self.prospect.of(steps, AboutThread), self.lens, self.after.withheld),
        )

    async def scenes(self) -> tuple[list[InScene], list[InScene]]:
        view, changed_ids = self.view, list(self.prospect.rows.messages)
        # For each change that goes, an older one comes back into those that are kept.
        going = await records.derived_from(view.db, view.story_id, changed_ids)
        changes = await last_changes(view, CHANGES_KEPT_A_KIND + len(going))
        edits = await view.holding(SceneEdited, SCENE_EDITS)
        would_be = self.prospect.of(changes, SceneChanged)
        return (
            scene_of([*changes, *edits], view.lens, self.before.withheld),
            scene_of([*would_be, *edits], self.lens, self.after.withheld),
        )
