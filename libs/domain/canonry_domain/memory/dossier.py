"""A memory's records, sorted into the player's verdicts and the evidence that a lens shows.

Everything here is ordered by log version: a verdict by its own, evidence by its message's. So
"before a verdict" means that the message existed then, however late a model came to read it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from canonry_domain.log.record import Placed
from canonry_domain.memory import verdicts
from canonry_domain.memory.claim import Claim
from canonry_domain.memory.events import AboutMemory, EvidenceRecorded, MemoryWritten
from canonry_domain.memory.memory import Audience, Mode, Origin, Status, includes
from canonry_domain.timeline.lens import Lens
from canonry_domain.timeline.message import MessageState


@dataclass(eq=False, kw_only=True)
class Piece:
    """One time that a memory was told or denied: in a message, or by the player's `/remember`."""

    dossier: "Dossier"
    placed: Placed[AboutMemory]
    message: MessageState | None
    order: int
    wording: str
    supports: bool
    mode: Mode
    live: bool
    """A dead piece counts for nothing, but what repeated it is still an echo."""
    witnessed: bool
    """False when the viewers know it only because the player said that they do."""
    origin: Origin

    @property
    def grounds(self) -> bool:
        """Whether it can keep its memory alive."""
        return self.live and self.supports and self.origin != "echo"


@dataclass(eq=False)
class Dossier:
    id: str
    claim: Claim | None = None
    pieces: list[Piece] = field(default_factory=list)
    unheard: list[Piece] = field(default_factory=list)
    """Those that the viewers witnessed, but that the player says they do not know."""
    actions: list[Placed[AboutMemory]] = field(default_factory=list)

    reworded: str = ""
    pinned: bool = False
    demoted: bool = False
    status: Status = "true"
    retconned_at: int = 0
    forgotten_at: int = 0
    kept_at: int = 0
    stands_beside: bool = False
    visible_to: Audience = ()
    shared_at: int = 0
    shared_text: str = ""

    @property
    def alive(self) -> bool:
        return any(piece.grounds for piece in self.pieces)

    def told(self, person_id: str, piece: Piece) -> bool:
        return piece.order <= self.shared_at and includes(self.visible_to, person_id)


def gather(records: Iterable[Placed[AboutMemory]], lens: Lens) -> list[Dossier]:
    """A dossier for each memory, with merged ones folded into theirs."""
    standing = sorted(
        (each for each in records if not each.record.undone), key=lambda each: each.record.version
    )
    into = _merges(standing)
    written = {e.memory_id: e.text for p in standing if isinstance(e := p.event, MemoryWritten)}
    dossiers: dict[str, Dossier] = {}
    filed = []
    for placed in standing:
        event = placed.event
        owner = into.get(event.memory_id, event.memory_id)
        filed.append(dossiers.setdefault(owner, Dossier(owner)))
        ruling = owner == event.memory_id and not isinstance(event, EvidenceRecorded)
        if ruling or isinstance(event, verdicts.MemoryMerged):
            _apply(filed[-1], placed)
    for dossier, placed in zip(filed, standing, strict=True):
        wording = placed.event.wording or written.get(placed.event.memory_id, "")
        _add_piece(dossier, placed, wording, lens)
    for dossier in dossiers.values():
        dossier.pieces.sort(key=lambda piece: piece.order)
        dossier.claim = _claim(dossier)
    return list(dossiers.values())


def _claim(dossier: Dossier) -> Claim | None:
    """From what the lens shows: its own, unless all that lives was merged into it."""
    claims = [
        ((not piece.live, event.memory_id != dossier.id), event.text.claim)
        for piece in dossier.pieces
        if isinstance(event := piece.placed.event, EvidenceRecorded) and event.text.claim
    ]
    return min(claims, key=lambda pair: pair[0])[1] if claims else None


def _merges(records: Iterable[Placed[AboutMemory]]) -> dict[str, str]:
    into: dict[str, str] = {}
    for event in (each.event for each in records):
        if isinstance(event, verdicts.MemoryMerged):
            target = into.get(event.into_id, event.into_id)
            if target != event.memory_id:
                into = {id_: target if to == event.memory_id else to for id_, to in into.items()}
                into[event.memory_id] = target
    return into


def _apply(dossier: Dossier, placed: Placed[AboutMemory]) -> None:
    dossier.actions.append(placed)
    version = placed.record.version
    match event := placed.event:
        case MemoryWritten():
            dossier.pinned = event.tier == "canon"
            if event.visible_to is not None:
                dossier.visible_to, dossier.shared_at = event.visible_to, version
                dossier.shared_text = event.text
        case verdicts.MemoryPinned():
            dossier.pinned, dossier.demoted = True, False
        case verdicts.MemoryDemoted():
            dossier.pinned, dossier.demoted = False, True
        case verdicts.MemoryForgotten():
            dossier.pinned, dossier.forgotten_at = False, version
        case verdicts.MemoryRetconned():
            dossier.status = event.status
            if event.status != "true":
                dossier.pinned, dossier.retconned_at = False, version
        case verdicts.MemoryReworded():
            dossier.reworded = event.text
        case verdicts.MemoryShared():
            dossier.visible_to, dossier.shared_at = event.visible_to, version
            dossier.shared_text = event.text
        case verdicts.MemoryKept(beside=True):
            dossier.stands_beside = True
        case verdicts.MemoryKept():
            dossier.kept_at, dossier.stands_beside = version, False


def _add_piece(dossier: Dossier, placed: Placed[AboutMemory], wording: str, lens: Lens) -> None:
    event, message = placed.event, placed.source
    if not (message or event.anchor) or (placed.message and not lens.path.has(placed.message)):
        return
    evidence = event if isinstance(event, EvidenceRecorded) else None
    order = message.born if message else placed.record.version
    piece = Piece(
        dossier=dossier,
        placed=placed,
        message=message,
        order=order,
        wording=wording,
        supports=not evidence or evidence.stance == "supports",
        mode=evidence.mode if evidence else "claimed",
        live=lens.path.holds(placed) and order > dossier.forgotten_at,
        witnessed=lens.hearers(placed).issuperset(lens.viewers),
        origin=lens.origin(placed),
    )
    if order > dossier.shared_at:
        dossier.pieces += [piece] if piece.witnessed else []
    elif all(dossier.told(viewer, piece) for viewer in lens.viewers):
        dossier.pieces.append(piece)
    elif piece.witnessed:
        dossier.unheard.append(piece)
