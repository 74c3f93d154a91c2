"""A front end's history beside the timeline: which lines are which messages, and what is left."""

from collections.abc import Sequence

from canonry_domain.front_ends import matching
from canonry_domain.front_ends.habits import Habits
from canonry_domain.front_ends.history import History
from canonry_domain.front_ends.matching import ALIKE, SEARCHED, Pairing, best_pairs, fit
from canonry_domain.front_ends.splices import Splices
from canonry_domain.front_ends.stretch import Stretch
from canonry_domain.timeline.message import Message

# A line that was left out by mistake is put in by writing again what follows it.
MOST_REWRITTEN = 8
# More than this, missing in a row, were hidden from the prompt or are another branch.
MOST_DELETED = 10


class Comparison:
    """Lines and messages are known by their places in `lines` and `messages`."""

    def __init__(self, history: History, stretch: Stretch, habits: Habits) -> None:
        self.history, self.stretch, self._habits = history, stretch, habits
        self.splices = Splices(history, habits)
        self.lines, self.messages = self.splices.lines, stretch.messages
        self.same = matching.same_lines(self.lines, stretch)
        born = [self.messages[at].born for at in self.same.values()]
        self.elsewhere = tuple(
            (first, last)
            for first, last in habits.elsewhere
            if not any(first <= version <= last for version in born)
        )
        self.pairs: Pairing = dict(self.same)
        unmatched = (at for at in range(len(self.lines)) if at not in self.same)
        self.moved = {at for at in unmatched if self.splices.moved(at)}

    def overlaps(self) -> bool:
        undone = sum(map(self.stretch.by_player, self.missing_end))
        undone += SEARCHED if self.goes_on else 0
        own = self._habits.turn_id is not None
        return matching.overlaps(self.lines, self.stretch, self.same, undone, own=own)

    def pair_edits(self) -> None:
        """Lines that are like a message first, and then those that only stand where one did."""
        for rewritten in False, True:
            for lines, messages in list(self.gaps()):
                if self.pairs and lines.stop == min(self.pairs):
                    self.pairs |= self._at_the_start(lines, messages, rewritten=rewritten)
                elif self.pairs or self.stretch.unplayed:
                    self.pairs |= self._in_a_gap(lines, messages, rewritten=rewritten)

    def take_in_what_stayed(self) -> dict[int, Message]:
        """Unpairs all after a line that proved to be story. Gives the messages that they had."""
        swipes = {self.stretch.key(each) for each in self.stretch.alternatives}
        for at in range(min(self.pairs, default=0), max(self.pairs, default=0)):
            if at in self.pairs or not (self.splices.stayed(at) or self.lines[at].key in swipes):
                continue
            later = {line: self.messages[m] for line, m in self.pairs.items() if line > at}
            if len(later) <= MOST_REWRITTEN:
                self.pairs = {line: m for line, m in self.pairs.items() if line < at}
                return later
        return {}

    def gaps(self) -> list[tuple[range, range]]:
        return list(matching.gaps(self.pairs, len(self.lines), len(self.messages)))

    def missing(self, places: range) -> list[Message]:
        """Those that the front end would show if it still had them."""
        return [each for at in places if self.is_theirs(each := self.messages[at])]

    def is_theirs(self, message: Message) -> bool:
        foreign = any(first <= message.born <= last for first, last in self.elsewhere)
        return not (foreign or message.deleted or message.hidden or message.roll)

    @property
    def missing_end(self) -> list[Message]:
        return self.missing(self.gaps()[-1][1])

    @property
    def goes_on(self) -> bool:
        """Whether the missing end is longer than what was read of it."""
        return bool(self.stretch.last and self.is_theirs(self.stretch.last))

    def new_lines(self, also: Sequence[int] = ()) -> list[int]:
        """Those after the last pair that are story."""
        story = self.splices.looks_like_story
        return [
            at
            for at in self.gaps()[-1][0]
            if at in also or (at not in self.moved and (story(at) or self.splices.stayed(at)))
        ]

    def chosen_alternative(self) -> Message | None:
        """One that the history's end is more like than it is like the timeline."""
        lines, messages = list(matching.gaps(self.same, len(self.lines), len(self.messages)))[-1]
        ours = [self.messages[at] for at in messages[:SEARCHED]]
        theirs = [self.lines[at] for at in lines if not self.lines[at].doubtful][:2]

        def nearness(message: Message) -> tuple[bool, float]:
            same = any(line.key == self.stretch.key(message) for line in theirs)
            return same, max((fit(line, message, self.stretch) or 0 for line in theirs), default=0)

        # Only what was deleted, or said elsewhere, can stand between it and the last match.
        first = next((n for n, each in enumerate(ours) if self.is_theirs(each)), len(ours))
        parents = {each.parent_id for each in ours[: first + 1]}
        others = [a for a in self.stretch.alternatives if a.parent_id in parents and not a.deleted]
        best = max([*ours[first : first + 1], *others], key=nearness, default=None)
        return best if best in others and nearness(best)[1] >= ALIKE else None

    def _in_a_gap(self, lines: range, messages: range, *, rewritten: bool) -> Pairing:
        at_the_end = lines.stop == len(self.lines) and messages.stop == len(self.messages)
        if len(self.missing(messages)) > MOST_DELETED and (rewritten or at_the_end):
            return {}
        # A new line that ends the history is a new message, whatever went missing before it.
        final = self.new_lines()[-1:] if at_the_end else []

        def worth(line: int, at: int) -> float:
            message = self.messages[at]
            like = fit(self.lines[line], message, self.stretch)
            if like is None or line in self.moved:
                return 0
            if not rewritten:
                return like if like >= ALIKE else 0
            story = self.splices.looks_like_story(line) and line not in final
            return 1 + like if story and not (message.greeting and at_the_end) else 0

        # An erased message takes the line that stands for it, which is so kept out of the story.
        open_ = [at for at in messages if self.is_theirs(m := self.messages[at]) or m.erased]
        return best_pairs(lines, open_, worth)

    def _at_the_start(self, lines: range, messages: range, *, rewritten: bool) -> Pairing:
        """Here a line may as well be older than the timeline, or belong to a preset."""
        if rewritten and not self.history.marked:
            return {}
        near = [at for at in reversed(lines) if self.lines[at].key != self._habits.pinned]
        open_ = [at for at in reversed(messages) if self.is_theirs(self.messages[at])]

        def worth(line: int, at: int) -> float:
            like = fit(self.lines[line], self.messages[at], self.stretch)
            if like is None or line in self.moved:
                return 0
            if rewritten:
                return float(not self.lines[line].doubtful and not self.splices.was_left_out(line))
            return like if like >= ALIKE else 0

        return best_pairs(near, open_[: 1 if rewritten else len(near) + 2], worth)
