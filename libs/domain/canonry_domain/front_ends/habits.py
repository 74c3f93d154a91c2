"""What earlier requests have shown of a front end's ways. Lines are known by their keys alone."""

from msgspec import Struct

KEPT = 200


class Sighting(Struct, frozen=True):
    """Where a line stood that may or may not be story."""

    after: str
    """The key of the line before it, or nothing at the start."""
    depth: int
    """How many lines followed."""
    written: bool


class Unrecorded(Struct, frozen=True):
    """A request that was taken for a quiet prompt."""

    after: str
    responder: str
    closing: tuple[str, ...]


class Cut(Struct, frozen=True):
    """Messages near the start of the history that went missing, and were deleted."""

    after: str
    message_ids: tuple[str, ...]


class Habits(Struct, frozen=True, kw_only=True):
    notes: tuple[str, ...] = ()
    """Lines that were seen to move."""
    sightings: dict[str, Sighting] = {}
    closings: dict[str, tuple[str, ...]] = {}
    """For each responder, the latest last, the instructions that ended their last turn."""
    unrecorded: Unrecorded | None = None
    strays: tuple[str, ...] = ()
    """The last line of each request since the last turn that overlapped nothing."""
    cut: Cut | None = None
    pinned: str = ""
    """The last line of a start that the front end keeps, while what follows it drops out."""
    marks: bool = False
    """Whether its last turn said where the history starts."""
    turn_id: str | None = None
    """Its last turn."""
    elsewhere: tuple[tuple[int, int], ...] = ()
    """The first and last log version of each stretch of play that it has never shown."""

    @property
    def usual_closings(self) -> set[str]:
        return {key for keys in self.closings.values() for key in keys}
