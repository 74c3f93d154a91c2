"""A request's messages, in a shape that the server takes."""

import json
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from canonry_domain.context.chat import ChatMessage, alternate
from canonry_models.calls import ChatRequest
from canonry_models.settings import SCHEMA, Setting, optional

Messages = Sequence[ChatMessage]

BEGIN = "[Begin.]"
CONTINUE = "[Go on from exactly where your last message stops, and repeat none of it.]"
FOLLOW_SCHEMA = "Answer with nothing but one JSON object that fits this JSON schema:"
CACHED_EXCHANGES = 2

ORDER = Setting(
    "message_order",
    {"message_order": {}, "alternating roles": {}},
    phrases=r"must alternate|successive user|system message.{0,40}(beginning|first)"
    r"|first (non-system )?message must|(unexpected|after) role 'system'"
    r"|only user and assistant|2 or more assistant messages",
)
PREFILL = optional(
    "prefill",
    {},
    phrases=r"prefill|must alternate|ends? with (a |the )?user|ending with a model turn"
    r"|(last|final) (message|role|turn).{0,40}(must|should|user)",
)
SYSTEM = Setting(
    "system",
    {"system": {}, "user": {}},
    phrases=r"system (role|messages?|prompts?) (is |are )?not supported|not support.{0,3}system"
    r"|developer instruction is not enabled|only user and assistant",
)
CACHE_MARKS = optional(
    "cache_control", {}, phrases=r"content.{0,40}(be|expected) a (valid )?string"
)
SHAPES = (ORDER, PREFILL, SYSTEM)


def shaped(request: ChatRequest) -> tuple[ChatMessage, ...]:
    """The messages as they were given, but for what this server has refused."""
    messages, adjusted = request.messages, request.adjusted
    if SYSTEM.name in adjusted:
        messages = alternate(map(_not_system, messages))
    if ORDER.name in adjusted:
        messages = in_turns(messages)
    if PREFILL.name in adjusted and prefill(messages) is not None:
        messages = (*messages, ChatMessage("user", CONTINUE))
    if SCHEMA in adjusted and request.schema:
        schema = json.dumps(request.schema, ensure_ascii=False)
        messages = alternate((*messages, ChatMessage("user", f"{FOLLOW_SCHEMA}\n{schema}")))
    return messages


def prefill(messages: Messages) -> str | None:
    """The start of the reply, if the messages end on one."""
    return messages[-1].content if messages and messages[-1].role == "assistant" else None


def in_turns(messages: Messages) -> tuple[ChatMessage, ...]:
    """One system message at most, then user first, alternating, and none of them blank."""
    spoken = [message for message in messages if message.content.strip()]
    system = list(takewhile(lambda message: message.role == "system", spoken))
    turns = [_not_system(message) for message in spoken[len(system) :]]
    if not turns or turns[0].role != "user":
        turns.insert(0, ChatMessage("user", BEGIN))
    return alternate(system + turns)


def with_cache_marks(request: ChatRequest, messages: Messages) -> list[dict[str, Any]]:
    """Claude caches up to a mark, and a change anywhere before one makes it miss.

    Memory and notes ride in the last user message or two, and are gone from them a turn later.
    So the marks go on the system message and on the message before each of those two.
    """
    asked = [n for n, message in enumerate(messages) if message.role == "user"]
    marks = {n - 1 for n in asked[-CACHED_EXCHANGES:]}
    if messages and messages[0].role == "system":
        marks.add(0)
    written: list[dict[str, Any]] = []
    for n, message in enumerate(messages):
        content: Any = message.content
        if n in marks and content.strip() and CACHE_MARKS.name not in request.adjusted:
            content = [{"type": "text", "text": content, "cache_control": {"type": "ephemeral"}}]
        written.append({"role": message.role, "content": content})
    return written


def _not_system(message: ChatMessage) -> ChatMessage:
    return ChatMessage("user", message.content) if message.role == "system" else message
