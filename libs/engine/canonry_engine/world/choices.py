"""Offering the player choices, and taking up the one that they pick."""

import msgspec

from canonry_domain.extraction.events import Extractor
from canonry_domain.extraction.gate import judge_choices
from canonry_domain.extraction.proposal import ProposedChoice
from canonry_domain.log.event import Event, Source
from canonry_domain.log.record import Placed
from canonry_domain.problems import Conflict, NotFound
from canonry_domain.scenarios.parts import Board, Change
from canonry_domain.stories.story import NARRATOR_ID
from canonry_domain.timeline.message import Message
from canonry_domain.world.events import (
    ChangeText,
    Choice,
    ChoicesOffered,
    WorldChanged,
    choices_after,
)
from canonry_engine.calls import Model
from canonry_engine.context.build import build_context
from canonry_engine.context.cue import Direction
from canonry_engine.context.for_turn import Prepared
from canonry_engine.context.layout import Window
from canonry_engine.engine import Engine
from canonry_engine.ids import new_id
from canonry_engine.schemas import narrowed
from canonry_engine.scope import Looking, Scope
from canonry_engine.timeline.fitting import fitted
from canonry_models.failures import ModelFailure
from canonry_store.view import View

PROMPT_VERSION = 1
FEWEST, MOST = 2, 4


class Answer(msgspec.Struct):
    choices: list[ProposedChoice] = []


async def get_choices(scope: Scope) -> Placed[ChoicesOffered] | None:
    async with scope.view() as view:
        return await _on_offer(view)


async def offer_choices(scope: Scope) -> Placed[ChoicesOffered] | None:
    """They are written from the narrator's view, which has no secret and no whisper."""
    if await scope.made_before():
        return await get_choices(scope)
    engine, events = scope.engine, list[Event]()
    async with scope.view() as view:
        view.story.require_no_turn()
        if not (last := await _last(view)):
            raise Conflict("nothing_to_answer", "There is no message yet. Write or ask for one.")

    async def prepare(model: Model, scale: float | None) -> Prepared:
        window = Window(model.route.model, model.route.prompt_tokens, scale)
        async with scope.view(Looking(NARRATOR_ID, last.id)) as told:
            context = await build_context(engine, told, window, Direction(offers_choices=True))
        return Prepared(context, "", told.story.version, None)

    async def ask(model: Model, prepared: Prepared) -> None:
        schema = narrowed(Answer, {"Answer.choices": {"minItems": FEWEST + 1, "maxItems": MOST}})
        answer = await model.structured(model.request(prepared.context.messages), Answer, schema)
        findings, extractor = (
            judge_choices(answer.choices),
            Extractor(model.route.model, PROMPT_VERSION),
        )
        if len(findings.accepted) < FEWEST:
            raise ModelFailure("bad_answer", "The model offered too few choices. Try again.")
        sources, choices = (last.source,), findings.accepted[:MOST]
        events[:] = [
            ChoicesOffered(sources=sources, record_id=new_id(), extractor=extractor, text=choices)
        ]

    await fitted(await Model.of(scope, "choices"), prepare, ask, shown=lambda: False)
    await scope.decide(lambda _: events)
    return await get_choices(scope)


async def pick(
    engine: Engine, view: View, choice_id: str, message_id: str
) -> tuple[str, list[Event]]:
    """The player's line, and its consequence as an item on the scenario's board for those."""
    offered = await _on_offer(view)
    if not (offered and (choice := by_id(offered).get(choice_id))):
        raise NotFound("choice", "the story's /choices")
    parts = (await engine.worlds.scenario(view)).parts if view.story.scenario else ()
    return choice.text, [
        WorldChanged(
            sources=(Source(message_id, 1),),
            record_id=new_id(),
            extractor=offered.event.extractor,
            text=ChangeText(
                Change(part=each.id, item=choice.text, field="note", to=choice.consequence),
                choice.text,
            ),
        )
        for each in parts
        if isinstance(each, Board) and each.takes_choices
    ]


def by_id(offered: Placed[ChoicesOffered]) -> dict[str, Choice]:
    return {f"{offered.record.id}.{n}": choice for n, choice in enumerate(offered.event.text)}


async def _last(view: View) -> Message | None:
    return await anext(view.newest_first(), None)


async def _on_offer(view: View) -> Placed[ChoicesOffered] | None:
    """Choices answer the whole of the last message, so they end when it is edited or continued."""
    if not (last := await _last(view)):
        return None
    offers = await view.holding(ChoicesOffered, choices_after(last.id))
    return next((each for each in offers[::-1] if last.source in each.event.sources), None)
