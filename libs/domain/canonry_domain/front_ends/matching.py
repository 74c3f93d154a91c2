"""Which line of a history is which message. A pairing maps places in one to places in the other."""

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from canonry_domain.front_ends.lines import Said, likeness
from canonry_domain.front_ends.stretch import Stretch
from canonry_domain.timeline.message import Message

Pairing = dict[int, int]

ALIKE = 0.5
# Only so much of a gap is searched for edits, as the work grows with its square.
SEARCHED = 24
# Matching text of this length is no coincidence.
TELLING_CHARS = 200


def same_lines(lines: Sequence[Said], stretch: Stretch) -> Pairing:
    """A deleted message is matched only if that explains more of the history."""
    keys = [stretch.key(each) for each in stretch.messages]
    live = [at for at, each in enumerate(stretch.messages) if not each.deleted]
    found = _common(lines, keys, live)
    if len(live) == len(keys):
        return found
    return max(found, _common(lines, keys, range(len(keys))), key=len)


def _common(lines: Sequence[Said], keys: Sequence[str], among: Sequence[int]) -> Pairing:
    """The longest runs first. It reads backwards, so that the latest of equals wins."""
    ours, theirs = [keys[at] for at in among][::-1], [each.key for each in lines][::-1]
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return {
        len(lines) - 1 - (block.b + step): among[-1 - (block.a + step)]
        for block in blocks
        for step in range(block.size)
    }


def overlaps(
    lines: Sequence[Said], stretch: Stretch, same: Pairing, undone: int, *, own: bool
) -> bool:
    """Whether it is this story's chat, though it lacks the player's last `undone` lines.

    Another chat may share a greeting or a stock phrase, so the more would be undone, the more
    has to match. A greeting is enough to undo one line, if that was the front end's `own`.
    """
    if not same:
        return False
    shared = sum(len(lines[at].text) for at in same)
    before = sum(len(each.text) for each in lines[: max(same) + 1] if not each.doubtful)
    if shared < TELLING_CHARS and 2 * shared < before and len(same) < 3:
        return False
    spoke = (at for at, each in enumerate(lines) if each.by_player and not each.doubtful)
    played = sum(at >= first for first in [next(spoke, len(lines))] for at in same)
    if undone <= 5:
        return played > 0 or undone <= (1 if own else 0)
    from_the_start = stretch.messages[min(same.values())].depth == 1
    return played >= (2 if from_the_start else 3)


def gaps(pairing: Pairing, lines: int, messages: int) -> Iterator[tuple[range, range]]:
    """What is unpaired on each side: before the first pair, between pairs, and after the last."""
    edges = [(-1, -1), *sorted(pairing.items()), (lines, messages)]
    for (line, message), (next_line, next_message) in pairwise(edges):
        yield range(line + 1, next_line), range(message + 1, next_message)


def fit(line: Said, message: Message, stretch: Stretch) -> float | None:
    """How like the message the line is. None if it cannot be that message, rewritten."""
    speaker = stretch.story.names[message.speaker_id]
    if line.by_player != stretch.by_player(message) or line.speaker not in ("", speaker):
        return None
    return likeness(line.text, message.text)


def best_pairs(
    lines: Sequence[int], messages: Sequence[int], worth: Callable[[int, int], float]
) -> Pairing:
    """The pairs, in order, that are worth most together. Of equals, the earliest."""
    lines, messages = lines[:SEARCHED], messages[:SEARCHED]
    nothing: tuple[float, Pairing] = (0, {})
    below = [nothing] * (len(messages) + 1)
    for line in reversed(lines):
        row = [nothing] * (len(messages) + 1)
        for at in reversed(range(len(messages))):
            options = [row[at + 1], below[at]]
            if gain := worth(line, messages[at]):
                total, pairs = below[at + 1]
                options.insert(0, (total + gain, {line: messages[at], **pairs}))
            row[at] = max(options, key=lambda option: option[0])
        below = row
    return below[0][1]
