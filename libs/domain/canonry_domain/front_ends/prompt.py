"""Another front end's prompt, in the one shape that every chat template takes."""

from collections.abc import Sequence
from itertools import takewhile

from canonry_domain.context.chat import ChatMessage, alternate
from canonry_domain.front_ends import tavern
from canonry_domain.front_ends.lines import Sent
from canonry_domain.front_ends.speakers import Speakers


def with_names(sent: Sequence[Sent], speakers: Speakers, responder: str) -> list[ChatMessage]:
    """Few servers read a message's `name`, so it goes into the text."""
    examples = dict(zip(tavern.EXAMPLE_NAMES, (speakers.players[0], responder), strict=True))
    messages = []
    for each in sent:
        name = each.name and (examples.get(each.name) or speakers.spelt_out(each.name) or each.name)
        labelled = not name or speakers.label(each.text) or not each.text.strip()
        messages.append(ChatMessage(each.role, each.text if labelled else f"{name}: {each.text}"))
    return messages


def in_safe_shape(messages: Sequence[ChatMessage], opening: str) -> tuple[ChatMessage, ...]:
    """One system message, then the two roles by turns from `user` on. No text is lost or moved."""
    messages = [each for each in messages if each.content.strip()]
    system = list(takewhile(lambda each: each.role == "system", messages[:-1]))
    rest = [
        ChatMessage("assistant" if each.role == "assistant" else "user", each.content)
        for each in messages[len(system) :]
    ]
    if not rest or rest[0].role == "assistant":
        rest.insert(0, ChatMessage("user", opening))
    return alternate([*system, *rest])
