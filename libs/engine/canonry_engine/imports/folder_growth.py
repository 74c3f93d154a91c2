"""A chat that was imported before, and has been played on in SillyTavern."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from itertools import islice
from tempfile import TemporaryFile
from typing import Literal

from msgspec.structs import replace

from canonry_domain.company.decide import join
from canonry_domain.imports.casting import Links
from canonry_domain.imports.chat import Chat, ChatLine, Speaker
from canonry_domain.log.event import Event
from canonry_domain.problems import NotFound
from canonry_domain.stories.story import NARRATOR_ID, Participant
from canonry_domain.timeline.decide import YEARS, Line, add_message
from canonry_domain.timeline.events import MessageWritten
from canonry_engine.ids import new_id
from canonry_engine.imports.matching import match
from canonry_engine.scope import Caller, Scope
from canonry_formats.chats import ChatFile
from canonry_store import archives, erasure, players, stories
from canonry_store.view import View

Change = Literal["none", "grown", "rewritten", "played_on", "deleted", "erased", "part_erased"]


async def change_of(caller: Caller, story_id: str, read: ChatFile) -> Change:
    """How the chat differs from the file that its story keeps. Only what was said counts."""
    async with caller.engine.database.connection() as db:
        try:
            if (await players.admission(db, story_id, caller.user.id)).deleted:
                return "deleted"
        except NotFound:
            return "erased"
        story = await stories.locked_head(db, story_id)
        if story.erased:
            return "part_erased"
        now = await (await View.open(db, story_id, story)).moment()
    async with _kept(caller, story_id) as old:
        before = await asyncio.to_thread(lambda: [*_said(old)])
        speakers = story.characters[: len(old.chat.avatars)]
    said = await asyncio.to_thread(lambda: [*_said(read)])
    if said[: len(before)] != before:
        return "rewritten"
    if said == before:
        return "none"
    head, cast = now.head, {each.id for each in now.company.cast}
    ends_as_it_did = head and (head.depth, hash(head.text)) == (len(before), before[-1][1])
    if not (head and ends_as_it_did) or head.deleted or story.open_turn_id:
        return "played_on"
    return "grown" if cast.issuperset(each.id for each in speakers) else "played_on"


async def grow(caller: Caller, story_id: str, read: ChatFile, links: Links) -> None:
    """In the transaction in which it was found to have grown."""
    scope = await Scope.of_caller(caller, story_id, shows_nothing=True)
    async with caller.engine.database.connection() as db, _kept(caller, story_id) as old:
        story = await stories.head(db, story_id)
        cast = story.characters[: len(old.chat.avatars)]
        if len(read.chat.avatars) > len(cast):
            links = replace(links, persona_id=story.persona.id)
            cast += await _newcomers(caller, read.chat, cast, links)
        await players.doubt(db, story_id, caller.correlation_id)
        await erasure.drop_file(db, story_id)
        await stories.keep_file(db, story_id, read.file)
        for member in cast:
            await scope.change(partial(_joined, member))
        await scope.owe_lore(db)
    ids: dict[Speaker, str] = {"player": story.persona.id, "narrator": NARRATOR_ID}
    ids.update((place, member.id) for place, member in enumerate(cast))
    for line in await asyncio.to_thread(lambda: [*islice(read.lines(), story.length, None)]):
        await scope.change(partial(_written, line, ids[line.speaker]))


async def _newcomers(
    caller: Caller, chat: Chat, spoken: Sequence[Participant], links: Links
) -> tuple[Participant, ...]:
    """Those who speak for the first time. They are listed after all who have spoken before."""
    names, avatars = chat.characters[len(spoken) :], chat.avatars[len(spoken) :]
    taken = {each.id for each in spoken}
    silent = tuple(each for each in links.members if links.characters.get(each) not in taken)
    chat = replace(chat, characters=names, avatars=avatars, lorebook="")
    async with caller.engine.database.connection() as db:
        casting = await match(db, caller.user.id, chat, replace(links, members=silent))
    return casting.cast[: len(avatars)]


@asynccontextmanager
async def _kept(caller: Caller, story_id: str) -> AsyncIterator[ChatFile]:
    with TemporaryFile() as file:
        async with caller.engine.database.connection() as db:
            async for part in archives.chat_file(db, story_id):
                file.write(part)
        yield await asyncio.to_thread(ChatFile, file, "", caller.engine.settings.limits)


def _said(read: ChatFile) -> Iterator[tuple[Speaker, int]]:
    """Hashed, so that neither file's text is held."""
    return ((line.speaker, hash(line.alternatives[line.chosen])) for line in read.lines())


async def _joined(member: Participant, view: View) -> list[Event]:
    now = await view.moment_to_act()
    in_cast = any(each.id == member.id for each in now.company.cast)
    return [] if in_cast else join(now, member, new_id(), present=True)


async def _written(line: ChatLine, speaker_id: str, view: View) -> list[Event]:
    now = (await view.moment()).with_all_present()  # Even the muted witness a chat.
    assert now.head
    at = max(now.head.at, line.at) if line.at and line.at.year in YEARS else now.head.at
    *sessions, written = add_message(
        now, Line(text="", speaker_id=speaker_id), message_id="", at=at, new_id=new_id
    )
    assert isinstance(written, MessageWritten)
    written = replace(written, hidden=line.hidden, imported=True)
    return [
        *sessions,
        *(
            replace(written, message_id=new_id(), chosen=place == line.chosen, text=text)
            for place, text in enumerate(line.alternatives)
        ),
    ]
