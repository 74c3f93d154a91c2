"""The extraction job: a model reads an exchange, the gate decides, and the log records both."""

import asyncio
from datetime import timedelta
from functools import partial

from msgspec.structs import replace

from canonry_domain.extraction.events import Extractor
from canonry_domain.extraction.exchange import next_exchange, readings
from canonry_domain.extraction.findings import Extracted, Findings
from canonry_domain.extraction.gate import judge
from canonry_domain.extraction.proposal import Answer
from canonry_domain.jobs import unread_revisions
from canonry_domain.log.event import Event, Recorded
from canonry_domain.stories.story import Story
from canonry_domain.timeline.message import Message
from canonry_domain.world.events import RESETS
from canonry_engine.calls import Model
from canonry_engine.extraction.briefing import brief
from canonry_engine.extraction.learning import as_said, record, witnesses_before
from canonry_engine.extraction.reading import PROMPT_VERSION, answer_tokens, passage_room, read
from canonry_engine.scope import Scope
from canonry_engine.skills.listing import listed_skills
from canonry_engine.world.loops import has_loop, just_after_a_reset
from canonry_store import jobs, stories, timeline
from canonry_store.database import Db
from canonry_store.jobs import Lease
from canonry_store.view import View

MAX_EXCHANGE_MESSAGES = 48


async def extract(scope: Scope, lease: Lease) -> None:
    engine, story_id = scope.engine, scope.story_id
    model = await Model.of(scope, "extract")
    route, reply_tokens = model.route, answer_tokens(model.route)
    async with engine.database.snapshot() as db:
        story = await stories.head(db, story_id)
        if waiting := await _waiting(db, story, lease):
            view = await witnesses_before(View.bare(db, story_id, story), waiting[0])
            # Once play has gone on, the scene of long ago would only unsettle today's.
            facts_only = lease.backlog and not await _ends_as_imported(db, story_id, story)
            exchange = next_exchange(await _in_one_loop(view, waiting), route.context_tokens)
            talk = " ".join(each.text for each in exchange) if story.scenario else ""
            briefing = await brief(engine, view, waiting[0], facts_only=facts_only, talk=talk)
            briefing = replace(
                briefing,
                skills=await listed_skills(view, exchange, shared=True),
                after_a_reset=just_after_a_reset(view, exchange),
            )
            room = passage_room(route.context_tokens, reply_tokens, briefing)
            exchange = next_exchange(exchange, room)
            lines = await as_said(view, exchange)
    if not waiting:
        await scope.append(partial(_give_up, lease))
        return

    findings: Findings[Extracted] = Findings()
    blank = model.request((), reply_tokens, model.steady_samplers(lease.attempts))
    for part in readings(lines, room):
        answer = await read(model.structured, blank, briefing, part)
        answer = Answer(facts=answer.facts) if facts_only else answer
        findings += await asyncio.to_thread(judge, answer, part, briefing)
    await record(scope, exchange, findings, Extractor(route.model, PROMPT_VERSION), lease)


async def _waiting(db: Db, story: Story, lease: Lease) -> list[Message]:
    """Nothing, if the leased message left the timeline or was edited while its job was held."""
    # A retry reads its message alone, so that one bad message cannot fail its neighbours.
    owed = await jobs.front(db, lease, MAX_EXCHANGE_MESSAGES if lease.attempts == 1 else 1)
    messages = await timeline.messages(db, lease.story_id, [job.source_id for job in owed])
    waiting = []
    for job in owed:
        message = messages[job.source_id]
        if job.revision not in unread_revisions(message, story):
            break
        if message.live and message.revision == job.revision:
            waiting.append(message)
        elif not waiting:
            # It is read alone, or it would colour what is learned from the lines that were kept.
            return [message.at_revision(job.revision)]
    return waiting


async def _in_one_loop(view: View, waiting: list[Message]) -> list[Message]:
    """A model that read both sides of a reset could carry one loop into the next."""
    if not has_loop(view.story):
        return waiting
    resets = await View.bare(view.db, view.story_id, view.story).holding(Recorded, RESETS)
    ends = {each.record.message_id for each in resets}
    return waiting[: next((at + 1 for at, each in enumerate(waiting) if each.id in ends), None)]


async def _ends_as_imported(db: Db, story_id: str, story: Story) -> bool:
    return bool(story.head_id and (await timeline.message(db, story_id, story.head_id)).imported)


async def _give_up(lease: Lease, db: Db, story: Story) -> list[Event]:
    """Under the story's lock, since the message may have returned while its job was held."""
    if await _waiting(db, story, lease):
        await jobs.release(db, lease, None, outage=True, retry_in=timedelta())
    else:
        await jobs.finish(db, lease)
    return []
