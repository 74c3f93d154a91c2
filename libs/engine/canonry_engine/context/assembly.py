"""Putting a prompt's parts in their order."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from canonry_domain.context.chat import ChatMessage, alternate
from canonry_domain.lore import outlets
from canonry_domain.lore.verdicts import Verdict
from canonry_engine.context.cue import Cue
from canonry_engine.context.frame import Frame, Inserted
from canonry_engine.context.wording import PROMPT


@dataclass(frozen=True, kw_only=True)
class Parts:
    writer: str
    fixed: Frame
    lore: Sequence[Verdict]
    lore_in_notes: bool
    examples: str
    chapters: Sequence[str]
    transcript: Sequence[ChatMessage]
    notes: str
    cue: Cue


def assemble(parts: Parts) -> tuple[ChatMessage, ...]:
    fixed, placed = parts.fixed, defaultdict[str, list[Verdict]](list)
    for each in parts.lore:
        moved = parts.lore_in_notes and not each.rule.always
        placed["notes" if moved else each.rule.entry.position].append(each)

    def lore(place: str) -> str:
        return "\n\n".join(each.text for each in placed[place])

    system = (
        *(fixed.before_cards, lore("before_character"), fixed.cards, lore("after_character")),
        *(fixed.after_cards, lore("before_examples"), parts.examples, lore("after_examples")),
        PROMPT.render("so_far", chapters=parts.chapters),
    )
    note = fixed.authors_note
    inserted = [
        fixed.depth_prompt,
        *(Inserted(note.depth, t) for t in (lore("before_note"), note.text, lore("after_note"))),
        *(_at_its_depth(each) for each in placed["at_depth"]),
    ]
    messages = (
        ChatMessage("system", "\n\n".join(filter(None, system))),
        *_dialogue(parts, inserted, [lore("notes"), parts.notes]),
    )
    poured = defaultdict[str, str](str)
    for each in placed["outlet"]:
        poured[each.rule.entry.outlet] = f"{poured[each.rule.entry.outlet]}\n{each.text}".lstrip()
    return tuple(ChatMessage(each.role, outlets.pour(each.content, poured)) for each in messages)


def _at_its_depth(verdict: Verdict) -> Inserted:
    entry, from_start = verdict.rule.entry, verdict.rule.decorated.from_start
    return Inserted.note(entry.depth, verdict.text, entry.role, from_start=from_start)


def _dialogue(
    parts: Parts, inserted: Sequence[Inserted], notes: Sequence[str]
) -> tuple[ChatMessage, ...]:
    """User first, alternating, user last, since local chat templates refuse anything else."""
    cue = parts.cue
    history = [*parts.transcript, *([cue.line] if cue.line else [])]
    before: list[list[ChatMessage]] = [[] for _ in range(len(history) + 1)]
    for each in inserted:
        at = min(each.depth, len(history)) if each.from_start else max(len(history) - each.depth, 0)
        before[at].append(
            ChatMessage("assistant" if each.role == "assistant" else "user", each.text)
        )
    # The notes go before the line that is answered, but after one that is carried on.
    at = len(history) - bool(cue.line and cue.line.role == "user")
    before[at] += (ChatMessage("user", text) for text in notes)
    before[-1] += (ChatMessage("user", text) for text in (*cue.asking, parts.fixed.after_history))
    lines: list[ChatMessage] = []
    for at, added in enumerate(before):
        lines += [*(each for each in added if each.content), *history[at : at + 1]]
    if lines[0].role == "assistant":
        lines.insert(0, ChatMessage("user", PROMPT.render("opening")))
    if lines[-1].role == "assistant":
        lines.append(ChatMessage("user", PROMPT.render("go_on", char=parts.writer)))
    return alternate(lines)
