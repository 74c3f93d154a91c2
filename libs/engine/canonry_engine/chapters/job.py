"""The summary job: one missing chapter a run, a survey of what is missing, or a recap."""

from collections.abc import Sequence

from canonry_domain.chapters.owed import MAX_LIVE_CUTS, SURVEY, cut_of, for_cut
from canonry_domain.chapters.reading import Reading
from canonry_domain.chapters.spans import Span
from canonry_domain.extraction.events import Extractor
from canonry_domain.log.event import Event
from canonry_domain.stories.story import Story
from canonry_engine.calls import Model
from canonry_engine.chapters.material import closed_cuts, next_missing, readings
from canonry_engine.chapters.recaps import write_recap
from canonry_engine.chapters.retelling import PROMPT_VERSION, retell
from canonry_engine.scope import Scope
from canonry_store import jobs, routes
from canonry_store.database import Db
from canonry_store.jobs import Lease

CUT_TOKENS_A_CHAPTER_TOKEN = 8
MIN_CHAPTER_TOKENS = 40


async def summarise(scope: Scope, lease: Lease) -> None:
    if (cut := cut_of(lease.source_id)) is not None:
        await _write_next(scope, lease, cut)
    elif lease.source_id == SURVEY:
        await _survey(scope, lease)
    else:
        await write_recap(scope, lease)


async def _write_next(scope: Scope, lease: Lease, cut: int) -> None:
    material = await next_missing(scope, cut)
    async with scope.engine.database.connection() as db:
        if material is None:
            await jobs.finish(db, lease)
            return
        tokens = await routes.cut_tokens(db, scope.story_id) // CUT_TOKENS_A_CHAPTER_TOKEN

    model, text = await Model.of(scope, "summarise"), ""
    if material.lines:
        text = await retell(model, material.lines, max(tokens, MIN_CHAPTER_TOKENS), lease.attempts)
    written = material.retold(text, Extractor(model.route.model, PROMPT_VERSION))

    async def recorded(db: Db, _: Story) -> list[Event]:
        # The job stays, since another viewpoint or a roll-up may be next.
        await jobs.carry_on(db, lease)
        return [written]

    await scope.append(recorded)


async def _survey(scope: Scope, lease: Lease) -> None:
    """A cut that has a job is left to it, even one that is paused or has failed."""
    async with scope.view() as players:
        closed = await closed_cuts(players)
        owed = await jobs.of_lane(players.db, lease)
        cuts = set(range(closed)) - {cut_of(job.source_id) for job in owed}
        missing: dict[int, int] = {}
        async for _, reading in readings(scope, players):
            missing |= _missing(reading, sorted(cuts - missing.keys()), closed)
    version, backlog = players.story.version, len(missing) > MAX_LIVE_CUTS
    found = [for_cut(cut, version, backlog=backlog, tokens=size) for cut, size in missing.items()]
    async with scope.engine.database.transaction() as db:
        await jobs.finish(db, lease, [job for job in owed if job.source_id == SURVEY])
        await jobs.add(db, scope.story_id, found, lease.correlation_id)


def _missing(reading: Reading, cuts: Sequence[int], closed: int) -> dict[int, int]:
    """One cut for each chapter that could be written now, with the cut's size."""
    missing, seen = {}, set[Span]()
    for cut in cuts:
        spans = set(reading.wanted(cut, closed)) - seen
        seen |= spans
        if any(map(reading.is_ready, spans)):
            missing[cut] = reading.tokens(Span(cut, cut + 1))
    return missing
