"""Making the timeline equal to a front end's history, by the same changes as the app makes."""

from collections.abc import Iterable
from dataclasses import dataclass

from canonry_domain.company.responder import choose_responder
from canonry_domain.front_ends.lines import Said
from canonry_domain.front_ends.writing import write_lines
from canonry_domain.log.event import Event
from canonry_domain.stories.story import NARRATOR_ID, Story
from canonry_domain.timeline import decide, turns
from canonry_domain.timeline.decide import Line
from canonry_domain.timeline.events import MessageWritten
from canonry_domain.timeline.lens import Path
from canonry_domain.timeline.message import Message
from canonry_domain.timeline.moment import Moment
from canonry_domain.timeline.turn import Task
from canonry_engine import company
from canonry_engine.front_ends.aligning import Aligned
from canonry_engine.ids import new_id
from canonry_engine.imports.matching import character_called
from canonry_engine.scope import Scope
from canonry_engine.timeline import messages, sessions
from canonry_store import paths, stories, timeline
from canonry_store.database import Db
from canonry_store.view import View


@dataclass(frozen=True)
class Applied:
    task: Task
    shown: list[tuple[Said, Message]]


async def apply(scope: Scope, db: Db, aligned: Aligned, *, may_delete: bool) -> Applied:
    """`scope` is within the transaction of `db`, which holds the story's lock."""
    plan, speakers = aligned.plan, aligned.history.speakers
    for line in plan.written:
        decide.check_text(line.text, scope.engine.settings.limits, f"messages[{line.sent}]")
    await _switch(scope, db, aligned.path)
    if plan.left and plan.kind != "regenerate":
        await _switch(scope, db, await paths.to(db, scope.story_id, plan.left.parent_id))
    for message in plan.restored:
        await messages.set_deleted(scope, message.id, deleted=False)
    for message in plan.deleted if may_delete else ():
        await messages.set_deleted(scope, message.id, deleted=True)
    for message, text in plan.edited:
        await messages.edit_message(scope, message.id, text, None)
    if plan.new_session:
        await sessions.start_session(scope)
    await _bring_in(scope, db, {*speakers.members, *(line.speaker for line in plan.written)})

    view = await _view(scope, db)
    now, said = await view.moment(), plan.last.text if plan.last and plan.last.by_player else ""
    responder_id = _id_of(now.story, speakers.responder) or await _guess(view, now, plan.left, said)
    lines = [_as_line(now, each, responder_id) for each in plan.written]
    shown = [*plan.shown, *zip(plan.written, await _write(scope, db, now, lines), strict=True)]

    view = await _view(scope, db)
    if plan.kind == "continue":
        target = await timeline.message(db, scope.story_id, shown[-1][1].id)
        return Applied(turns.continue_reply(view.story, target), shown)
    target_id = plan.left.id if plan.left and plan.kind == "regenerate" else None
    if plan.left and target_id:
        view = view.looking(path=await paths.to(db, scope.story_id, plan.left.parent_id))
    before = await view.moment()
    # A front end cannot whisper, but its chat may end in a whisper that was played in the app.
    last = plan.left if target_id else await anext(view.newest_first(), None)
    audience = last.witnesses if last and last.whisper and responder_id in last.witnesses else None
    task = Task(
        kind="regenerate" if target_id else "reply",
        after_id=before.head_id,
        message_id=shown[-1][1].id if said and not target_id else None,
        target_id=target_id,
        speaker_id=responder_id,
        witnesses=audience or before.stamp(responder_id),
        whisper=audience is not None,
    )
    return Applied(task, shown)


async def responder_of(view: View, aligned: Aligned) -> str | None:
    """For a request that changes nothing, and so brings nobody in. None for a stranger."""
    if aligned.history.asks == "impersonate":
        return view.story.persona.id
    if name := aligned.history.speakers.responder:
        return _id_of(view.story, name)
    return await _guess(view, await view.moment(), None, "")


async def _guess(view: View, now: Moment, replaced: Message | None, said: str) -> str:
    if replaced and replaced.speaker_id != now.story.persona.id:
        return replaced.speaker_id
    if not now.company.present:
        return now.company.cast[0].id
    witnesses = now.stamp(now.story.persona.id)
    return choose_responder(now, None, witnesses, said, await view.last_responder_id())


async def _bring_in(scope: Scope, db: Db, names: Iterable[str]) -> None:
    """Whoever speaks in the front end is in the cast."""
    now = await (await _view(scope, db)).moment()
    cast = {NARRATOR_ID, *(each.id for each in now.company.cast)}
    for name in sorted(filter(None, names)):
        if (character_id := _id_of(now.story, name)) in cast:
            continue
        if not character_id:
            owner_id = await company.owner_bringing_in(scope, db, name)
            character_id = (await character_called(db, owner_id, name)).id
        await company.add_to_cast(scope, character_id, present=True)


def _id_of(story: Story, name: str) -> str | None:
    others = (each for each in story.people.values() if each != story.persona)
    return next((each.id for each in others if each.name == name), None)


def _as_line(now: Moment, said: Said, responder_id: str) -> Line:
    if said.by_player:
        return Line(text=said.text)
    unnamed = NARRATOR_ID if said.doubtful else responder_id
    return Line(
        text=said.text, speaker_id=_id_of(now.story, said.speaker or said.likely) or unnamed
    )


async def _write(scope: Scope, db: Db, now: Moment, lines: list[Line]) -> list[Message]:
    events = write_lines(now, lines, at=scope.engine.now(), new_id=new_id)
    ids = [each.message_id for each in events if isinstance(each, MessageWritten)]
    await _record(scope, events)
    found = await timeline.messages(db, scope.story_id, ids)
    return [found[id_] for id_ in ids]


async def _switch(scope: Scope, db: Db, path: Path) -> None:
    story = await stories.head(db, scope.story_id)
    await _record(scope, await paths.switch_to(db, scope.story_id, story, path))


async def _record(scope: Scope, events: list[Event]) -> None:
    async def decided(_db: Db, _story: Story) -> list[Event]:
        return events

    if events:
        # The workers are left to their sweep, or they would take the processor from the prompt.
        await scope.append(decided, wake=False)


async def _view(scope: Scope, db: Db) -> View:
    return View.bare(db, scope.story_id, await stories.head(db, scope.story_id))
