"""Keeping a scenario's secrets out of the prompts and the events that a player looks at."""

import re
from collections.abc import Iterable

import msgspec

from canonry_domain.context.chat import ChatMessage
from canonry_domain.scenarios.scenario import Scenario
from canonry_domain.world.events import ScenarioStarted
from canonry_domain.world.secrets import without_spoilers
from canonry_engine.world.telling import PROMPT
from canonry_store.log.events import EventRow


def prompt_without(messages: Iterable[ChatMessage]) -> tuple[ChatMessage, ...]:
    """No mark is left, since that someone keeps a secret would be a spoiler too."""
    block = re.compile(rf"(?:\n\n)?{re.escape(PROMPT.render('secrets', texts=[]))}(?:\n- .*)+")
    return tuple(ChatMessage(each.role, block.sub("", each.content)) for each in messages)


def event_without(row: EventRow) -> EventRow:
    if row.type != ScenarioStarted.type:
        return row
    text = msgspec.to_builtins(without_spoilers(msgspec.convert(row.text, Scenario)))
    return msgspec.structs.replace(row, text=text)
