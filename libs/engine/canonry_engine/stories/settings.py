"""Changing a story's options."""

import asyncio
from typing import Any

from msgspec.structs import replace

from canonry_domain.log.event import Event
from canonry_domain.proactive.hours import check_time_zone
from canonry_domain.problems import Forbidden
from canonry_domain.stories.events import SettingsChanged
from canonry_domain.stories.story import Story, StorySettings
from canonry_domain.timeline.decide import check_text
from canonry_engine.lore import books
from canonry_engine.ratings.steering import require_allowed
from canonry_engine.scope import Scope
from canonry_store import players, stories
from canonry_store.database import Db


async def change_settings(scope: Scope, **changes: Any) -> None:
    for field in "authors_note", "intensity_note", "picture_style":
        if note := changes.get(field):
            check_text(note, scope.engine.settings.limits, field)
    if "time_zone" in changes:
        await asyncio.to_thread(check_time_zone, changes["time_zone"])

    async def changed(db: Db, story: Story) -> list[Event]:
        settings = replace(story.settings, **changes)
        if settings.intensity != story.settings.intensity:  # A wording belongs to its intensity.
            settings = replace(settings, intensity_note=changes.get("intensity_note", ""))
        if "lorebook_ids" in changes:
            settings = replace(settings, lorebook_ids=await _books(scope, db, story, settings))
        require_allowed(story.settings, settings, await players.caps(db, scope.story_id))
        return [] if settings == story.settings else [SettingsChanged.to(settings)]

    await scope.append(changed)
    if "lorebook_ids" in changes:
        async with scope.engine.database.connection() as db:
            await scope.owe_lore(db)


async def _books(scope: Scope, db: Db, story: Story, wanted: StorySettings) -> tuple[str, ...]:
    owner_id, _ = await stories.origin(db, scope.story_id)
    if owner_id != scope.author.actor and {*wanted.lorebook_ids} - {*story.settings.lorebook_ids}:
        raise Forbidden("owner_only", "Only the story's owner can attach a lorebook.")
    return await books.require(db, owner_id, wanted.lorebook_ids)
