"""Reading stories as wholes."""

from dataclasses import dataclass
from datetime import datetime

from canonry_domain.characters.card import Card
from canonry_domain.company.company import Company
from canonry_domain.stories.story import Story
from canonry_domain.timeline.turn import Turn
from canonry_engine.engine import Engine
from canonry_engine.jobs.status import count_jobs
from canonry_engine.paging import Range, Slice, of_list
from canonry_engine.scope import NOW, Caller, Looking, Scope
from canonry_store import library, stories, timeline
from canonry_store.view import View


@dataclass(frozen=True, kw_only=True)
class Overview:
    id: str
    owner_id: str
    story: Story
    company: Company
    persona: Card
    with_portraits: set[str]
    played_at: datetime
    last_turn: Turn | None
    pending_jobs: int
    failed_jobs: int


@dataclass(frozen=True, kw_only=True)
class Wanted:
    search: str
    character_id: str | None
    forked_from: str | None
    deleted: bool
    owed: bool

    def has(self, story: Story) -> bool:
        return (
            story.answers_to(self.search)
            and self.character_id in (None, *(each.id for each in story.characters))
            and self.forked_from in (None, story.forked_from and story.forked_from.story_id)
        )


async def get_story(scope: Scope, looking: Looking = NOW) -> Overview:
    scope.engine.warming.begin(scope.story_id)
    async with scope.view(looking) as view:
        return await _overview(scope.engine, view)


async def list_stories(caller: Caller, asked: Range, wanted: Wanted) -> Slice[Overview]:
    async with caller.engine.database.snapshot() as db:
        heads = await stories.open_to(db, caller.user, deleted=wanted.deleted, owed=wanted.owed)
        ids = of_list([id_ for id_, story in heads.items() if wanted.has(story)], asked)
        views = [View.bare(db, id_, heads[id_]) for id_ in ids.items]
        return Slice([await _overview(caller.engine, view) for view in views], ids.next)


async def playable(caller: Caller) -> dict[str, Story]:
    async with caller.engine.database.connection() as db:
        return await stories.open_to(db, caller.user, deleted=False, owed=False)


async def read_head(scope: Scope) -> Story:
    async with scope.engine.database.connection() as db:
        return await stories.head(db, scope.story_id)


async def _overview(engine: Engine, view: View) -> Overview:
    db, story_id, story = view.db, view.story_id, view.story
    pending, failed = await count_jobs(engine, db, story_id)
    turn_id, (owner_id, created_at) = story.last_turn_id, await stories.origin(db, story_id)
    return Overview(
        id=story_id,
        owner_id=owner_id,
        story=story,
        company=(await view.company_change()).event.company,
        persona=await library.card(db, story_id, story.persona),
        with_portraits=await library.with_portraits(db, story_id, list(story.people)),
        played_at=story.played_at or created_at,
        last_turn=await timeline.turn(db, story_id, turn_id) if turn_id else None,
        pending_jobs=pending,
        failed_jobs=failed,
    )
