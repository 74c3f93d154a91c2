"""What a reply answers. It closes the prompt, and is the query for recall."""

from dataclasses import dataclass

from canonry_domain.context.chat import ChatMessage
from canonry_engine.context.frame import PROMPT
from canonry_engine.context.transcript import as_chat
from canonry_store.view import View


@dataclass(frozen=True, kw_only=True)
class Direction:
    draft: str | None = None
    """Taken as the player's next message, without being written."""
    note: str = ""
    """The player's wish for this one reply. It is never evidence."""
    continues: bool = False


@dataclass(frozen=True)
class Cue:
    query: str
    lines: tuple[ChatMessage, ...]
    depth: int
    """The transcript ends before this."""
    message_id: str | None = None


async def find_cue(view: View, writer_id: str, window_start: int, direction: Direction) -> Cue:
    story, end = view.story, view.lens.path.depth + 1

    def asking(macro: str, **values: str) -> ChatMessage:
        return ChatMessage("user", PROMPT.render(macro, **values))

    note = (asking("direction", text=direction.note),) if direction.note else ()
    if direction.draft is not None:
        line = as_chat(story, writer_id, story.persona.id, direction.draft)
        return Cue(direction.draft, (line, *note), end)
    last = await anext(view.newest_first(after=0 if direction.continues else window_start), None)
    if last and direction.continues:
        begun = as_chat(story, writer_id, last.speaker_id, last.text)
        return Cue(
            last.text,
            (begun, asking("continuing", char=story.names[writer_id])),
            last.depth,
            last.id,
        )
    if last and last.speaker_id != writer_id:
        line = as_chat(story, writer_id, last.speaker_id, last.text)
        return Cue(last.text, (line, *note), last.depth, last.id)
    return Cue(
        last.text if last else "", (asking("go_on", char=story.names[writer_id]), *note), end
    )
