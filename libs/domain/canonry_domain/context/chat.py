"""What is sent to a chat model, in no server's dialect."""

from collections.abc import Iterable
from itertools import groupby
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Role = Literal["system", "user", "assistant"]
Price = Annotated[float, Meta(ge=0, le=1_000_000)]

PRICED_TOKENS = 1_000_000


class ChatMessage(Struct, frozen=True):
    role: Role
    content: str


class Samplers(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Only those that are set are sent."""

    temperature: Annotated[float, Meta(ge=0, le=5)] | None = None
    top_p: Annotated[float, Meta(gt=0, le=1)] | None = None
    top_k: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    min_p: Annotated[float, Meta(ge=0, le=1)] | None = None
    repetition_penalty: Annotated[float, Meta(gt=0, le=5)] | None = None
    frequency_penalty: Annotated[float, Meta(ge=-2, le=2)] | None = None
    presence_penalty: Annotated[float, Meta(ge=-2, le=2)] | None = None
    stop: tuple[Annotated[str, Meta(min_length=1)], ...] | None = None
    seed: Annotated[int, Meta(ge=0, lt=2**32)] | None = None


class Usage(Struct, frozen=True, omit_defaults=True):
    """Tokens as the server counted them. Cached ones and reasoning are included."""

    prompt_tokens: int
    reply_tokens: int
    # A factory's value is never omitted, and stored events have this field even when it is null.
    cached_tokens: int | None = field(default_factory=lambda: None)
    """Those of the prompt that it had read before. None if it does not say."""
    cache_written_tokens: int | None = None
    """Those of the prompt that it stored for later calls, where it charges for that."""
    cost: float | None = None
    """In US dollars, where the server tells it."""


class Prices(Struct, frozen=True):
    """US dollars for a million tokens. Without prices of their own, cached ones cost as others."""

    prompt: Price
    reply: Price
    cached: Price | None = None
    cache_written: Price | None = None

    def cost(self, usage: Usage) -> float:
        read, written = usage.cached_tokens or 0, usage.cache_written_tokens or 0
        return (
            max(usage.prompt_tokens - read - written, 0) * self.prompt
            + read * (self.prompt if self.cached is None else self.cached)
            + written * (self.prompt if self.cache_written is None else self.cache_written)
            + usage.reply_tokens * self.reply
        ) / PRICED_TOKENS


def alternate(messages: Iterable[ChatMessage]) -> tuple[ChatMessage, ...]:
    """Join neighbours of one role, since local chat templates refuse two in a row."""
    return tuple(
        ChatMessage(role, "\n\n".join(message.content for message in run))
        for role, run in groupby(messages, key=lambda message: message.role)
    )
