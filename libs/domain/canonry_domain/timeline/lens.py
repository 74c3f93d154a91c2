"""The story as of one message and from one viewpoint. Every read looks through one of these."""

from math import inf

from msgspec import Struct
from msgspec.structs import replace

from canonry_domain.company.events import PastGranted
from canonry_domain.log.event import Recorded
from canonry_domain.log.record import Placed
from canonry_domain.memory.memory import Origin
from canonry_domain.timeline.message import MessageState


class Path(Struct, frozen=True, kw_only=True):
    """The way from the root to one message, told by how it differs from the timeline."""

    end_id: str | None
    shared_depth: int
    """It follows the timeline this far."""
    branch: tuple[str, ...] = ()
    """And then takes these."""

    @property
    def depth(self) -> int:
        return self.shared_depth + len(self.branch)

    def has(self, message: MessageState) -> bool:
        if message.depth <= self.shared_depth:
            return message.on_path
        return message.depth <= self.depth and (
            self.branch[message.depth - self.shared_depth - 1] == message.id
        )

    def passes(self, placed: Placed[Recorded]) -> bool:
        """Whether its place is on the path, whatever has become of the text there."""
        return not placed.record.undone and (not placed.message or self.has(placed.message))

    def holds(self, placed: Placed[Recorded]) -> bool:
        """The one rule by which derived things follow swipes, edits, deletions and undo."""
        if not self.passes(placed):
            return False
        source = placed.source
        return not source or (not source.deleted and source.revision == placed.record.revision)


class Loops(Struct, frozen=True, kw_only=True):
    """The resets on a path, each of which takes all since the start from those who forget."""

    after_depth: int
    resets: tuple[Placed[Recorded], ...]
    remembering: frozenset[str]

    def past(self, by_version: float = inf) -> range:
        """The depths of the messages in loops that are over."""
        depths = (each.record.position for each in self.resets if each.order < by_version)
        return range(self.after_depth + 1, max(depths, default=0) + 1)

    def before(self, depth: int) -> "Loops | None":
        """As they were while the message at this depth was being written."""
        resets = tuple(each for each in self.resets if each.record.position < depth)
        return replace(self, resets=resets) if resets else None

    def outlasts(self, placed: Placed[Recorded], by_version: float = inf) -> bool:
        """Whether it is not of a past loop. An act at a reset's place comes after the reset."""
        past, position = self.past(by_version), placed.record.position
        return position not in past or (placed.source is None and position == past[-1])


class Lens(Struct, frozen=True, kw_only=True):
    path: Path
    persona_id: str
    viewers: tuple[str, ...]
    """It shows what all of them know."""
    grants: tuple[Placed[PastGranted], ...] = ()
    loops: Loops | None = None
    """None until there has been a reset."""
    played_depth: int = 0
    """The newest message that the viewers know. Replies before it were played on from."""

    @property
    def is_players(self) -> bool:
        return self.viewers == (self.persona_id,)

    def sees_into(self, person_id: str) -> bool:
        """Skills and feelings are shown to the player, and to their owner."""
        return self.is_players or self.viewers == (person_id,)

    def remembers(self, *person_ids: str) -> bool:
        return not self.loops or self.loops.remembering.issuperset(person_ids)

    def forgotten(self, person_id: str) -> range:
        """The depths at which having witnessed a message no longer counts."""
        return self.loops.past() if self.loops and not self.remembers(person_id) else range(0)

    def granted(self, person_id: str) -> tuple[int, set[str]]:
        """The depth up to which they were told all but whispers, and the messages besides."""
        theirs = [each for each in self.grants if each.event.character_id == person_id]
        through = max(map(_told_through, theirs), default=0)
        return through, {id_ for grant in theirs for id_ in grant.event.message_ids}

    def hearers(self, placed: Placed[Recorded], *, by_version: float = inf) -> set[str]:
        """Who witnessed its message or its anchor, or has been told of it by then."""
        source, anchor = placed.source, placed.event.anchor
        hearers = set(source.witnesses if source else anchor.witnesses if anchor else ())
        if self.loops and not self.loops.outlasts(placed, by_version):
            hearers &= self.loops.remembering
        depth = placed.message.depth if placed.message else 0
        for each in (each for each in self.grants if each.record.version < by_version):
            grant, through = each.event, _told_through(each)
            # An act can share its place with a grant and still come after it.
            past = not source.whisper if source else placed.order < each.order
            named = source and source.id in grant.message_ids
            if named or (past and through and depth <= through):
                hearers.add(grant.character_id)
        return hearers

    def known_since(self, message: MessageState) -> dict[str, int]:
        """For each who has known a message, the log version from which they have."""
        since = dict.fromkeys(message.witnesses, message.born)
        for each in sorted(self.grants, key=lambda each: each.record.version):
            past = not message.whisper and message.depth <= _told_through(each)
            if past or message.id in each.event.message_ids:
                since.setdefault(each.event.character_id, each.record.version)
        return since

    def knows(self, person_id: str, message: MessageState) -> bool:
        through, message_ids = self.granted(person_id)
        heard = person_id in message.witnesses and message.depth not in self.forgotten(person_id)
        told = not message.whisper and message.depth <= through
        return heard or told or message.id in message_ids

    def lost_after(self, message: MessageState) -> dict[str, int]:
        """For each witness who no longer knows a message, the depth of the reset that took it."""
        depths = [each.record.position for each in self.loops.resets] if self.loops else []
        return {
            person_id: min(depth for depth in depths if depth >= message.depth)
            for person_id in message.witnesses
            if not self.knows(person_id, message)
        }

    def origin(self, placed: Placed[Recorded]) -> Origin:
        """It follows the speaker, whoever recorded it."""
        source = placed.source
        return "character" if source and source.speaker_id != self.persona_id else "player"

    def sees(self, placed: Placed[Recorded]) -> bool:
        return self.path.holds(placed) and self.hearers(placed).issuperset(self.viewers)


def _told_through(grant: Placed[PastGranted]) -> int:
    return min(grant.event.through_depth, grant.record.position)
