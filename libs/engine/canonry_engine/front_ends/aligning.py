"""Reading as much of a story as it takes to see where a front end's history fits."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from canonry_domain.front_ends.alignment import align
from canonry_domain.front_ends.habits import Habits
from canonry_domain.front_ends.history import MOST_LINES, Ask, History, read_history
from canonry_domain.front_ends.lines import Sent
from canonry_domain.front_ends.plan import Plan
from canonry_domain.front_ends.speakers import Speakers
from canonry_domain.front_ends.stretch import Stretch
from canonry_domain.timeline.lens import Path
from canonry_store import front_ends, paths, timeline
from canonry_store.view import View

# Deleted messages lie among those that a history shows, and joined ones count as one.
MESSAGES_A_LINE = 3
SPARE_MESSAGES = 64
LINES_SOUGHT = 8
MOST_SELECTIONS = 4


@dataclass(frozen=True)
class Aligned:
    history: History
    plan: Plan
    path: Path
    """The branch that the history is on."""


async def aligned(view: View, sent: Sequence[Sent], asks: Ask | None) -> Aligned:
    db, story_id, story = view.db, view.story_id, view.story
    reach = MESSAGES_A_LINE * min(len(sent), MOST_LINES) + SPARE_MESSAGES
    end = await front_ends.stretch(view, story.length - reach, story.length)
    habits = await _with_play_elsewhere(view, await front_ends.habits(db, story_id), end)

    def read() -> History:
        texts = [each.text for each in (*end.alternatives, *end.messages)]
        return read_history(sent, Speakers.of(sent, story), texts, habits, asks)

    async def through(message_id: str, depth: int) -> Aligned:
        path = await paths.last_played_through(db, story_id, story, message_id)
        there = view.looking(path=path)
        # Its next lines may lie beyond what was played elsewhere. No version writes two messages.
        between = min(sum(last + 1 - first for first, last in habits.elsewhere), MOST_LINES)
        beyond = depth + between + SPARE_MESSAGES
        stretch = await front_ends.stretch(there, depth - reach, beyond)
        return Aligned(history, await asyncio.to_thread(align, history, stretch, habits), path)

    history = await asyncio.to_thread(read)
    found = Aligned(history, await asyncio.to_thread(align, history, end, habits), view.lens.path)
    if not found.plan.overlaps and found.plan.last:
        texts = [each.text for each in history.lines if not each.doubtful][-LINES_SOUGHT:]
        if hit := await front_ends.find(db, story_id, texts):
            further = await through(*hit)
            found = further if further.plan.overlaps else found
    for _ in range(MOST_SELECTIONS):
        if chosen := found.plan.select:
            found = await through(chosen.id, chosen.depth)
    return found


async def _with_play_elsewhere(view: View, habits: Habits, end: Stretch) -> Habits:
    """What came after its last turn, or after its chat was imported, is not missing from it."""
    if habits.turn_id:
        since = (await timeline.turn(view.db, view.story_id, habits.turn_id)).ended
    else:
        since = max((each.born for each in end.messages if each.imported), default=None)
    if not (since and any(each.born > since for each in end.messages)):
        return habits
    spans = dict(habits.elsewhere) | {since + 1: view.story.version}
    return replace(habits, elsewhere=tuple(spans.items()))
