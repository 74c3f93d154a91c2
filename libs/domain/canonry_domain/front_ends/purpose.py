"""What a request is for. Whether it is streamed tells nothing, and is not looked at."""

from collections.abc import Sequence

from canonry_domain.front_ends.habits import Habits
from canonry_domain.front_ends.history import History
from canonry_domain.front_ends.lines import Said, is_unfinished, is_wrapped
from canonry_domain.timeline.message import Message


def closing_of(history: History, last: Said) -> Sequence[Said]:
    """The instructions after the last line of the story, and after any naming of the speaker."""
    after = max(history.lines.index(last) + 1, history.nudged_at or 0)
    return [each for each in history.lines[after:] if each.role != "assistant"]


def is_quiet(history: History, habits: Habits, last: Said, *, newly_said: bool) -> bool:
    """A quiet prompt is the usual one with one more instruction at its end."""
    if history.asks:
        return history.asks != "continue" or last.by_player
    closing = closing_of(history, last)
    if not closing or (last.by_player and newly_said):
        return False
    final = closing[-1]
    if final.key in habits.notes or any(final.key in keys for keys in habits.closings.values()):
        return False
    # With the player's line unanswered, it is sooner a swipe under a new note.
    if last.by_player and (not habits.closings or is_wrapped(final.text)):
        return False
    latest = next(reversed(habits.closings.values()), ())
    return len(closing) > len(habits.closings.get(history.speakers.responder, latest))


def continues(history: History, habits: Habits, last: Said, message: Message | None) -> bool:
    """With no word on it, a reply that stands last is either carried on or followed by another."""
    if last.by_player or history.asks:
        return history.asks == "continue"
    at = history.lines.index(last)
    if history.nudged_at is not None:
        return history.nudged_at <= at
    if at < len(history.lines) - 1:
        return False
    usual = {key for keys in habits.closings.values() for key in keys}
    cut_short = bool(message and message.finish in ("length", "stopped"))
    return (at > 0 and history.lines[at - 1].key in usual) or cut_short or is_unfinished(last.text)
