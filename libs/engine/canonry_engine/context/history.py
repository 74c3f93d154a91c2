"""The story so far as one writer knows it: chapters, and then the transcript, with no overlap."""

from collections.abc import Sequence
from dataclasses import dataclass

from canonry_domain.chapters.cover import cover
from canonry_domain.chapters.cover import size as chapter_size
from canonry_domain.chapters.reading import Chapter, Reading
from canonry_domain.chapters.spans import Span
from canonry_domain.context.budget import Budget
from canonry_domain.context.chat import ChatMessage
from canonry_domain.context.lines import as_chat, size
from canonry_domain.context.manifest import NOT_WRITTEN, Item
from canonry_domain.timeline.message import Spoken
from canonry_store import chapters
from canonry_store.view import View


@dataclass(frozen=True)
class Transcript:
    messages: Sequence[Spoken]
    lines: Sequence[ChatMessage]


async def take_transcript(
    view: View, budget: Budget, depths: tuple[int, int], room_tokens: int
) -> Transcript:
    """The messages between two depths. Only a cut that is too large by itself loses its start."""
    names, (writer_id,) = view.story.names, view.lens.viewers
    messages = await view.transcript(*depths)
    lines = [as_chat(names, writer_id, each.speaker_id, each.text) for each in messages]
    sizes = list(map(size, lines))
    tokens, first = sum(sizes), 0
    while first < len(sizes) and tokens > room_tokens:
        tokens -= sizes[first]
        first += 1
    if first:
        budget.drop(_range(messages[:first], sum(sizes[:first]), "no room; its cut is too long"))
    if messages[first:]:
        budget.take(_range(messages[first:], tokens, "the newest cuts"))
    return Transcript(messages[first:], lines[first:])


async def take_chapters(
    view: View, budget: Budget, reading: Reading, before_cut: int, share: int, loan: int = 0
) -> dict[str, str]:
    """Their texts by id, in order. If even the fewest do not fit, the oldest go."""
    pieces = cover(reading, before_cut, share)
    room = min(share + loan, budget.left)
    over = sum(chapter_size(each) for each in pieces if isinstance(each, Chapter)) - room
    taken: list[Chapter] = []
    for piece in pieces:
        if isinstance(piece, Span):
            budget.drop(_chapter(reading, piece, None, reading.tokens(piece), NOT_WRITTEN))
            continue
        reason = "rolled up" if len(piece.span) > 1 else "before the transcript"
        item = _chapter(reading, piece.span, piece.id, chapter_size(piece), reason)
        if budget.take(item, leaving=budget.left if over > 0 else 0):
            taken.append(piece)
        over -= item.tokens
    texts = await chapters.texts(view.db, view.story_id, [each.record_id for each in taken])
    return {each.id: texts[each.record_id] for each in taken}


def _range(messages: Sequence[Spoken], tokens: int, reason: str) -> Item:
    first_id, last_id = messages[0].id, messages[-1].id
    return Item(part="transcript", first_id=first_id, last_id=last_id, tokens=tokens, reason=reason)


def _chapter(reading: Reading, span: Span, id_: str | None, tokens: int, reason: str) -> Item:
    first_id, last_id = reading.ends(span)
    return Item(
        part="chapter", id=id_, first_id=first_id, last_id=last_id, tokens=tokens, reason=reason
    )
