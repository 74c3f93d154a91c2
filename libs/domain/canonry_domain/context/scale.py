"""Correcting the estimate of tokens by what the model's server counted."""

from canonry_domain.context.chat import Usage
from canonry_domain.context.manifest import Manifest

# At four bytes a token. A server that leaves cached tokens out of its count must not push it lower.
MIN_SCALE = 0.875
MAX_SCALE = 4.0
MARGIN = 1.05
# A change moves the transcript's start, which costs a server its cache.
WORTH_A_CHANGE = 0.08
AFTER_AN_OVERFLOW = 1.5


def measured(manifest: Manifest, usage: Usage | None) -> float:
    """Real tokens for each estimated one, going by an earlier prompt."""
    scale = manifest.token_scale
    if not (usage and manifest.used_tokens) or 2 * usage.prompt_tokens < manifest.used_tokens:
        return scale
    found = _bounded(MARGIN * scale * usage.prompt_tokens / manifest.used_tokens)
    return found if abs(found / scale - 1) > WORTH_A_CHANGE else scale


def overflowed(manifest: Manifest, usage: Usage | None) -> bool:
    """Whether a server took a prompt that was larger than the window allows."""
    return bool(usage and usage.prompt_tokens > manifest.budget_tokens)


def after_overflow(refused: Manifest, room_tokens: int, counted_tokens: int | None) -> float:
    """The scale for the one retry. `room_tokens` is the window as it is known by now."""
    scale, used = refused.token_scale, max(refused.used_tokens, 1)
    if counted_tokens and counted_tokens > room_tokens:
        return _bounded(MARGIN * scale * counted_tokens / used)
    if room_tokens < min(used, refused.budget_tokens):
        return _bounded(MARGIN * scale)
    # Nothing explains it, so the prompt is cut by a share of what it took, however little that was.
    return _bounded(AFTER_AN_OVERFLOW * scale * room_tokens / used)


def _bounded(scale: float) -> float:
    return round(min(max(scale, MIN_SCALE), MAX_SCALE), 3)
