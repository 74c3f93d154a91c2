"""What an edit, a deletion, a retcon or a forget would touch. Nothing here writes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from canonry_domain.chapters.events import RecapWritten, recap_of
from canonry_domain.impact import effects
from canonry_domain.impact.effects import Moved, MovedThread, Withdrawn
from canonry_domain.impact.risk import Risk, risk_of
from canonry_domain.log.event import Event
from canonry_domain.memory.memory import Status
from canonry_domain.memory.verdicts import MemoryForgotten, MemoryRetconned
from canonry_domain.timeline import decide
from canonry_domain.timeline.message import Message
from canonry_engine.chapters.recaps import standing_sentences
from canonry_engine.ids import new_id
from canonry_engine.inspection.foresight import Foresight
from canonry_engine.inspection.growth import (
    preferences_withdrawn,
    skills_withdrawn,
    steps_withdrawn,
)
from canonry_engine.inspection.world import changes_withdrawn
from canonry_engine.memory.memories import known_to_anyone
from canonry_engine.scope import Scope
from canonry_engine.timeline.sessions import sessions_in
from canonry_store import chapters, records, timeline, uses
from canonry_store.uses import Use
from canonry_store.view import View

MAX_REPLIES = 1_000


@dataclass(frozen=True)
class Touched:
    id: str
    name: str
    heard: bool
    forgets: list[str]


@dataclass(frozen=True, kw_only=True)
class Impact:
    version: int
    withdrawn: list[Withdrawn]
    changed: list[Moved]
    threads: list[MovedThread]
    characters: list[Touched]
    influenced: list[Use]
    more_influenced: bool
    risk: Risk


async def of_message(scope: Scope, message_id: str, text: str | None) -> Impact:
    """If it were edited to `text` or, with none, deleted."""
    if text is not None:
        decide.check_text(text, scope.engine.settings.limits)
    async with scope.view() as view:
        message = await timeline.message(view.db, view.story_id, message_id)
        if text is None:
            events = decide.set_deleted(message, deleted=True)
        else:
            derived = await records.derived_from(view.db, view.story_id, [message.id])
            events = decide.edit_message(message, text, derived)
        return await _review(scope, view, events, message if events and message.live else None)


async def of_memory(scope: Scope, memory_id: str, status: Status | None) -> Impact:
    """If it were retconned to `status` or, with none, forgotten."""
    async with scope.view() as view:
        return await of_verdict(scope, view, (await known_to_anyone(view, memory_id)).id, status)


async def of_verdict(scope: Scope, view: View, memory_id: str, status: Status | None) -> Impact:
    verdict: Event = MemoryForgotten(record_id=new_id(), memory_id=memory_id)
    if status:
        verdict = MemoryRetconned(record_id=new_id(), memory_id=memory_id, status=status)
    return await _review(scope, view, [verdict], None)


async def _review(
    scope: Scope, view: View, events: Sequence[Event], message: Message | None
) -> Impact:
    """`message` is the one that would change, if it is on the timeline."""
    sight = await Foresight.of(scope, view, events)
    memories = effects.listed(sight.before), effects.listed(sight.after)
    changed = list(effects.memories_moved(*memories))
    threads = list(effects.threads_moved(*await sight.threads()))
    withdrawn = [
        *effects.memories_withdrawn(*memories),
        *(Withdrawn("thread", each.id, each.text) for each in threads if each.after is None),
        *effects.scene_withdrawn(*await sight.scenes()),
        *await _chapters(scope, sight, message),
        *await skills_withdrawn(scope.engine, sight, message),
        *await steps_withdrawn(sight),
        *await preferences_withdrawn(sight),
        *await changes_withdrawn(scope.engine, sight),
    ]
    withdrawn += await _recaps(scope, sight, withdrawn)
    replies = await _replies(sight, withdrawn, message)
    more, replies = len(replies) > MAX_REPLIES, replies[:MAX_REPLIES]
    return Impact(
        version=view.story.version,
        withdrawn=withdrawn,
        changed=changed,
        threads=threads,
        characters=list(_characters(sight, message, changed)),
        influenced=replies,
        more_influenced=more,
        risk=risk_of(withdrawn, changed, threads, len(replies), more_replies=more),
    )


async def _chapters(scope: Scope, sight: Foresight, message: Message | None) -> list[Withdrawn]:
    view, ids = sight.view, effects.messages_hushed(sight.before.withheld, sight.after.withheld)
    changing = [message, *(await timeline.messages(view.db, view.story_id, ids)).values()]
    reading = await scope.engine.outlines.read(view, sight.before.withheld)
    going = reading.retelling({each.cut.number for each in changing if each and each.live})
    texts = await chapters.texts(view.db, view.story_id, [each.record_id for each in going])
    return [Withdrawn("chapter", c.id, texts[c.record_id], bool(c.reworded)) for c in going]


async def _recaps(scope: Scope, sight: Foresight, going: Sequence[Withdrawn]) -> list[Withdrawn]:
    """By session, the sentences that would go with a source that they cite."""
    view, lost = sight.view, effects.no_longer_citable(sight.before, sight.after)
    lost |= {each.id for each in going if each.kind == "chapter"}
    abouts = [recap_of(each.started.record_id) for each in await sessions_in(view)] if lost else []
    found = await records.about(view.db, view.story_id, RecapWritten, abouts)
    withdrawn = []
    for recap in {each.event.session_id: each.event for each in found}.values():
        if any(cited.id in lost for citations in recap.citations for cited in citations):
            standing = await standing_sentences(scope, view, recap)
            if texts := [s.text for s in standing if any(c.id in lost for c in s.sources)]:
                withdrawn.append(Withdrawn("recap", recap.session_id, " ".join(texts)))
    return withdrawn


async def _replies(
    sight: Foresight, going: Sequence[Withdrawn], message: Message | None
) -> list[Use]:
    # A manifest names a thing in the scene by its record, and a memory by the id that it had then.
    ids = {each.id.partition(".")[0] for each in going if each.kind not in ("chapter", "recap")}
    ids |= set() if message else sight.prospect.rows.memories.keys()
    known = sight.before.memories
    ids |= {p.placed.event.memory_id for id_ in ids & known.keys() for p in known[id_].evidence}
    if not (ids or message):
        return []
    placed = (p for p in sight.records if p.record.about in ids and (p.source or p.event.anchor))
    first = min((each.message.depth if each.message else 0 for each in placed), default=0)
    after = message.depth if message else first
    return await uses.replies_with(
        sight.view, ids, after=after, limit=MAX_REPLIES + 1, message=message
    )


def _characters(
    sight: Foresight, message: Message | None, changed: Sequence[Moved]
) -> Iterator[Touched]:
    for person in sight.view.story.characters:
        before, after = map(effects.listed, sight.knowledge_of(person.id))
        forgets = [id_ for id_ in before if id_ not in after]
        heard = message is not None and sight.view.lens.knows(person.id, message)
        if forgets or heard or any(each.id in before for each in changed):
            yield Touched(person.id, person.name, heard, forgets)
