"""The `initiate` job: after idle time, a character who knows of a due thread writes first.

It takes no turn lease, so the player is never kept waiting. If they come back meanwhile, what was
written is dropped.
"""

from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from canonry_domain.log.event import Event, Source
from canonry_domain.proactive.events import THREADS_RAISED, ThreadRaised
from canonry_domain.proactive.hours import earliest
from canonry_domain.quotes import mentions
from canonry_domain.stories.story import NARRATOR_ID, Participant
from canonry_domain.threads.thread import Thread
from canonry_domain.timeline import decide, turns
from canonry_domain.timeline.events import TurnFinished, TurnStarted
from canonry_domain.timeline.reply import ReplyGate
from canonry_domain.timeline.turn import Task
from canonry_engine.calls import Model
from canonry_engine.context.build import build_context
from canonry_engine.context.cue import Direction
from canonry_engine.context.for_turn import Prepared, recipe_for
from canonry_engine.context.layout import Window
from canonry_engine.ids import new_id
from canonry_engine.review.owing import owe_check
from canonry_engine.scope import Scope
from canonry_engine.threads import open_threads
from canonry_engine.timeline.endings import Reply
from canonry_models.failures import ModelFailure
from canonry_store import jobs, lulls, memory, records
from canonry_store.jobs import Lease
from canonry_store.view import View


@dataclass(frozen=True)
class _Plan:
    thread: Thread
    task: Task
    not_before: datetime
    last_act: int

    @property
    def aim(self) -> object:
        """A message that was written for another is dropped. Most background results leave it."""
        return self.thread.id, self.task, self.last_act


async def initiate(scope: Scope, lease: Lease) -> None:
    engine, model = scope.engine, await Model.of(scope, "initiate")
    prepared, now, route = None, engine.now(), model.route
    async with scope.view() as view:
        story, plan = view.story, await _plan(view, now)
        if plan and plan.not_before <= now:
            speaker_id, window = plan.task.speaker_id, Window(route.model, route.prompt_tokens)
            direction = Direction(raises=plan.thread.text)
            context = await build_context(engine, await view.of(speaker_id), window, direction)
            recipe = recipe_for(speaker_id, route) if context.repeatable else None
            prepared = Prepared(context, story.names[speaker_id], story.version, recipe)
    reply = await _write(model, plan.task, prepared) if plan and prepared else None

    async def recorded(view: View) -> list[Event]:
        await jobs.finish(view.db, lease)
        if not (plan and reply):
            until = plan.not_before if plan else None
            await lulls.keep(view.db, scope.story_id, story.version, until)
            return []
        again = await _plan(view, now)
        stands = again and again.aim == plan.aim
        return await _events(scope, view, plan.thread, reply) if stands else []

    await scope.change(recorded)


async def _plan(view: View, now: datetime) -> _Plan | None:
    """One whom the thread names goes first. It is whispered unless all who are there know it."""
    story = view.story
    if not (story.settings.proactive and story.played_at) or story.open_turn_id:
        return None
    raised = await records.about(view.db, view.story_id, ThreadRaised, [THREADS_RAISED])
    spent, moment = {each.event.thread_id for each in raised}, await view.moment()
    due: list[tuple[str, Thread]] = []
    for character_id in moment.company.present:
        own = await view.of(character_id)
        known = await open_threads(own, await memory.withheld(own))
        due += [(character_id, t) for t in known if t.state == "due" and t.id not in spent]
    if not due:
        return None
    speaker_id, thread = max(due, key=lambda each: _is_named(story.people[each[0]], each[1]))
    knowers = [character_id for character_id, each in due if each.id == thread.id]
    overheard = NARRATOR_ID in view.lens.hearers(thread.steps[0])
    public = overheard and len(knowers) == len(moment.company.present)
    task = Task(
        kind="reply",
        after_id=story.head_id,
        speaker_id=speaker_id,
        witnesses=moment.stamp(speaker_id, None if public else knowers),
        whisper=not public,
    )
    times = (each.event.at for each in raised)
    version, acted_at = await lulls.last_act(view.db, view.story_id)
    idle_since = max(story.played_at, acted_at)
    return _Plan(thread, task, earliest(now, idle_since, times, story.settings), version)


def _is_named(person: Participant, thread: Thread) -> bool:
    return any(mentions(thread.text, name) for name in (person.name, *person.aliases))


async def _write(model: Model, task: Task, prepared: Prepared) -> Reply:
    written, finish = await model.text(model.request(prepared.context.messages))
    gate = ReplyGate(prepared.writer)
    if not (text := (gate.feed(written) + gate.close()).strip()):
        raise ModelFailure("empty_reply", "The model wrote nothing but the character's name.")
    reply = Reply(
        task=task,
        model=model.route.model,
        prepared=prepared,
        text=text,
        finish=finish.reason,
        usage=finish.usage,
    )
    if prepared.context.plugins_change_it:
        await reply.hand_to_plugins(model.scope)
    return reply


async def _events(scope: Scope, view: View, thread: Thread, reply: Reply) -> list[Event]:
    before, turn_id, reply_id, at = await view.moment(), new_id(), new_id(), scope.engine.now()
    sessions = decide.session_if_idle(before, at, new_id)
    for started in sessions:
        before = replace(before, session=started)
    await reply.keep_request(view.db, view.story_id, reply_id)
    await owe_check(scope, view.db, view.story, Source(reply_id, 1))
    return [
        *sessions,
        TurnStarted(turn_id=turn_id, task=reply.task),
        turns.write_reply(
            before, reply.task, reply.text, reply.generated, message_id=reply_id, at=at
        ),
        TurnFinished(turn_id=turn_id, reply_id=reply_id),
        ThreadRaised(
            sources=(Source(reply_id, 1),), record_id=new_id(), thread_id=thread.id, at=at
        ),
        *await reply.plugins_events(view.db, view.story_id, Source(reply_id, 1)),
    ]
