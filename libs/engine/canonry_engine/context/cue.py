"""What a reply answers. It closes the prompt, and is the query for recall."""

from dataclasses import dataclass

from canonry_domain.context.chat import ChatMessage
from canonry_domain.context.lines import as_chat, size
from canonry_domain.context.manifest import Item
from canonry_domain.lore.book import Trigger
from canonry_engine.context.wording import PROMPT
from canonry_store.view import View


@dataclass(frozen=True, kw_only=True)
class Direction:
    draft: str | None = None
    """Taken as the player's next message, without being written."""
    note: str = ""
    """The player's wish for this one reply. It is never evidence."""
    trigger: Trigger = "normal"
    raises: str = ""
    """The thread that the writer brings up, unasked."""
    offers_choices: bool = False
    is_reviewed: bool = False
    """A planner or a verifier will want its sources."""
    may_call_tools: bool = False

    @property
    def continues(self) -> bool:
        return self.trigger == "continue"


@dataclass(frozen=True)
class Cue:
    query: str
    line: ChatMessage | None
    """The last message of the story, if it is answered or carried on."""
    asking: tuple[str, ...]
    """What the writer is told to do, beside answering."""
    depth: int
    """The transcript ends before this."""
    message_id: str | None = None
    speaker_id: str | None = None

    @property
    def line_tokens(self) -> int:
        return size(self.line) if self.line else 0

    @property
    def draft_tokens(self) -> int:
        return 0 if self.message_id else self.line_tokens

    @property
    def items(self) -> list[Item]:
        id_, items = self.message_id, []
        if self.line:
            items.append(Item(part="transcript", id=id_, tokens=self.line_tokens, reason="cue"))
        if self.asking:
            tokens = sum(size(ChatMessage("user", text)) for text in self.asking)
            items.append(Item(part="note", tokens=tokens, reason="the direction"))
        return items


async def find_cue(view: View, writer_id: str, window_start: int, direction: Direction) -> Cue:
    story, end = view.story, view.lens.path.depth + 1
    note = (PROMPT.render("direction", text=direction.note),) if direction.note else ()
    if direction.draft is not None:
        line = as_chat(story.names, writer_id, story.persona.id, direction.draft)
        return Cue(direction.draft, line, note, end)
    if direction.raises:
        asked = PROMPT.render("writing_first", char=story.names[writer_id], text=direction.raises)
        return Cue(direction.raises, None, (asked, *note), end)
    last = await anext(view.newest_first(after=window_start), None)
    if direction.offers_choices:
        return Cue(
            last.text if last else "",
            None,
            (PROMPT.render("choosing", user=story.persona.name),),
            end,
        )
    if last and (direction.continues or not (last.speaker_id == writer_id or last.hidden)):
        line = as_chat(story.names, writer_id, last.speaker_id, last.text)
        if direction.continues:
            note = (PROMPT.render("continuing", char=story.names[writer_id]),)
        return Cue(last.text, line, note, last.depth, last.id, last.speaker_id)
    go_on = PROMPT.render("go_on", char=story.names[writer_id])
    return Cue(last.text if last else "", None, (go_on, *note), end)
