"""The extraction job: a model proposes facts about an exchange, and the gate decides."""

from collections.abc import Sequence
from typing import Any

import msgspec

from canonry_domain.context.budget import estimate_tokens
from canonry_domain.context.chat import ChatMessage, Samplers
from canonry_domain.log.event import Event
from canonry_domain.memory.claim import ATTRIBUTES
from canonry_domain.memory.decide import record_extraction
from canonry_domain.memory.events import Extractor
from canonry_domain.memory.exchange import next_exchange, readings
from canonry_domain.memory.gate import Fact, judge
from canonry_domain.memory.proposal import Proposal
from canonry_domain.problems import Conflict
from canonry_domain.stories.story import NARRATOR_ID, Story
from canonry_domain.timeline.message import Message
from canonry_engine import routes
from canonry_engine.ids import new_id
from canonry_engine.prompts import Prompt
from canonry_engine.scope import Scope
from canonry_models.calls import ChatRequest
from canonry_store import jobs, memory, stories, timeline
from canonry_store.database import Db
from canonry_store.jobs import Lease

PROMPT = Prompt("memory/extraction.j2")
PROMPT_VERSION = 1

# Models pass over more and more as a passage grows, however large their window.
MAX_EXCHANGE_MESSAGES = 8
MAX_EXCHANGE_TOKENS = 1_500
MIN_EXCHANGE_TOKENS = 100
MAX_FACTS = 12
ANSWER_TOKENS = 1_200
# At temperature 0 a bad answer would come again word for word.
RETRY_TEMPERATURE = 0.4


class Answer(msgspec.Struct):
    facts: list[Proposal]


async def extract(scope: Scope, lease: Lease) -> None:
    engine = scope.engine
    route, server = await routes.resolve(engine, "extract")
    async with engine.database.connection() as db:
        story = await stories.head(db, scope.story_id)
        # A retry reads its message alone, so that one bad message cannot fail its neighbours.
        ids = await jobs.front(db, lease, MAX_EXCHANGE_MESSAGES if lease.attempts == 1 else 1)
        waiting = [await timeline.message(db, scope.story_id, message_id) for message_id in ids]

    people = [name for id_, name in story.names.items() if id_ in _people(waiting[0])]
    instructions = PROMPT.render("instructions", people=people)
    answer_tokens = min(max(ANSWER_TOKENS, route.reply_tokens), route.context_tokens // 3)
    room = route.context_tokens - answer_tokens - estimate_tokens(instructions)
    if room < 2 * MIN_EXCHANGE_TOKENS:
        raise Conflict(
            "prompt_too_large",
            f"A window of {route.context_tokens:,} tokens is too small to extract memories in. "
            "Raise the route's `context_tokens` to 2,048 or more.",
        )
    budget = min(room - MIN_EXCHANGE_TOKENS, MAX_EXCHANGE_TOKENS)
    exchange = next_exchange(waiting, budget)

    proposals: list[Proposal] = []
    for lines in readings(exchange, budget):
        passage = PROMPT.render("passage", lines=[(story.names[id_], text) for id_, text in lines])
        request = ChatRequest(
            route.model,
            (ChatMessage("system", instructions), ChatMessage("user", passage)),
            route.context_tokens,
            answer_tokens,
            _samplers(route, lease),
        )
        proposals += (await engine.models.structured(server, request, Answer, _schema())).facts
    await _record(scope, lease, story, exchange, proposals, Extractor(route.model, PROMPT_VERSION))


async def _record(
    scope: Scope,
    lease: Lease,
    story: Story,
    exchange: Sequence[Message],
    proposals: Sequence[Proposal],
    extractor: Extractor,
) -> None:
    verdicts = [(proposal, judge(proposal, exchange, story)) for proposal in proposals]

    async def recorded(db: Db, _: Story) -> list[Event]:
        await jobs.finish(db, lease, [message.id for message in exchange])
        keys = [fact.claim.key for _, fact in verdicts if isinstance(fact, Fact)]
        memory_ids = await memory.ids_by_claim(db, scope.story_id, keys)
        return record_extraction(
            exchange, verdicts, extractor=extractor, memory_ids=memory_ids, new_id=new_id
        )

    await scope.append(recorded)


def _people(message: Message) -> set[str]:
    return {*message.witnesses} - {NARRATOR_ID}


def _samplers(route: routes.Route, lease: Lease) -> Samplers:
    """Samplers that were chosen for narration are not used to keep records."""
    if route.task != "narrate" and route.samplers != Samplers():
        return route.samplers
    return Samplers(temperature=0 if lease.attempts == 1 else RETRY_TEMPERATURE)


def _schema() -> dict[str, Any]:
    """Narrower than `Answer`, which also takes what a server that ignores schemas may send."""
    schema = msgspec.json.schema(Answer)
    schema["$defs"]["Answer"]["properties"]["facts"]["maxItems"] = MAX_FACTS
    schema["$defs"]["Proposal"]["properties"]["attribute"]["enum"] = list(ATTRIBUTES)
    return schema
