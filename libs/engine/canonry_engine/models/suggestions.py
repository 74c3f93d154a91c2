"""Noticing that a large narrator also does the background work, and finding a small model."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from math import inf

from canonry_engine.engine import Engine
from canonry_engine.models.routing import listed_models
from canonry_models.calls import ModelInfo
from canonry_store.routes import Routes

LARGE_BILLIONS = 24
# Below this, a model gets too many facts wrong.
FEWEST_BILLIONS = 7
MOST_SMALL_BILLIONS = 15
LARGE_REPLY_DOLLARS = 4
MIN_CONTEXT_TOKENS = 8_192

_COUNT = re.compile(r"(?<![a-z\d.])(?:(\d{1,2})x)?(\d{1,4}(?:\.\d{1,2})?)b(?![a-z\d])")
_LARGE_FAMILY = re.compile(
    r"\b(opus|sonnet|pro|large|ultra|max|gpt-[4-9]o?|o[1-9]|grok|deepseek)\b"
)
_SMALL_FAMILY = re.compile(r"\b(mini|haiku|flash|small|lite|nano)\b")
_UNFIT = re.compile(
    r"embed|rerank|guard|moderation|code|image|audio|tts|transcribe|realtime|search|thinking"
    r"|\b(base|live|nano|free|r1|o[1-9])\b"
)


@dataclass(frozen=True)
class Suggestion:
    provider_id: str
    model: str
    detail: str
    candidate: ModelInfo | None


async def suggest(engine: Engine, story_id: str | None) -> list[Suggestion]:
    """It goes by extraction, which is one call for every reply."""
    async with engine.database.connection() as db:
        routes = await Routes.read(db, [story_id])
    narrator, reader = routes.choose(story_id, "narrate"), routes.choose(story_id, "extract")
    if not narrator or not reader:
        return []
    if (narrator.provider_id, narrator.model) != (reader.provider_id, reader.model):
        return []
    large = ModelInfo(reader.model, None, reader.known.prices, reader.known.billions)
    if not (why := _why_large(large)):
        return []
    listed = await listed_models(engine, reader.provider_id)
    # One of the same make is the likeliest to be allowed, and to take the same settings.
    candidate = min(
        (each for each in listed if _could_stand_in(each, large)),
        key=lambda each: (
            _make(each.id) != _make(large.id),
            each.prices.reply if each.prices else inf,
            -SequenceMatcher(None, each.id, large.id).ratio(),
        ),
        default=None,
    )
    detail = (
        f"{large.id} {why}, and also does the background work, which takes a call for every reply. "
        f"A small model would be quicker and cheaper: try "
        f"{candidate.id if candidate else f'one of {FEWEST_BILLIONS}B to {MOST_SMALL_BILLIONS}B'}."
    )
    return [Suggestion(reader.provider_id, large.id, detail, candidate)]


def _why_large(model: ModelInfo) -> str | None:
    name = model.id.lower()
    if billions := _billions(model):
        return f"has {billions:.0f} billion parameters" if billions >= LARGE_BILLIONS else None
    if _SMALL_FAMILY.search(name):
        return None
    if model.prices and model.prices.reply >= LARGE_REPLY_DOLLARS:
        return f"costs ${model.prices.reply:,.2f} for a million tokens written"
    return "is a large model, by its name" if _LARGE_FAMILY.search(name) else None


def _could_stand_in(model: ModelInfo, large: ModelInfo) -> bool:
    name = model.id.lower()
    if _UNFIT.search(name) or (model.context_tokens or inf) < MIN_CONTEXT_TOKENS:
        return False
    if model.prices and large.prices and model.prices.reply >= large.prices.reply > 0:
        return False
    if billions := _billions(model):
        return FEWEST_BILLIONS <= billions <= MOST_SMALL_BILLIONS
    return bool(_SMALL_FAMILY.search(name))


def _billions(model: ModelInfo) -> float | None:
    named = _COUNT.search(model.id.lower())
    return model.billions or (int(named[1] or 1) * float(named[2]) if named else None)


def _make(name: str) -> str:
    return re.split("[^a-z]", name.lower(), maxsplit=1)[0]
