"""Dividing a model's window between the parts of a prompt."""

from collections.abc import Sequence
from math import ceil

from msgspec.structs import replace

from canonry_domain.context.manifest import Item, Manifest
from canonry_domain.problems import TooLarge

# English runs near four bytes a token and Chinese near three; too low a guess only wastes room.
BYTES_PER_TOKEN = 3.5
# What a chat template puts around each message.
MESSAGE_OVERHEAD_TOKENS = 5
MIN_RECALL_TOKENS = 1_000
MAX_DROPPED_LISTED = 50

_PART_NAMES = {
    "instructions": "the instructions",
    "card": "the character's card",
    "persona": "the persona",
    "transcript": "the message",
}


def estimate_tokens(text: str) -> int:
    return ceil(len(text.encode()) / BYTES_PER_TOKEN)


class Budget:
    """Keeps count of what a prompt has taken and dropped."""

    def __init__(self, tokens: int, required: Sequence[Item]) -> None:
        self._tokens = tokens
        self._taken = list(required)
        self._dropped: list[Item] = []
        self.left = tokens - sum(item.tokens for item in required)
        if self.left < 0:
            largest = max(required, key=lambda item: item.tokens)
            raise TooLarge(
                "prompt_too_large",
                f"The prompt needs at least {tokens - self.left:,} tokens, and the model's window "
                f"has {tokens:,} after the reply. The largest part is {_PART_NAMES[largest.part]}, "
                f"at about {largest.tokens:,}. Shorten it, or raise the route's `context_tokens`.",
            )

    def recall_share(self) -> int:
        """A tenth of the window or 1,000 tokens, but never more than the transcript gets."""
        return min(max(self._tokens // 10, MIN_RECALL_TOKENS), self.left // 2)

    def take(self, item: Item, *, leaving: int = 0) -> bool:
        """Take `item` if that leaves enough, and otherwise note that it was dropped."""
        if self.left - item.tokens < leaving:
            self._dropped.append(replace(item, reason=f"no room; {item.reason}"))
            return False
        self._taken.append(item)
        self.left -= item.tokens
        return True

    def manifest(self) -> Manifest:
        return Manifest(
            budget_tokens=self._tokens,
            used_tokens=self._tokens - self.left,
            taken=tuple(self._taken),
            dropped=tuple(self._dropped[:MAX_DROPPED_LISTED]),
        )
