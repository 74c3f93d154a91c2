"""A data folder's chats, and the groups that some of them belong to."""

import asyncio
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import Any

from msgspec.structs import replace

from canonry_domain.imports.casting import Links
from canonry_domain.lore.rules import MAX_SCAN_DEPTH
from canonry_domain.stories.story import MAX_LORE_PERCENT
from canonry_engine.imports import chats
from canonry_engine.imports.folder_growth import Change, change_of, grow
from canonry_engine.imports.folder_steps import Item, Run, State, Step
from canonry_engine.scope import Scope
from canonry_engine.stories.settings import change_settings
from canonry_formats.chats import ChatFile
from canonry_formats.folders import chats as linked
from canonry_formats.folders.files import AVATARS
from canonry_formats.folders.layout import kind_of
from canonry_formats.loose import as_name
from canonry_store import backlogs

BY_ITSELF = "The story is kept as it is. Import the file by itself to have it as a second story."
LEFT: dict[Change, str] = {
    "deleted": "The story was deleted in Canonry, and stays so.",
    "erased": "The story was erased in Canonry, and stays so.",
    "part_erased": "A message was erased from the story, so the chat is no longer followed.",
    "rewritten": f"Earlier messages have changed in SillyTavern. {BY_ITSELF}",
    "played_on": f"The chat has gone on both in SillyTavern and in Canonry. {BY_ITSELF}",
}


async def import_chat(run: Run, path: str) -> Item | None:
    """None for one in which nothing was ever said."""
    with TemporaryFile() as file:
        await asyncio.to_thread(lambda: file.writelines(run.folder.parts(path)))
        if await asyncio.to_thread(linked.is_unused, file):
            return None
        read = await asyncio.to_thread(ChatFile, file, path, run.limits)
        group, identity = run.folder.group_of(path), linked.identity_of(read)
        title = as_name(f"{group.name} - {read.chat.title}") if group else read.chat.title
        async with run.caller.engine.importing, run.step() as step:
            story_id, change = await _imported_as(step, path, read, identity)
            state: State = "known"
            if not story_id:
                state, story_id = "new", await _create(step, path, read, title)
            elif change == "grown":
                state = "updated"
                step.warnings.extend(read.warnings)
                if not run.preview:
                    await grow(step.caller, story_id, read, await _cast(step, path, read))
            elif change in LEFT:
                step.notices.append(LEFT[change])
            if story_id:
                await step.note(story_id, "path", path)
                if identity and not await step.recall("chat", identity):
                    await step.note(story_id, "chat", identity)
                if run.story_ids is not None:
                    run.story_ids.add(story_id)
            return step.item("chat", path, title, state, None if change == "erased" else story_id)


async def import_group(run: Run, path: str) -> Item | None:
    """Here a group is the cast of its chats' stories. Its id is that of the one that was open."""
    group = run.folder.groups[path]
    async with run.step() as step:
        await _character_ids(step, *group.members)
        story_ids = [id_ for chat in group.chats if (id_ := await step.id_at(chat))]
        if not story_ids:
            return None
        state: State = "known" if await step.recall("path", path) else "new"
        await step.note(story_ids[0], "path", path)
        return step.item("group", path, group.name, state, story_ids[0])


async def _imported_as(
    step: Step, path: str, read: ChatFile, identity: str
) -> tuple[str | None, Change | None]:
    if story_id := await step.recall("path", path):
        return story_id, await change_of(step.caller, story_id, read)
    # It was renamed if it continues a chat whose own file has gone.
    story_id = await step.recall("chat", identity) if identity else None
    if story_id and story_id not in await _stories_in_the_folder(step):
        change = await change_of(step.caller, story_id, read)
        if change != "rewritten":
            return story_id, change
    return None, None


async def _stories_in_the_folder(step: Step) -> set[str]:
    run = step.run
    if run.story_ids is None:
        paths = [path for path in run.folder.paths if kind_of(path) == "chat"]
        run.story_ids = {id_ for path in paths if (id_ := await step.recall("path", path))}
    return run.story_ids


async def _create(step: Step, path: str, read: ChatFile, title: str) -> str | None:
    folder = step.run.folder
    settings, metadata = folder.settings, linked.metadata_of(read, path, folder.group_of(path))
    persona = await asyncio.to_thread(linked.persona_of, read, metadata, settings)
    links = replace(
        await _cast(step, path, read),
        persona_id=await step.recall("path", AVATARS + persona) if persona is not None else None,
        lorebook_ids=await step.book_ids(linked.book_of(metadata), *settings.global_books),
        title=title,
    )
    if step.run.preview:
        step.warnings.extend(read.warnings)
        return None
    read.chat = replace(linked.with_note(read.chat, metadata), lorebook="")
    story = await chats.import_chat(step.caller, read, links)
    await backlogs.mark_in_bulk(step.db, story.id)
    step.warnings.extend(story.warnings)
    lore: dict[str, Any] = {}
    if settings.scan_depth is not None:
        lore["lore_scan_depth"] = min(settings.scan_depth, MAX_SCAN_DEPTH)
    if settings.budget_percent is not None:
        lore["lore_percent"] = min(settings.budget_percent, MAX_LORE_PERCENT)
    await change_settings(await Scope.of_caller(step.caller, story.id, shows_nothing=True), **lore)
    return story.id


async def _cast(step: Step, path: str, read: ChatFile) -> Links:
    group, within = step.run.folder.group_of(path), PurePosixPath(path).parent
    members = group.members if group else (f"{within.name}.png",) if within.parent.name else ()
    characters = await _character_ids(step, *members, *read.chat.avatars)
    return Links(characters=characters, members=members, muted=group.muted if group else ())


async def _character_ids(step: Step, *avatars: str) -> dict[str, str]:
    ids = {}
    for avatar in filter(None, dict.fromkeys(avatars)):
        if person_id := await step.id_at(step.run.folder.card_path(avatar)):
            ids[avatar] = person_id
        else:
            step.miss("character", avatar)
    return ids
