"""The lore of one prompt: the books in play, what fires, and where that goes."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from time import thread_time

from canonry_domain.characters.macros import Macros
from canonry_domain.context.budget import Budget
from canonry_domain.context.manifest import Item
from canonry_domain.lore.activation import Activation
from canonry_domain.lore.rules import MAX_SCAN_DEPTH, Playable
from canonry_domain.lore.situation import InAStory, Reader, Situation, fields_of
from canonry_domain.lore.timers import as_counts
from canonry_domain.lore.verdicts import Verdict
from canonry_domain.stories.story import NARRATOR
from canonry_engine.context.cast import Cast
from canonry_engine.context.cue import Direction
from canonry_engine.engine import Engine
from canonry_engine.lore.shelf import OpenBook
from canonry_store import lorebooks, timeline
from canonry_store.lorebooks import Shelved
from canonry_store.view import View

# The rest of a manifest's list of what was dropped is left for recall.
MAX_STOPPED_LISTED = 25


@dataclass(frozen=True)
class Books:
    """The story's own first, then the persona's, then the characters'."""

    revisions: dict[str, int]
    """Of every one that is attached, by id. A deleted one has 0."""
    opened: list[OpenBook]

    @property
    def playable(self) -> list[Playable]:
        return [each.playable for each in self.opened]

    def reserve(self, window_tokens: int, free_tokens: int, percent: int) -> tuple[int, int]:
        """The budget, and the room to keep. Neither depends on what fires, so no trim does."""
        budget = min(window_tokens * percent // 100, free_tokens * max(percent, 50) // 100)
        budgeted = min(budget, sum(each.tokens for each in self.playable))
        unbudgeted = sum(each.unbudgeted_tokens for each in self.playable)
        return budget, min(budgeted + unbudgeted, max(budgeted, free_tokens // 2))


async def books_for(engine: Engine, view: View, cast: Cast) -> Books:
    attached = (id_ for card in cast.cards.values() for id_ in card.books)
    book_ids = [*dict.fromkeys((*view.story.settings.lorebook_ids, *attached))]
    shelved = await lorebooks.of_story(view.db, view.story_id, book_ids)
    return Books(revisions_of(book_ids, shelved), await engine.shelf.open(view.db, shelved))


def revisions_of(book_ids: Iterable[str], undeleted: Iterable[Shelved]) -> dict[str, int]:
    return dict.fromkeys(book_ids, 0) | {each.id: each.revision for each in undeleted}


def readers_for(cast: Cast) -> list[Reader]:
    """The narrator voices everyone who is present, and so knows what they know."""
    people = [cast.writer, *(cast.present if cast.writer == NARRATOR else ())]
    return [Reader.of(p.id, cast.cards.get(p.id, cast.own), p.aliases) for p in people]


@dataclass(frozen=True, kw_only=True)
class Asking:
    cast: Cast
    books: Books
    macros: Macros
    direction: Direction
    depths: Sequence[int]
    """Of the messages that the writer knows, with the draft."""
    line: str
    outlets: Collection[str]


async def take_lore(
    engine: Engine, view: View, asking: Asking, budget: Budget, lore_tokens: int
) -> Activation:
    books, cast, situation = asking.books, asking.cast, await _situation(engine, view, asking)
    room = lore_tokens, budget.left
    lore = await asyncio.to_thread(
        Activation, books.playable, situation, asking.macros, cast.char, room
    )
    for verdict in lore.fired:
        budget.take(_item(verdict))
    for verdict in lore.stopped[:MAX_STOPPED_LISTED]:
        budget.drop(_item(verdict))
    return lore


async def _situation(engine: Engine, view: View, asking: Asking) -> Situation:
    books, cast, draft = asking.books, asking.cast, asking.direction.draft
    names, depth = view.story.names, view.story.settings.lore_scan_depth
    replied_at, last = await timeline.last_generated(view, cast.writer.id, deleted=False)
    since = view.lens.path.depth - replied_at
    deepest = max(max(depth, each.deepest, min(each.stickiest, since)) for each in books.playable)
    newest = await view.newest_spoken(min(deepest, MAX_SCAN_DEPTH))
    drafted = [] if draft is None else [f"{cast.player.name}: {draft}"]
    counts = any(each.counts_replies for each in books.playable)
    greets = any(each.asks_for_greeting for each in books.playable)
    story = InAStory(
        seed=asking.macros.occasion.turn_seed,
        trigger=asking.direction.trigger,
        length=len(asking.depths),
        unanswered=len(drafted) + sum(each.depth > replied_at for each in newest),
        replies=await timeline.count_by(view, cast.writer.id) if counts else 0,
        greeting=await timeline.greeting_number(view) if greets else None,
        fired_at=as_counts(last.timers if last else (), asking.depths),
    )
    situation = Situation(
        messages=[*drafted, *(f"{names[each.speaker_id]}: {each.text}" for each in newest)],
        scan_depth=depth,
        line=asking.line,
        names=cast.names,
        clock=thread_time,
        fields=fields_of(cast.char, cast.cards[cast.player.id]),
        readers=readers_for(cast),
        outlets=asking.outlets,
        story=story,
    )
    return await engine.shelf.with_meaning(view.db, engine.embeddings, books.opened, situation)


def _item(verdict: Verdict) -> Item:
    entry, book = verdict.rule.entry, verdict.rule.book
    return Item(
        part="lore",
        id=entry.id,
        lorebook_id=book.id,
        name=entry.label,
        revision=book.revision,
        tokens=verdict.tokens,
        reason=verdict.reason,
    )
