"""A picture's prompt and its references. No model is asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from textwrap import shorten

from canonry_domain.timeline.message import Message
from canonry_engine.pictures.painter import PROMPT, Painter
from canonry_engine.pictures.sight import Sight, read_sight, who_was_there
from canonry_store import pictures
from canonry_store.view import View

# For each description, from the fullest to what any model has room for.
DESCRIPTION_CHARS = (400, 240, 120, 60, 30)


@dataclass(frozen=True)
class References:
    names: list[str]
    """Of those whose portraits come first among `files`."""
    picture_ids: tuple[str, ...]
    files: tuple[bytes, ...]

    @property
    def explained(self) -> str:
        return PROMPT.render("references", names=self.names, earlier=bool(self.picture_ids))


async def build_prompt(painter: Painter, view: View, message: Message) -> str:
    """`view` ends at `message`."""
    sight = await read_sight(painter.scope.engine, view, message)
    style = view.story.settings.picture_style.rstrip(". ")
    for chars in DESCRIPTION_CHARS:
        prompt = PROMPT.render("moment", sight=_within(chars, sight), style=style)
        if len(prompt) <= painter.prompt_chars:
            break
    return prompt[: painter.prompt_chars]


async def references_for(painter: Painter, view: View, message: Message) -> References:
    """Portraits, and then the last picture before this message, as far as the model takes them."""
    room, portraits = painter.route.references, list[tuple[str, bytes]]()
    for person in who_was_there(view, message) if room else ():
        if portrait := await pictures.portrait(view.db, view.story_id, person):
            portraits.append((person.name, portrait))
    del portraits[room:]
    earlier = [
        each.record.id
        for each in await pictures.kept(view.db, view.story_id)
        if view.lens.path.holds(each) and (each.event.safe or not painter.safe)
        # Drawing a message again is a wish for something else.
        if each.source and each.source.id != message.id and not each.source.whisper
    ]
    picture_ids = tuple(earlier[-1:] if len(portraits) < room else ())
    files = [portrait for _, portrait in portraits]
    files += [await pictures.file(view.db, view.story_id, id_) for id_ in picture_ids]
    return References([name for name, _ in portraits], picture_ids, tuple(files))


def first_of(texts: Sequence[str], chars: int) -> list[str]:
    """As many as fit whole, or else the start of the first."""
    kept: list[str] = []
    for text in texts:
        if sum(map(len, kept)) + len(text) <= chars:
            kept.append(text)
    return kept or [shorten(t, chars, placeholder="") or t[:chars] for t in texts[:1]]


def _within(chars: int, sight: Sight) -> Sight:
    people = [
        replace(
            each,
            looks=first_of(each.looks, chars),
            clothes=first_of(each.clothes[::-1], chars),
            holds=first_of(each.holds[::-1], chars // 2),
        )
        for each in sight.people
    ]
    (action,) = first_of([sight.action], chars)
    return replace(sight, setting=first_of(sight.setting, chars), people=people, action=action)
