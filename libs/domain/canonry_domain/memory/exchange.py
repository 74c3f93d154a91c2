"""How much a model is asked to read at once."""

from collections.abc import Sequence

from canonry_domain.context.budget import MESSAGE_OVERHEAD_TOKENS, estimate_tokens
from canonry_domain.recall.chunks import chunks
from canonry_domain.timeline.message import Message


def next_exchange(waiting: Sequence[Message], budget_tokens: int) -> list[Message]:
    """The oldest messages that share their witnesses and fit. There is always at least one.

    Sharing witnesses is what stops a model from carrying a secret into something public.
    """
    exchange: list[Message] = []
    for message in waiting:
        budget_tokens -= estimate_tokens(message.text) + MESSAGE_OVERHEAD_TOKENS
        if exchange and (budget_tokens < 0 or message.witnesses != exchange[0].witnesses):
            break
        exchange.append(message)
    return exchange


def readings(exchange: Sequence[Message], budget_tokens: int) -> list[list[tuple[str, str]]]:
    """The (speaker id, text) lines of each call: one call, unless a message is over the budget."""
    if len(exchange) > 1 or estimate_tokens(exchange[0].text) <= budget_tokens:
        return [[(message.speaker_id, message.text) for message in exchange]]
    (message,) = exchange
    max_chars = len(message.text) * budget_tokens // estimate_tokens(message.text)
    return [[(message.speaker_id, part)] for part in chunks(message.text, max(max_chars, 1))]
