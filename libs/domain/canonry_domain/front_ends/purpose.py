"""What a request is for. Whether it is streamed tells nothing, and is not looked at."""

from canonry_domain.front_ends import tavern
from canonry_domain.front_ends.habits import Habits
from canonry_domain.front_ends.history import History
from canonry_domain.front_ends.lines import Said, is_unfinished, is_wrapped, key_of
from canonry_domain.timeline.message import Message


class Ending:
    """How a prompt ends: the story's `last` line, and the instructions that close it."""

    def __init__(self, history: History, habits: Habits, last: Said) -> None:
        self._history, self._habits, self._last = history, habits, last
        self._at = len(history.lines) - 1 - history.lines[::-1].index(last)
        after = history.lines[max(self._at + 1, history.nudged_at or 0) :]
        # Line by line, since a front end may join its instructions into one message.
        texts = (text for each in after if each.role != "assistant" for text in _split(each))
        self._texts = list(texts)
        self.closing = tuple(key_of(text, by_player=False) for text in self._texts)

    def is_quiet(self, *, newly_said: bool) -> bool:
        """A quiet prompt is the usual one with one more instruction at its end."""
        last, closings = self._last, self._habits.closings
        if self._history.asks:
            return self._history.asks != "continue" or last.by_player
        if not self._is_unusual or self._asks_for_more:
            return False
        # With the player's line unanswered, it is sooner a turn under a new note.
        if last.by_player and (newly_said or not closings or is_wrapped(self._texts[-1])):
            return False
        latest = next(reversed(closings.values()), ())
        return len(self.closing) > len(closings.get(self._history.speakers.responder, latest))

    def continues(self, message: Message | None) -> bool:
        """With no word on it, a reply that stands last is carried on, or followed by another."""
        history, at = self._history, self._at
        if self._last.by_player or history.asks or self._asks_for_more:
            return not self._last.by_player
        if history.nudged_at is not None:
            return history.nudged_at <= at
        if at < len(history.lines) - 1:
            return False
        before = [text for each in history.lines[:at][-1:] for text in _split(each)]
        if any(key_of(text, by_player=False) in self._habits.usual_closings for text in before):
            return True
        cut_short = bool(message and message.finish in ("length", "stopped"))
        return cut_short or is_unfinished(self._last.text)

    @property
    def _is_unusual(self) -> bool:
        return bool(self.closing) and self.closing[-1] not in self._habits.usual_closings

    @property
    def _asks_for_more(self) -> bool:
        usual = self._habits.usual_closings
        new = (
            text for text, key in zip(self._texts, self.closing, strict=True) if key not in usual
        )
        return not self._last.by_player and any(map(tavern.REWORDED_CONTINUE.match, new))


def _split(line: Said) -> list[str]:
    return [text.strip() for text in line.text.splitlines() if text.strip()]
