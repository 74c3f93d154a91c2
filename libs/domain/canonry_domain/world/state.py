"""A world as a table of cells, each of which knows what last changed it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Literal, Self

from msgspec import Struct

from canonry_domain.recall.terms import normal
from canonry_domain.scenarios.scenario import HERE, TIME, Scenario
from canonry_domain.stories.story import Participant
from canonry_domain.text import one_line

Value = bool | float | str | tuple[str, ...]
Key = tuple[str, str, str]
"""A part's id, an item's key and a field. The last two may be empty."""

Reason = Literal[
    "locked", "too_little", "no_room", "at_bound", "unknown", "too_soon", "unmet", "no_way", "fixed"
]
NoticeKind = Literal["refused", "clue", "due", "ran_out", "missed", "solved", "ending", "reset"]

PAIRED = " & "
NOTICES_KEPT = 12


class Cause(Struct, frozen=True, kw_only=True):
    record_id: str
    version: int
    position: int
    message_id: str | None
    """None for the player's own act."""
    quote: str = ""


class Cell(Struct, frozen=True):
    name: str
    """Its item's, as it was first written."""
    value: Value
    cause: Cause | None = None


class Notice(Struct, frozen=True):
    """Something that whoever writes next has to be told."""

    kind: NoticeKind
    text: str
    cause: Cause


class Booking(Struct, frozen=True):
    position: int
    what: tuple[str, str, float]
    """A part's id, an item's key and an amount."""
    narrated: bool


class Refused(Exception):
    def __init__(self, reason: Reason, why: str) -> None:
        self.reason, self.why = reason, why


class World:
    def __init__(self, scenario: Scenario, people: Sequence[Participant]) -> None:
        """`people` begins with the persona."""
        self.scenario, self.people = scenario, people
        self.parts = {each.id: each for each in scenario.parts}
        self._ids = {normal(name): p.id for p in people[::-1] for name in (*p.aliases, p.name)}
        self.cells: dict[str, dict[tuple[str, str], Cell]] = {}
        self.locks: frozenset[Key] = frozenset()
        self.notices: tuple[Notice, ...] = ()
        self.bookings: tuple[Booking, ...] = ()
        """The last few sums that only narration, or only code, has told of."""
        self.scene = 0
        """It grows with each new session, place, or hour that is skipped."""
        self.session = 0
        self.cause: Cause | None = None
        """Of whatever is changed now."""
        self.by_player = False
        self._undo: list[tuple[str, tuple[str, str], Cell | None]] = []

    def copy(self) -> Self:
        other = copy(self)
        other.cells, other._undo = {part: dict(cells) for part, cells in self.cells.items()}, []
        return other

    def key(self, item: str) -> str:
        """The same however an item is spelt, and whatever a person is called by now."""
        names = (normal(name) or one_line(name) for name in item.split(PAIRED))
        return PAIRED.join(sorted(self._ids.get(name, name) for name in names))

    def subject(self, per: str, item: str) -> str:
        """One name alone, where a pair is meant, is paired with the player."""
        alone = per == "pair" and item and PAIRED not in item
        return f"{item}{PAIRED}{self.people[0].name}" if alone else item

    def cell(self, part: str, item: str = "", field: str = "") -> Cell | None:
        return self.cells.get(part, {}).get((item and self.key(item), field))

    def items(self, part: str) -> list[Cell]:
        return [cell for (_, field), cell in self.cells.get(part, {}).items() if not field]

    def amount(self, part: str, item: str = "", field: str = "", default: float = 0) -> float:
        cell = self.cell(part, item, field)
        return cell.value if cell and isinstance(cell.value, float | int) else default

    def state(self, part: str, item: str = "", field: str = "") -> str:
        cell = self.cell(part, item, field)
        return cell.value if cell and isinstance(cell.value, str) else ""

    def lines(self, part: str, item: str, field: str) -> tuple[str, ...]:
        cell = self.cell(part, item, field)
        return cell.value if cell and isinstance(cell.value, tuple) else ()

    @property
    def hours(self) -> float:
        """Since the start."""
        return self.amount(TIME)

    @property
    def here(self) -> str:
        return self.state(HERE)

    def is_locked(self, part: str, item: str = "", field: str = "") -> bool:
        if not self.locks:
            return False
        key = item and self.key(item)
        return not self.locks.isdisjoint({(part, "", ""), (part, key, ""), (part, key, field)})

    def put(self, part: str, item: str, field: str, value: Value) -> None:
        cells, key = self.cells.setdefault(part, {}), (item and self.key(item), field)
        old = cells.get(key)
        if old and old.value == value:
            return
        if not self.by_player and self.is_locked(part, item, field):
            raise Refused("locked", "the player has locked it")
        self._undo.append((part, key, old))
        cells[key] = Cell(old.name if old else one_line(item), value, self.cause)

    def remove(self, part: str, item: str) -> None:
        cells, wanted = self.cells.get(part, {}), self.key(item)
        for key in [key for key in cells if key[0] == wanted]:
            self._undo.append((part, key, cells.pop(key)))

    def tell(self, kind: NoticeKind, text: str) -> None:
        if self.cause:
            self.notices = (*self.notices, Notice(kind, text, self.cause))[-NOTICES_KEPT:]

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If anything within is refused, none of it has happened."""
        outer, self._undo = self._undo, []
        before = self.notices, self.bookings, self.scene
        try:
            yield
        except Refused:
            for part, key, old in reversed(self._undo):
                if old:
                    self.cells[part][key] = old
                else:
                    del self.cells[part][key]
            self.notices, self.bookings, self.scene = before
            raise
        else:
            outer += self._undo
        finally:
            self._undo = outer

    def commit(self) -> bool:
        """Whether anything has changed since this was last asked."""
        changed, self._undo = bool(self._undo), []
        return changed
