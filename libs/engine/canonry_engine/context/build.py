"""One character's context, from their viewpoint alone: what is stable first, what varies last."""

from dataclasses import dataclass

from canonry_domain.context.budget import MAX_DROPPED_LISTED, Budget
from canonry_domain.context.chat import ChatMessage, alternate
from canonry_domain.context.manifest import Item, Manifest
from canonry_domain.stories.story import Story
from canonry_engine.context.frame import PROMPT, frame
from canonry_engine.context.notes import Notes
from canonry_engine.context.transcript import Transcript, as_chat, size
from canonry_engine.recall.search import search
from canonry_engine.scope import Scope
from canonry_store import library, memory, stories, timeline
from canonry_store.database import Db

PROMPT_VERSION = 1
SHORT_NOTE_TOKENS = 12


@dataclass(frozen=True)
class Context:
    messages: tuple[ChatMessage, ...]
    manifest: Manifest


@dataclass(frozen=True)
class _Cue:
    """What the reply answers: it closes the prompt and is the query for recall."""

    text: str
    line: ChatMessage
    message_id: str | None
    depth: int


async def build_context(
    scope: Scope, responder_id: str, budget_tokens: int, draft: str | None = None
) -> Context:
    """A `draft` is taken as the player's next message, without being written."""
    async with scope.engine.database.snapshot() as db:
        story = await stories.head(db, scope.story_id)
        responder = story.character(responder_id, "speaker_id")
        card, persona = await library.card(db, responder), await library.card(db, story.persona)
        fixed = frame(responder, card, story.persona, persona, scope.engine.settings.limits)
        cue = await _cue(db, scope.story_id, story, responder_id, draft)
        answered = Item(part="transcript", id=cue.message_id, tokens=size(cue.line), reason="cue")
        budget = Budget(budget_tokens, [*fixed.items, answered])

        notes = Notes(budget, story.names)
        pins = await memory.pinned(db, scope.story_id)
        unpinned_tokens = budget.left // 2
        for pinned in await memory.known(db, scope.story_id, responder_id, pins):
            notes.add_memory(pinned, "pinned", leaving=unpinned_tokens)

        recall_tokens = budget.recall_share()
        transcript = Transcript(story, responder_id)
        window = timeline.witnessed(
            db, scope.story_id, responder_id, after=story.window_start, before=cue.depth
        )
        await transcript.fill(window, budget.left - recall_tokens)
        if transcript.messages:
            budget.take(transcript.item())

        shown = [cue.message_id or "", *(each.id for each in transcript.messages)]
        shown += [each.id for each in pins]
        leaving = budget.left - recall_tokens
        limit = recall_tokens // SHORT_NOTE_TOKENS + MAX_DROPPED_LISTED
        for found in await search(scope, db, cue.text, responder_id, limit=limit, without=shown):
            reason = ", ".join(found.hit.reasons)
            if found.memory:
                notes.add_memory(found.memory, reason, leaving=leaving)
            else:
                notes.add_message(found.hit.passage, reason, leaving=leaving)

    lines = transcript.lines
    if lines and lines[0].role == "assistant":
        lines = [ChatMessage("user", PROMPT.render("opening")), *lines]
    closing = (notes.render(responder_id), cue.line.content, fixed.after_history)
    lines = [*lines, *(ChatMessage("user", text) for text in closing if text)]
    return Context((ChatMessage("system", fixed.system), *alternate(lines)), budget.manifest())


async def _cue(db: Db, story_id: str, story: Story, responder_id: str, draft: str | None) -> _Cue:
    end = story.length + 1
    if draft is not None:
        return _Cue(draft, as_chat(story, responder_id, story.persona.id, draft), None, end)
    window = timeline.witnessed(db, story_id, responder_id, after=story.window_start, before=end)
    last = await anext(window, None)
    if last and last.speaker_id != responder_id:
        line = as_chat(story, responder_id, last.speaker_id, last.text)
        return _Cue(last.text, line, last.id, last.depth)
    go_on = ChatMessage("user", PROMPT.render("go_on", char=story.names[responder_id]))
    return _Cue(last.text if last else "", go_on, None, end)
