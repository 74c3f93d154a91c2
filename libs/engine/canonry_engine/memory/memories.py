"""Memories as a player writes and reads them."""

from collections.abc import Sequence
from typing import Literal

from canonry_domain.log.event import Event
from canonry_domain.memory import decide
from canonry_domain.memory.knowledge import Known
from canonry_domain.memory.memory import Tier
from canonry_domain.stories.story import Story
from canonry_domain.timeline.decide import check_text
from canonry_engine.ids import new_id
from canonry_engine.paging import Range, Slice, by_position, one_more
from canonry_engine.scope import Scope
from canonry_store import memory, stories, timeline
from canonry_store.database import Db


async def write_memory(
    scope: Scope,
    text: str,
    *,
    tier: Tier,
    evidence_ids: Sequence[str],
    visible_to: Sequence[str] | Literal["everyone"] | None,
) -> Known:
    check_text(text, scope.engine.settings.limits)
    story_id, proposed_id = scope.story_id, new_id()

    async def written(db: Db, story: Story) -> list[Event]:
        evidence = [
            await timeline.message(db, story_id, id_) for id_ in dict.fromkeys(evidence_ids)
        ]
        return decide.write_memory(
            story,
            text,
            memory_id=proposed_id,
            tier=tier,
            evidence=evidence,
            visible_to=visible_to,
            head=await timeline.message(db, story_id, story.head_id) if story.head_id else None,
            new_id=new_id,
        )

    memory_id = await scope.append(written, creates=proposed_id)
    async with scope.engine.database.connection() as db:
        story = await stories.head(db, story_id)
        (known,) = await memory.known_by_id(db, story_id, story.persona.id, [memory_id])
    return known


async def list_memories(
    scope: Scope, asked: Range, viewpoint: str | None, tier: Tier | None
) -> Slice[Known]:
    found: list[Known] = []
    async with scope.engine.database.snapshot() as db:
        viewer = (await stories.head(db, scope.story_id)).viewpoint(viewpoint)
        unread = one_more(asked)
        while len(found) <= asked.limit and (
            rows := await memory.memories(db, scope.story_id, unread)
        ):
            known = await memory.known(db, scope.story_id, viewer, rows)
            found += [each for each in known if tier in (None, each.tier)]
            unread = Range(limit=unread.limit, after=rows[-1].version, descending=asked.descending)
    return by_position(found, asked, lambda each: each.version)
