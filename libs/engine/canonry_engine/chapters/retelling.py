"""Asking a model to retell some lines, in as many calls as its window needs."""

from collections.abc import Sequence

from canonry_domain.context.chat import ChatMessage
from canonry_domain.context.passages import passages, pieces
from canonry_domain.problems import Conflict
from canonry_domain.recall.chunks import sentences
from canonry_domain.text import one_line
from canonry_engine.calls import Model
from canonry_engine.prompts import Prompt

PROMPT = Prompt("chapters/prompt.j2")
PROMPT_VERSION = 2

# For the instructions and the chat template.
FRAME_TOKENS = 200
MIN_PASSAGE_TOKENS = 200
MAX_PASSAGE_TOKENS = 6_000
WORDS_A_TOKEN = 0.6


async def retell(model: Model, lines: Sequence[str], tokens: int, attempt: int) -> str:
    """In about this many tokens. What does not fit one call is retold in parts, and those again."""
    route = model.route
    reply_tokens = min(max(2 * tokens, route.reply_tokens), route.context_tokens // 4)
    room = min(route.context_tokens - reply_tokens - FRAME_TOKENS, MAX_PASSAGE_TOKENS)
    if room < MIN_PASSAGE_TOKENS:
        raise Conflict(
            "prompt_too_large",
            f"A window of {route.context_tokens:,} tokens is too small to write chapters in. "
            "Raise the route's `context_tokens` to 2,048 or more.",
        )
    # An earlier attempt may have failed on text that is denser than it is reckoned to be.
    room = max(room // attempt, MIN_PASSAGE_TOKENS)
    words = round(min(tokens, reply_tokens) * WORDS_A_TOKEN)

    async def ask(passage: Sequence[str]) -> str:
        messages = (
            ChatMessage("system", PROMPT.render("instructions", words=words)),
            ChatMessage("user", PROMPT.render("passage", lines=passage)),
        )
        request = model.request(messages, reply_tokens, model.steady_samplers(attempt))
        text, finish = await model.text(request)
        return _tidied(text, cut_short=finish.reason == "length")

    while len(parts := list(passages(lines, room))) > 1:
        # Each is held to a third of the room, so that every round is shorter than the last.
        lines = [pieces(await ask(part), room // 3)[0] for part in parts]
    return await ask(parts[0])


def _tidied(text: str, *, cut_short: bool) -> str:
    whole = list(sentences(text := text.strip()))
    if cut_short and len(whole) > 1:
        text = text[: whole[-1][0]]
    return one_line(text)
