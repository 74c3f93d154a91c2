"""Taking apart a history whose neighbouring messages a front end has joined with blank lines."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from canonry_domain.front_ends import tavern
from canonry_domain.front_ends.lines import Sent, is_wrapped, key_of
from canonry_domain.front_ends.speakers import Speakers

BREAK = "\n\n"
MAX_PARAGRAPHS = 60


class Familiar(Struct, frozen=True):
    """What can be recognised inside a joined message."""

    messages: Sequence[str] = ()
    """The texts of the timeline's end."""
    notes: Collection[str] = ()
    """The keys of notes."""


def unmerge(
    history: Sequence[tuple[int, Sent]], speakers: Speakers, familiar: Familiar
) -> Iterator[tuple[int, Sent]]:
    """A part is a known message, a note, or a run of paragraphs up to the next name."""
    known = {_bare(text) for text in familiar.messages}
    adrift = _adrift([each.text for _, each in history], familiar.messages)
    for at, message in history:
        role, paragraphs = message.role, message.text.split(BREAK)
        part = 0
        parts: list[int] = []
        while len(parts) < len(paragraphs):
            rest = paragraphs[len(parts) : len(parts) + MAX_PARAGRAPHS]
            label = speakers.label(rest[0])
            alone = (
                is_wrapped(rest[0].strip())
                or rest[0] == tavern.FILLER
                or _bare(rest[0]) in adrift
                or key_of(rest[0], by_player=role == "user") in familiar.notes
            )
            length = _known_length(rest, label, known) or int(alone)
            part += bool(length or label)
            parts += [part] * (length or 1)
            part += bool(length)
        for _, run in groupby(zip(parts, paragraphs, strict=True), key=lambda each: each[0]):
            text = BREAK.join(paragraph for _, paragraph in run)
            if len(history) == 1 and (label := speakers.label(text)):  # All came as the player's.
                role = "user" if label in speakers.players else "assistant"
                yield at, Sent(role, text)
            else:
                yield at, Sent("system" if len(history) == 1 and part > 1 else role, text)


def _known_length(paragraphs: Sequence[str], label: str, known: Collection[str]) -> int:
    text, longest = "", 0
    for count, paragraph in enumerate(paragraphs, 1):
        text += _bare(paragraph.removeprefix(f"{label}:") if count == 1 else paragraph)
        longest = count if text in known else longest
    return longest


def _adrift(sent: Sequence[str], messages: Sequence[str]) -> set[str]:
    """Paragraphs that were taken for part of a message, and have since moved on without it."""
    homes = {_bare(p): at for at, text in enumerate(sent) for p in text.split(BREAK)}
    whole = [_bare(text) for text in sent]
    adrift: set[str] = set()
    for message in messages[-4:]:
        places = {p: homes[p] for p in map(_bare, message.split(BREAK)) if p in homes}
        if not any(_bare(message) in text for text in whole):
            adrift |= {p for p, at in places.items() if at > min(places.values())}
    return adrift


def _bare(text: str) -> str:
    return "".join(text.split())
