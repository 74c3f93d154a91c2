"""One writer's context, from their viewpoint alone: what is stable first, what varies last."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from canonry_domain.chapters.recallable import Recallable
from canonry_domain.chapters.spans import Span
from canonry_domain.context.chat import ChatMessage
from canonry_domain.context.manifest import Item, Manifest
from canonry_domain.context.sources import Given
from canonry_domain.lore.activation import Activation
from canonry_domain.lore.timers import Timer, as_timers
from canonry_domain.timeline.lens import Path
from canonry_engine.context.assembly import Parts, assemble
from canonry_engine.context.cast import Moment, macros_for, read_cast
from canonry_engine.context.cue import Direction, find_cue
from canonry_engine.context.frame import frame
from canonry_engine.context.growth import read_growth, relevant
from canonry_engine.context.history import Transcript, take_chapters, take_transcript
from canonry_engine.context.layout import Demands, Window, lay_out
from canonry_engine.context.lore import Asking, books_for, take_lore
from canonry_engine.context.notes import (
    Notes,
    always_notes,
    found_notes,
    learned_notes,
    worth_seeking,
)
from canonry_engine.context.world import read_world, with_the_world
from canonry_engine.engine import Engine
from canonry_engine.plugins.in_play import added_context, change_replies, shape_replies
from canonry_engine.plugins.running import enabled
from canonry_engine.recall.search import search, understand
from canonry_engine.tools.offer import Offer, offer_to
from canonry_store import memory, timeline
from canonry_store.view import View

PROMPT_VERSION = 1


@dataclass(frozen=True)
class Context:
    messages: tuple[ChatMessage, ...]
    manifest: Manifest
    from_depth: int
    """Where its transcript begins."""
    timers: tuple[Timer, ...] = ()
    lore: Activation | None = None
    repeatable: bool = True
    """It would be the same for a regenerate."""
    keeps_secrets: bool = False
    """The player is not to see what a model thinks on reading it."""
    sources: Sequence[Given] = ()
    present: Sequence[str] = ()
    """The names of the characters who are there."""
    offer: Offer = field(default_factory=Offer)
    plugins_change_it: bool = False
    """A plugin will be given the reply, so none of that is shown before."""


async def build_context(
    engine: Engine, view: View, window: Window, direction: Direction
) -> Context:
    """The view's one viewer is the writer."""
    story, (writer_id,) = view.story, view.lens.viewers
    if direction.draft is not None:
        view = view.looking(played_depth=view.lens.path.depth + 1)
    cast = await read_cast(view)
    window_start = await _window_start(view, direction)
    cue = await find_cue(view, writer_id, window_start, direction)
    engine.embeddings.expect(cue.query)
    ruled = await memory.ruled_on(view)
    growth = await read_growth(engine, view, cast.company, ruled.withheld)
    world = await read_world(engine, view, cast.company, direction.draft)
    always = await always_notes(view, cast.company, ruled, growth.relationships)
    always = with_the_world(always, world)
    reading = await engine.outlines.read(view, ruled.withheld)
    books = await books_for(engine, view, cast)
    length = reading.count(Span(0, reading.cuts)) + (direction.draft is not None)
    moment = Moment(
        window.model, length, direction.draft, any(b.reads_chat for b in books.playable)
    )
    macros = await macros_for(engine, view, cast, moment)
    fixed = await frame(view, cast, growth, macros, world)
    offer = Offer()
    if direction.may_call_tools:
        offer = await offer_to(view.db, view.story_id, writer_id, window.prompt_tokens)
    if offer.tools:
        fixed = fixed.with_section(offer.text, offer.item)
        window = replace(window, prompt_tokens=window.prompt_tokens - offer.result_tokens)

    _, last = await timeline.last_generated(view, writer_id)
    demands = Demands(fixed, cue, always, reading, window_start, books, story.settings.lore_percent)
    layout = lay_out(window, demands, last)
    budget, shares = layout.budget, layout.shares

    room = (shares.transcript if layout.cut else shares.story) + shares.loan - cue.line_tokens
    depths = layout.from_depth, cue.depth - 1
    transcript = await take_transcript(view, budget, depths, min(room, budget.left))
    notes = Notes(budget)
    notes.take(always, budget.left)
    plugins = await enabled(engine, view.db)
    notes.take(
        await added_context(plugins, view, cue.query, budget), min(shares.notes // 2, budget.left)
    )
    told = await take_chapters(view, budget, reading, layout.cut, shares.chapters, shares.loan)
    story_tokens = reading.tokens_before[-1] + cue.draft_tokens
    examples = fixed.take_examples(budget, shares.story - story_tokens)

    shown = {
        cue.message_id or "",
        *(each.item.id or "" for each in always),
        *(m.id for m in transcript.messages),
    }
    sought = await understand(engine, view, cue.query, shown)
    lore, timers = None, tuple[Timer, ...]()
    if books.playable:
        drafted = [] if direction.draft is None else [cue.depth]
        asking = Asking(
            cast=cast,
            books=books,
            macros=macros,
            direction=direction,
            depths=[*reading.all_depths(), *drafted],
            line=cue.query,
            outlets=fixed.outlets,
        )
        lore = await take_lore(engine, view, asking, budget, layout.lore_tokens)
        timers = as_timers(lore.fired_at, asking.depths)
    for name in macros.circular:
        budget.drop(Item(part="card", tokens=0, reason=f"{{{{{name}}}}} contains itself"))

    room = min(max(shares.notes - notes.tokens, shares.notes // 2), budget.left)
    found = await search(
        view,
        sought,
        ruled.withheld,
        worth_seeking(room),
        Recallable(reading, before_cut=layout.cut, but=told.keys()),
    )
    learned = learned_notes(*await relevant(engine, view, growth, sought.queries[0]))
    notes.take(found_notes(found, learned, story.names), room)

    fired = lore.fired if lore else []
    parts = Parts(
        writer=cast.writer.name,
        fixed=fixed.without({each.rule.decorated.disable_ui_prompt for each in fired}),
        lore=fired,
        lore_in_notes=story.settings.lore_in_notes,
        examples=examples,
        chapters=list(told.values()),
        transcript=transcript.lines,
        notes=notes.render(cast.writer.name),
        cue=cue,
    )
    return Context(
        assemble(parts),
        budget.manifest(story_tokens, books.revisions),
        transcript.messages[0].depth if transcript.messages else cue.depth,
        timers,
        lore,
        # A change to the world that was read meanwhile has to be in the next attempt.
        repeatable=not (
            story.scenario
            or any(book.has_triggers for book in books.playable)
            or offer.tools
            or shape_replies(plugins)
        ),
        keeps_secrets=world.keeps_secrets,
        sources=_sources(parts, told, notes, transcript) if direction.is_reviewed else (),
        present=[each.name for each in cast.present],
        offer=offer,
        plugins_change_it=change_replies(plugins),
    )


def _sources(
    parts: Parts, chapters: Mapping[str, str], notes: Notes, transcript: Transcript
) -> list[Given]:
    cue, lines = parts.cue, zip(transcript.messages, transcript.lines, strict=True)
    sources = [
        *parts.fixed.sources,
        *(Given("lore", each.text) for each in parts.lore),
        *(Given("chapter", text, id_) for id_, text in chapters.items()),
        *(
            Given(
                n.item.part,
                n.line.removeprefix("- "),
                n.item.id,
                due=(n.item.part, n.item.reason) == ("thread", "due"),
            )
            for n in notes.taken
        ),
        *(Given("transcript", line.content, said.id, said.speaker_id) for said, line in lines),
        Given("transcript", cue.line.content if cue.line else "", cue.message_id, cue.speaker_id),
    ]
    return [each for each in sources if each.text]


async def _window_start(view: View, direction: Direction) -> int:
    """A reply is continued in its own session, even if another has begun after it."""
    path = view.lens.path
    if direction.continues:
        path = Path(end_id=None, shared_depth=path.depth - 1)
    return await view.looking(path=path).window_start()
