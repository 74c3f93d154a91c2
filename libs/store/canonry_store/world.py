"""Reading a story's scenario, and the records that its world is folded from."""

from collections.abc import Sequence

from canonry_domain.log.event import Recorded
from canonry_domain.log.record import Placed
from canonry_domain.scenarios.scenario import Scenario
from canonry_domain.world.events import SCENARIO, WORLD_CHANGES, ScenarioStarted
from canonry_store import records
from canonry_store.database import Db
from canonry_store.view import Arguments, View


async def scenario(db: Db, story_id: str) -> Scenario:
    (started,) = await records.about(db, story_id, ScenarioStarted, [SCENARIO])
    return started.event.text


async def changes_seen(view: View, after_depth: int) -> list[tuple[int, int]]:
    """The position and version of each change whose source the viewers know."""
    args = Arguments()
    query = f"""
        SELECT position, version FROM records r WHERE story_id = $1
        AND about = {args(WORLD_CHANGES)} AND position > {args(after_depth)} AND {view.sees(args)}
    """
    return [(row[0], row[1]) for row in await view.db.fetch(query, view.story_id, *args)]


async def changes_at(view: View, seen: Sequence[tuple[int, int]]) -> list[Placed[Recorded]]:
    if not seen:
        return []
    condition = "about = $2 AND position >= $3 AND r.version = ANY($4)"
    first, versions = min(seen)[0], [version for _, version in seen]
    return await records.where(
        view.db, view.story_id, Recorded, condition, WORLD_CHANGES, first, versions
    )


async def told_through(view: View) -> int:
    """What was logged before this version was in a prompt of the viewer's.

    It goes by their last reply but one, since the last may have been under way at the time.
    """
    args = Arguments()
    query = f"""
        SELECT born FROM messages WHERE story_id = $1 AND generated_at IS NOT NULL AND NOT deleted
        AND speaker_id = {args(view.lens.viewers[0])} AND {view.known(args)}
        ORDER BY depth DESC OFFSET 1 LIMIT 1
    """
    return int(await view.db.fetchval(query, view.story_id, *args) or 0)
