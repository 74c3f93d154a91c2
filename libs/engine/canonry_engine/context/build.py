"""One writer's context, from their viewpoint alone: what is stable first, what varies last."""

from dataclasses import dataclass

from canonry_domain.company.company import Company
from canonry_domain.context.budget import Budget
from canonry_domain.context.chat import ChatMessage, alternate
from canonry_domain.context.manifest import Item, Manifest
from canonry_domain.memory.knowledge import Known
from canonry_domain.stories.story import NARRATOR_ID
from canonry_engine.context.cue import Direction, find_cue
from canonry_engine.context.frame import PROMPT, frame
from canonry_engine.context.notes import Notes
from canonry_engine.context.transcript import Transcript, size
from canonry_engine.engine import Engine
from canonry_engine.recall.search import search
from canonry_engine.routes import Route
from canonry_engine.scene import read_scene
from canonry_engine.threads import open_threads
from canonry_models.calls import ChatRequest
from canonry_store import memory
from canonry_store.view import View

PROMPT_VERSION = 1
SHORT_NOTE_TOKENS = 12
MEMORIES_FIRST = 5


@dataclass(frozen=True)
class Context:
    messages: tuple[ChatMessage, ...]
    manifest: Manifest
    from_depth: int
    """Where its transcript begins."""

    def request(self, route: Route) -> ChatRequest:
        return ChatRequest(
            route.model, self.messages, route.context_tokens, route.reply_tokens, route.samplers
        )


async def build_context(
    engine: Engine, view: View, budget_tokens: int, direction: Direction
) -> Context:
    """The view's one viewer is the writer."""
    story, (writer_id,) = view.story, view.lens.viewers
    if direction.draft is not None:
        view = view.looking(played_depth=view.lens.path.depth + 1)
    company = await _company_known_to(view, writer_id)
    fixed = await frame(view, story.people[writer_id], company, engine.settings.limits)
    window_start = await view.window_start()
    cue = await find_cue(view, writer_id, window_start, direction)
    cued = Item(
        part="transcript", id=cue.message_id, tokens=sum(map(size, cue.lines)), reason="cue"
    )
    budget = Budget(budget_tokens, [*fixed.items, cued])

    notes = Notes(budget, story.names)
    notes.leaving = budget.left // 2
    ruled = await memory.ruled_on(view)
    pinned = [each for each in ruled.memories.values() if each.pinned and each.usable]
    await _add_what_always_goes_in(notes, view, company, pinned)

    recall_tokens = budget.recall_share()
    transcript = Transcript(story, writer_id)
    window = view.newest_first(after=window_start, before=cue.depth)
    await transcript.fill(window, budget.left - recall_tokens)
    if transcript.messages:
        budget.take(transcript.item())

    shown = {cue.message_id or "", *(m.id for m in transcript.messages), *(p.id for p in pinned)}
    notes.leaving = budget.left - recall_tokens
    most = recall_tokens // SHORT_NOTE_TOKENS
    found = await search(
        engine, view, cue.query, ruled.withheld, {"memory": most // 2, "message": most}, shown
    )
    # However many old messages match, the best few memories get in.
    first = [each for each in found if each.memory][:MEMORIES_FIRST]
    for each in (*first, *(each for each in found if each not in first)):
        notes.add_found(each)

    lines = [*transcript.lines, *(line for line in cue.lines if line.role == "assistant")]
    if lines and lines[0].role == "assistant":
        lines.insert(0, ChatMessage("user", PROMPT.render("opening")))
    asked = (line.content for line in cue.lines if line.role == "user")
    closing = (notes.render(writer_id), *asked, fixed.after_history)
    lines += [ChatMessage("user", text) for text in closing if text]
    return Context(
        (ChatMessage("system", fixed.system), *alternate(lines)),
        budget.manifest(),
        transcript.messages[0].depth if transcript.messages else cue.depth,
    )


async def _company_known_to(view: View, writer_id: str) -> Company:
    if writer_id in (NARRATOR_ID, view.story.persona.id):
        return (await view.company_change()).event.company
    return await view.company_around(writer_id) or Company((), ())


async def _add_what_always_goes_in(
    notes: Notes, view: View, company: Company, pinned: list[Known]
) -> None:
    """In the order in which they matter, should there be too little room for all."""
    if len(company.cast) > 1:
        notes.add_present([view.story.persona.id, *company.present])
    for entry in await read_scene(view):
        notes.add_scene(entry)
    threads = await open_threads(view)
    for thread in (each for each in threads if each.state == "due"):
        notes.add_thread(thread)
    for known in sorted(pinned, key=lambda each: -each.actions[-1].record.version):
        notes.add_memory(known, "pinned")
    for thread in (each for each in threads if each.state == "open"):
        notes.add_thread(thread)
