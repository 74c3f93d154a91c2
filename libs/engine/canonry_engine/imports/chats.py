"""A chat becomes a story, whole or not at all."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from canonry_domain.imports import decide
from canonry_domain.imports.casting import Casting, Links
from canonry_domain.log.event import Event
from canonry_domain.stories.story import Story
from canonry_domain.timeline.events import MessageWritten
from canonry_engine.ids import new_id, rising_ids
from canonry_engine.imports.matching import match
from canonry_engine.library import take_up_edits
from canonry_engine.scope import Caller
from canonry_formats.chats import ChatFile
from canonry_store import accounts, players, policies, routes, stories
from canonry_store.database import Db
from canonry_store.idempotency import first_id
from canonry_store.log.append import Author, Decide, append

# A batch is all that is in memory, and other requests wait while one is folded.
EVENTS_A_BATCH = 500
CHARS_A_BATCH = 1_000_000

NO_LINKS = Links()


@dataclass(frozen=True)
class ImportedStory:
    id: str
    title: str
    warnings: list[str]
    new: bool
    """False if the request was a repeat."""


async def import_chat(caller: Caller, read: ChatFile, links: Links = NO_LINKS) -> ImportedStory:
    """The next sweep of the workers finds the work that the story is owed.

    `links` says what a data folder knows and the file does not. All else is matched by name.

    - A speaker whose `original_avatar` is in `characters` is that character.
    - `members` are in the cast even if they never speak, and a speaker is sought among them before
      the library. For a solo chat, give its folder's one avatar: it then fits under any name.
    - The `muted` have witnessed the chat, and are not present.
    - `persona_id`, `lorebook_ids` and `title` replace what the file says.
    """
    proposed_id, warnings = new_id(), read.warnings
    async with caller.engine.database.transaction() as db:
        story_id = await first_id(db, caller.key, proposed_id)
        if story_id == proposed_id:
            await shelve(caller, db, story_id)
            casting = await match(db, caller.user.id, read.chat, links)
            warnings += casting.warnings
            await _write(caller, db, story_id, read, casting, links.title)
            await stories.keep_file(db, story_id, read.file)
            await stories.refresh_statistics(db, story_id)
            await take_up_edits(caller, db, story_id)
        title = (await stories.head(db, story_id)).title
    return ImportedStory(story_id, title, warnings, new=story_id == proposed_id)


async def shelve(caller: Caller, db: Db, story_id: str) -> None:
    """Nobody here has checked what it holds, whatever its file may say."""
    await accounts.lock(db, shared=True)
    await stories.add(db, story_id, caller.user.id, "Unrated")
    await players.settle(db, story_id, caller.correlation_id)


async def _write(
    caller: Caller, db: Db, story_id: str, read: ChatFile, casting: Casting, title: str
) -> None:
    chat, owner_id, now = read.chat, caller.user.id, caller.engine.now()
    events = decide.import_chat(
        replace(chat, title=title or chat.title),
        casting,
        read.lines(),
        at=chat.started_at or now,
        cut_tokens=await routes.cut_tokens(db, story_id),
        policy=await policies.default(db, owner_id),
        new_id=rising_ids(),
    )
    author = Author(owner_id, caller.correlation_id)
    for batch in _batches(events):
        await append(db, story_id, _just(batch), author=author, at=now)


def _batches(events: Iterable[Event]) -> Iterator[list[Event]]:
    batch: list[Event] = []
    chars = 0
    for event in events:
        if len(batch) >= EVENTS_A_BATCH or chars >= CHARS_A_BATCH:
            yield batch
            batch, chars = [], 0
        batch.append(event)
        chars += len(event.text) if isinstance(event, MessageWritten) else 0
    yield batch


def _just(batch: list[Event]) -> Decide:
    async def decided(_db: Db, _story: Story) -> list[Event]:
        return batch

    return decided
