"""The scene, threads, memories and what is recalled, as lines late in the prompt."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from canonry_domain.company.company import Company
from canonry_domain.context.budget import Budget, estimate_tokens
from canonry_domain.context.manifest import Item, Part
from canonry_domain.log.record import Placed
from canonry_domain.memory.knowledge import Knowledge, Known
from canonry_domain.preferences.preference import Preference
from canonry_domain.recall.index import Kind
from canonry_domain.relationships.relationship import Relationship
from canonry_domain.skills.skill import Skill
from canonry_domain.threads.thread import Thread
from canonry_engine.context.wording import PROMPT
from canonry_engine.recall.search import Found
from canonry_engine.scene import read_scene
from canonry_engine.threads import open_threads
from canonry_store.view import View

MEMORIES_FIRST = 5
# Few recalled lines are shorter, with their date and speaker.
SHORT_NOTE_TOKENS = 18
MEMORIES_SOUGHT = 16
CHAPTERS_SOUGHT = 4
MESSAGES_SOUGHT = 400


@dataclass(frozen=True)
class Note:
    line: str
    item: Item
    sources: frozenset[str] = frozenset()
    """The messages that it was drawn from, where it is known to add nothing to them."""


class Notes:
    def __init__(self, budget: Budget) -> None:
        self.tokens = 0
        self.taken: list[Note] = []
        self._budget = budget
        self._lines: dict[Part, dict[str, None]] = {}

    def take(self, notes: Iterable[Note], room_tokens: int) -> None:
        """Each that still fits, in order."""
        leaving = self._budget.left - room_tokens
        for note in notes:
            new = note.line not in self._lines.get(note.item.part, ())
            if new and self._budget.take(note.item, leaving=leaving):
                self._lines.setdefault(note.item.part, {})[note.line] = None
                self.tokens += note.item.tokens
                self.taken.append(note)

    def render(self, writer: str) -> str:
        return PROMPT.render("notes", char=writer, parts=self._lines)


async def always_notes(
    view: View, company: Company, ruled_on: Knowledge, relationships: Iterable[Relationship]
) -> list[Note]:
    """In the order in which they matter, should there be too little room for all."""
    names, notes = view.story.names, []
    if len(company.cast) > 1:
        here = [names[id_] for id_ in (view.story.persona.id, *company.present)]
        notes.append(_note("scene", None, PROMPT.render("present", names=here), "who is present"))
    for entry in await read_scene(view, ruled_on.withheld):
        line = PROMPT.render("scene_item", item=entry.item)
        notes.append(_note("scene", entry.placed.record.id, line, entry.item.kind, [entry.placed]))
    for each in relationships:
        if levels := each.in_words():
            line = PROMPT.render("relationship", name=names[each.to_id], levels=levels)
            notes.append(_note("relationship", each.to_id, line, "they are present"))
    threads = await open_threads(view, ruled_on.withheld)
    pinned = [each for each in ruled_on.memories.values() if each.pinned and each.usable]
    pinned.sort(key=lambda each: -each.actions[-1].record.version)
    return [
        *notes,
        *(_thread(each) for each in threads if each.state == "due"),
        *(_memory(each, names, "pinned") for each in pinned),
        *(_thread(each) for each in threads if each.state == "open"),
    ]


def learned_notes(skills: Iterable[Skill], liked: Iterable[Preference]) -> list[Note]:
    return [
        *(_note("skill", s.id, PROMPT.render("listed", text=s.text), s.state) for s in skills),
        *(_note("preference", p.id, PROMPT.render("listed", text=p.text), p.state) for p in liked),
    ]


def worth_seeking(room_tokens: int) -> dict[Kind, int]:
    messages = min(room_tokens // SHORT_NOTE_TOKENS, MESSAGES_SOUGHT)
    return {"memory": MEMORIES_SOUGHT, "message": messages, "chapter": CHAPTERS_SOUGHT}


def found_notes(
    found: Sequence[Found], learned: Iterable[Note], names: Mapping[str, str]
) -> list[Note]:
    """However many old messages match, the best few memories and what was learned come first."""
    first = [each for each in found if each.memory][:MEMORIES_FIRST]
    rest = (each for each in found if each not in first)
    return [*_recalled(first, names), *learned, *_recalled(rest, names)]


def _recalled(found: Iterable[Found], names: Mapping[str, str]) -> Iterator[Note]:
    for each in found:
        passage, reason = each.hit.passage, ", ".join(each.hit.reasons)
        if each.memory:
            yield _memory(each.memory, names, reason)
        elif passage.kind == "chapter":
            line = PROMPT.render("listed", text=each.text)
            yield _note("recalled_chapter", each.id, line, reason)
        else:
            speaker = names[passage.speaker_id or ""]
            line = PROMPT.render("recalled", text=each.text, speaker=speaker, at=passage.at)
            yield _note("recalled", each.id, line, reason)


def _thread(thread: Thread) -> Note:
    return _note(
        "thread",
        thread.id,
        PROMPT.render("thread", thread=thread),
        thread.state,
        () if thread.state == "due" else thread.steps,
    )


def _memory(memory: Known, names: Mapping[str, str], reason: str) -> Note:
    settled = memory.tier == "canon"
    told = next((piece for piece in memory.evidence if piece.supports and not settled), None)
    line = PROMPT.render(
        "memory",
        text=memory.text,
        status=memory.status,
        speaker=names[told.message.speaker_id] if told and told.message else "",
        mode=told.mode if told else "",
    )
    part: Part = "past" if memory.standing == "past" else "canon" if settled else "heuristic"
    drawn_from = [] if memory.actions else [piece.placed for piece in memory.evidence]
    return _note(part, memory.id, line, reason, drawn_from)


def _note(
    part: Part, source_id: str | None, line: str, reason: str, records: Sequence[Placed[Any]] = ()
) -> Note:
    item = Item(part=part, id=source_id, tokens=estimate_tokens(f"{line}\n"), reason=reason)
    sources = [each.source.id for each in records if each.source]
    return Note(line, item, frozenset(sources if len(sources) == len(records) else ()))
