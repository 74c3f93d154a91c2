"""The one call that asks a model about an exchange."""

import re
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from canonry_domain.context.budget import estimate_tokens
from canonry_domain.context.chat import ChatMessage
from canonry_domain.extraction.attributes import ATTRIBUTES
from canonry_domain.extraction.briefing import Briefing, Said
from canonry_domain.extraction.proposal import Answer
from canonry_domain.problems import Conflict
from canonry_domain.recall.terms import terms
from canonry_engine.prompts import Prompt
from canonry_engine.routes import Route
from canonry_models.calls import ChatRequest

T = TypeVar("T")
Ask = Callable[[ChatRequest, type[Answer], dict[str, Any]], Awaitable[Answer]]

PROMPT = Prompt("extraction/prompt.j2")
PROMPT_VERSION = 3

ANSWER_TOKENS = 1_500
# Models pass over more and more as a passage grows, however large their window.
MAX_PASSAGE_TOKENS = 1_500
MIN_PASSAGE_TOKENS = 100
# For the chat template, the heading and the speakers' names.
FRAME_TOKENS = 100
MAX_LISTED_TOKENS = 900
MAX_WORLD_TOKENS = 1_200
# The answer repeats the scene, so the reply's length bounds how much of it can be shown.
REPLY_TOKENS_AN_ITEM = 80
# A weak model fills every list to its limit, so the limits follow the passage's length.
PASSAGE_TOKENS_A_FACT = 15
MAX_FACTS = 12
_MAY_BE_EMPTY = {
    "ProposedItem": ("kind", "who", "quote"),
    "ProposedChange": ("item", "field", "to"),
}


def answer_tokens(route: Route) -> int:
    return min(max(ANSWER_TOKENS, route.reply_tokens), route.context_tokens // 3)


def passage_room(context_tokens: int, reply_tokens: int, briefing: Briefing) -> int:
    """How many tokens of passage fit one call."""
    free = _free_tokens(context_tokens, reply_tokens, briefing)
    listed = estimate_tokens(_brief(briefing)) - estimate_tokens(
        _brief(Briefing(people=briefing.people))
    )
    return min(free - min(listed, _listed_tokens(free, briefing)), MAX_PASSAGE_TOKENS)


async def read(ask: Ask, blank: ChatRequest, briefing: Briefing, lines: Sequence[Said]) -> Answer:
    """`blank` is the request but for its messages."""
    context_tokens, reply_tokens = blank.context_tokens, blank.reply_tokens
    passage = PROMPT.render("passage", lines=lines)
    room = _listed_tokens(_free_tokens(context_tokens, reply_tokens, briefing), briefing)
    shown = _trimmed(briefing, passage, room, reply_tokens // REPLY_TOKENS_AN_ITEM)
    messages = (
        ChatMessage("system", _instructions(briefing)),
        ChatMessage("user", f"{_brief(shown)}\n\n{passage}"),
    )
    answer = await ask(replace(blank, messages=messages), Answer, _schema(shown, passage))
    return answer.leaving(item for item in briefing.scene if item not in shown.scene)


def _free_tokens(context_tokens: int, reply_tokens: int, briefing: Briefing) -> int:
    fixed = _instructions(briefing) + _brief(Briefing(people=briefing.people))
    free = context_tokens - reply_tokens - estimate_tokens(fixed) - FRAME_TOKENS
    if free < 2 * MIN_PASSAGE_TOKENS:
        raise Conflict(
            "prompt_too_large",
            f"A window of {context_tokens:,} tokens is too small to extract memories in. "
            "Raise the route's `context_tokens` to 2,048 or more.",
        )
    return free


def _listed_tokens(free_tokens: int, briefing: Briefing) -> int:
    return min(free_tokens // 2, MAX_LISTED_TOKENS + MAX_WORLD_TOKENS * bool(briefing.parts))


def _instructions(briefing: Briefing) -> str:
    return PROMPT.render(
        "instructions", development=briefing.development, world=bool(briefing.parts)
    )


def _brief(briefing: Briefing) -> str:
    return PROMPT.render("briefing", briefing=briefing)


def _trimmed(briefing: Briefing, passage: str, tokens: int, max_items: int) -> Briefing:
    """The world within two thirds of `tokens`, skills within half of the rest, and each other
    list within a third of what they leave.

    What the passage speaks of is kept first.
    """
    spoken = set(terms(passage))

    def fit(entries: Sequence[T], macro: str, most: int, left: int) -> tuple[T, ...]:
        texts = [PROMPT.render(macro, **{macro: entry}) for entry in entries]
        ranked = sorted(enumerate(texts), key=lambda at: -len(spoken.intersection(terms(at[1]))))
        kept: list[int] = []
        for index, text in ranked:
            if (cost := estimate_tokens(text + "\n")) <= left and len(kept) < most:
                kept.append(index)
                left -= cost
        return tuple(entries[index] for index in sorted(kept))

    parts = fit(briefing.parts, "part", len(briefing.parts), tokens * 2 // 3)
    tokens -= sum(estimate_tokens(f"{each}\n") for each in parts)
    skills = fit(briefing.skills, "skill", len(briefing.skills), tokens // 2)
    third = (tokens - sum(estimate_tokens(PROMPT.render("skill", skill=s)) for s in skills)) // 3
    return replace(
        briefing,
        parts=parts,
        skills=skills,
        scene=fit(briefing.scene, "item", max_items, third),
        threads=fit(briefing.threads, "thread", len(briefing.threads), third),
        known=fit(briefing.known, "claim", len(briefing.known), third),
    )


def _schema(shown: Briefing, passage: str) -> dict[str, Any]:
    """Narrower than `Answer`, which also takes what a server that ignores schemas may send."""
    schema = msgspec.json.schema(Answer)
    facts = min(1 + estimate_tokens(passage) // PASSAGE_TOKENS_A_FACT, MAX_FACTS)
    limits = {
        "facts": facts,
        "scene": len(shown.scene) + 1 + facts // 2,
        "threads": 1 + facts // 4,
        "presence": 1 + facts // 4,
        "shown": len(shown.skills) * (1 + facts // 6),
        "feelings": shown.development * (1 + facts // 6),
        "preferences": shown.development * (1 + facts // 12),
        "world": bool(shown.parts) * (3 + facts // 2),
    }
    lists = schema["$defs"]["Answer"]["properties"]
    schema["$defs"]["Answer"]["properties"] = {
        name: lists[name] | {"maxItems": most} for name, most in limits.items() if most
    }
    for name in schema["$defs"].keys() - {"Answer"}:
        for field, rules in schema["$defs"][name]["properties"].items():
            optional = field in _MAY_BE_EMPTY.get(name, ())
            if rules.get("type") == "string":
                rules["minLength"] = 0 if optional else 1
    schema["$defs"]["ProposedFact"]["properties"]["attribute"]["enum"] = list(ATTRIBUTES)
    change = schema["$defs"]["ProposedChange"]["properties"]
    change["part"]["enum"] = [re.split("[ :]", line)[1] for line in shown.parts]
    return schema
