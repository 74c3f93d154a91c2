"""A story, or one session of it, as a SillyTavern chat."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO

from canonry_domain.imports.chat import Chat, ChatLine, Speaker
from canonry_domain.problems import Invalid
from canonry_domain.stories.story import NARRATOR_ID, Participant
from canonry_domain.timeline.message import Message
from canonry_engine.company import known_company
from canonry_engine.scope import Looking, Scope
from canonry_engine.stories.export import messages_of, sessions_named
from canonry_formats.chats import ChatFile, ChatWriter
from canonry_store import archives, lorebooks, stories, timeline
from canonry_store.view import View


async def write_chat(scope: Scope, looking: Looking, session_id: str | None, out: IO[bytes]) -> str:
    """Gives the document's name."""
    async with scope.view(looking) as view:
        name, sessions = await sessions_named(view, session_id)
        knows_all = view.lens.is_players or NARRATOR_ID in view.lens.viewers
        cast = view.story.characters if knows_all else (await known_company(view)).cast
        speakers: dict[str, Speaker] = {view.story.persona.id: "player", NARRATOR_ID: "narrator"}
        speakers.update((each.id, place) for place, each in enumerate(cast))
        with TemporaryFile() as imported:
            writer = ChatWriter(await _chat(view, cast), await _original(scope, view, imported))
            whole = not (session_id or looking.as_of)
            out.write(await asyncio.to_thread(writer.header, whole=whole))
            for session in sessions:
                async for messages in messages_of(view, session):
                    swipes = await _swipes(view, messages)
                    await asyncio.to_thread(_write, out, writer, speakers, messages, swipes)
    return name


async def _chat(view: View, cast: Sequence[Participant]) -> Chat:
    """The author's note is the player's own, and may say what a character never heard."""
    story, settings = view.story, view.story.settings
    books = await lorebooks.of_story(view.db, view.story_id, settings.lorebook_ids)
    return Chat(
        title=story.title,
        player=story.persona.name,
        characters=tuple(each.name for each in cast),
        lorebook=books[0].book.name if books else "",
        started_at=None,
        authors_note=settings.authors_note if view.lens.is_players else "",
        authors_note_depth=settings.authors_note_depth,
    )


async def _original(scope: Scope, view: View, file: IO[bytes]) -> ChatFile | None:
    """Its other fields hold reasoning and summaries, which no lens or rating has been through."""
    owner_id, _ = await stories.origin(view.db, view.story_id)
    if view.lens.is_players and owner_id == scope.author.actor:
        async for part in archives.chat_file(view.db, view.story_id):
            file.write(part)
        with suppress(Invalid):  # There is none.
            return await asyncio.to_thread(ChatFile, file, "", scope.engine.settings.limits)
    return None


async def _swipes(view: View, messages: Sequence[Message]) -> list[list[Message]]:
    """A character knows only what was chosen. One line of a chat file has one speaker."""
    if not view.lens.is_players:
        return [[each] for each in messages]
    siblings = await timeline.alternatives(view.db, view.story_id, messages)
    known = {each.id: each for each in messages}
    rejected = (id_ for ids in siblings for id_ in ids if id_ not in known)
    known |= await timeline.messages(view.db, view.story_id, rejected)
    return [
        [known[id_] for id_ in ids if known[id_].shares_byline(message)]
        for message, ids in zip(messages, siblings, strict=True)
    ]


def _write(
    out: IO[bytes],
    writer: ChatWriter,
    speakers: Mapping[str, Speaker],
    messages: Sequence[Message],
    swipes: Sequence[list[Message]],
) -> None:
    for message, alternatives in zip(messages, swipes, strict=True):
        line = ChatLine(
            speaker="narrator" if message.via else speakers[message.speaker_id],
            alternatives=tuple(each.text for each in alternatives),
            chosen=alternatives.index(message),
            hidden=message.hidden,
        )
        dates = [each.at for each in alternatives]
        number = message.depth if message.imported else None
        out.write(writer.line(line, dates, number, byline=message.via))
