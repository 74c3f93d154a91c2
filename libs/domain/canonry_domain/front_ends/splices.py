"""Telling notes that were spliced into a history from its story.

At first sight only their looks tell. After that they give themselves away, since a note keeps its
distance from the end as the chat grows, and a line of the story keeps its neighbours.
"""

from collections import Counter
from collections.abc import Collection, Sequence

from canonry_domain.front_ends.habits import Habits, Sighting
from canonry_domain.front_ends.history import History
from canonry_domain.front_ends.lines import Said, is_unfinished

# No note is looked for deeper than this among lines that were taken for story.
WATCHED = 12


class Splices:
    def __init__(self, history: History, habits: Habits) -> None:
        self._history, self._seen = history, habits.sightings
        notes = set(habits.notes)
        self.lines: Sequence[Said] = [each for each in history.lines if each.key not in notes]
        self._count = Counter(each.key for each in self.lines)
        self._places: list[Sighting] = []
        depth = sum(not each.doubtful for each in self.lines)
        for at, line in enumerate(self.lines):
            depth -= not line.doubtful
            self._places.append(Sighting(self.lines[at - 1].key if at else "", depth, False))
        self._spoken = [at for at, each in enumerate(self.lines) if each.role != "system"]
        self._answer = self._find_answer()

    def moved(self, at: int) -> bool:
        """Asked of a line that the timeline does not have in this place."""
        key, now = self.lines[at].key, self._places[at]
        was = self._seen.get(key)
        if not was or was.after == now.after or self._count[key] > 1:
            return False
        if not was.written:
            return True
        # A player may well repeat themselves.
        return at != self._answer and (was.depth == now.depth or not was.after)

    def stayed(self, at: int) -> bool:
        """It was left out, and has kept its place while the chat went on."""
        was, now = self._seen.get(self.lines[at].key), self._places[at]
        if not was or was.written or not now.after:
            return False
        return was.after == now.after and now.depth >= was.depth + 2

    def looks_like_story(self, at: int) -> bool:
        return at == self._answer or not (self.lines[at].doubtful or self._is_prefill(at))

    def was_left_out(self, at: int) -> bool:
        was = self._seen.get(self.lines[at].key)
        return bool(was and not was.written)

    def sightings(self, written: Collection[int], left_out: Collection[int]) -> dict[str, Sighting]:
        """What to look out for next time."""
        found = {}
        for at, (line, now) in enumerate(zip(self.lines, self._places, strict=True)):
            was = self._seen.get(line.key)
            unmoved = was if was and was.after == now.after else None
            if at in left_out:
                found[line.key] = unmoved if unmoved and not unmoved.written else now
            elif now.depth <= WATCHED and at != self._answer:
                untested = unmoved and (not now.after or now.depth < unmoved.depth + 2)
                if at in written or untested:
                    found[line.key] = Sighting(now.after, now.depth, written=True)
        return found

    def _find_answer(self) -> int | None:
        """The player's line since a character last spoke, unless there are several."""
        replies = (at for at, e in enumerate(self.lines) if not (e.by_player or e.doubtful))
        since = range(max(replies, default=-1) + 1, len(self.lines))
        own = [at for at in since if self.lines[at].by_player]
        plain = [at for at in own if not self.lines[at].doubtful]
        unseen = [at for at in own if not self.was_left_out(at)]
        return plain[0] if len(plain) == 1 else unseen[-1] if unseen and not plain else None

    def _is_prefill(self, at: int) -> bool:
        """Words that a preset puts in the model's mouth, after the player's line."""
        line = self.lines[at]
        if line.by_player or line.speaker or self._history.asks or at != len(self.lines) - 1:
            return False
        if len(self._spoken) < 2 or not self.lines[self._spoken[-2]].by_player:
            return False
        return is_unfinished(line.text) or self.lines[at - 1].role == "system"
