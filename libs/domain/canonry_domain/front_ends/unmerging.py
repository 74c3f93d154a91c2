"""Taking apart a history whose neighbouring messages a front end has joined with blank lines."""

from collections.abc import Collection, Iterator, Sequence

from canonry_domain.front_ends import tavern
from canonry_domain.front_ends.habits import Habits
from canonry_domain.front_ends.lines import Sent, is_wrapped, key_of
from canonry_domain.front_ends.speakers import Speakers

BREAK = "\n\n"
MAX_PARAGRAPHS = 60


def unmerge(
    history: Sequence[tuple[int, Sent]], speakers: Speakers, messages: Sequence[str], habits: Habits
) -> Iterator[tuple[int, Sent]]:
    """A part is one of the `messages`, a note, or a run of paragraphs up to the next name."""
    known = {_bare(text) for text in messages}
    adrift = _adrift([each.text for _, each in history], messages)
    left_out = (key for key, seen in habits.sightings.items() if not seen.written)
    closings, notes = habits.usual_closings, {*habits.notes, *left_out}
    for at, message in history:
        paragraphs, parts = message.text.split(BREAK), list[Sent]()
        several, closed, runs_on = len(paragraphs) > 1, False, False
        while paragraphs:
            first, role = paragraphs[0].strip(), message.role
            label = speakers.label(first)
            if len(history) == 1 and label:  # All came as the player's.
                role = "user" if label in speakers.players else "assistant"
            keys = [key_of(line, by_player=False) for line in (first, *first.splitlines())]
            closed |= at == history[-1][0] and (
                not closings.isdisjoint(keys) or bool(tavern.SPEAKER.fullmatch(first))
            )
            is_note = keys[0] in notes or _bare(first) in adrift or (several and is_wrapped(first))
            if length := _known_length(paragraphs[:MAX_PARAGRAPHS], label, known):
                parts.append(Sent(role, BREAK.join(paragraphs[:length])))
            elif is_note or first == tavern.FILLER or (closed and not label):
                parts.append(Sent("system", first))
            elif runs_on and not label:
                parts[-1] = Sent(parts[-1].role, parts[-1].text + BREAK + paragraphs[0])
            else:
                parts.append(Sent(role, paragraphs[0]))
            runs_on = not length and parts[-1].role != "system"
            del paragraphs[: length or 1]
        yield from ((at, part) for part in parts)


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
