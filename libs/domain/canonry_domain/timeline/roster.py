"""Every message of a story as a row of numbers, so that a lens can be applied to all at once."""

from array import array
from collections.abc import Iterable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from canonry_domain.timeline.lens import Lens

Mask = NDArray[np.bool_]

NO_MESSAGE = 0
"""A slot that no lens knows."""


class Listed(Protocol):
    """What a lens asks of a message."""

    @property
    def id(self) -> str: ...
    @property
    def depth(self) -> int: ...
    @property
    def on_path(self) -> bool: ...
    @property
    def deleted(self) -> bool: ...
    @property
    def revision(self) -> int: ...
    @property
    def whisper(self) -> bool: ...
    @property
    def witnesses(self) -> tuple[str, ...]: ...


class Roster:
    """Each message has a slot, which holds what swipes, edits and deletions change."""

    def __init__(self) -> None:
        self._slots: dict[str, int] = {"": NO_MESSAGE}
        self._audiences: dict[tuple[str, ...], int] = {(): 0}
        names = ("depth", "on_path", "shown", "whisper", "audience")
        self._columns = {name: array("i", [0]) for name in names}

    def __len__(self) -> int:
        return len(self._slots)

    def slot(self, message_id: str) -> int:
        """A message that has not been put yet gets one too, and is unknown until it is."""
        if message_id not in self._slots:
            self._slots[message_id] = len(self._slots)
            for column in self._columns.values():
                column.append(0)
        return self._slots[message_id]

    def find(self, message_id: str) -> int | None:
        return self._slots.get(message_id)

    def put(self, message: Listed) -> int:
        slot, columns = self.slot(message.id), self._columns
        columns["depth"][slot] = message.depth
        columns["on_path"][slot] = message.on_path
        columns["shown"][slot] = 0 if message.deleted else message.revision
        columns["whisper"][slot] = message.whisper
        columns["audience"][slot] = self._audiences.setdefault(
            message.witnesses, len(self._audiences)
        )
        return slot

    def depths(self) -> NDArray[np.int32]:
        return self._column("depth")

    def shown(self) -> NDArray[np.int32]:
        """Each message's current revision, or 0 if it is deleted."""
        return self._column("shown")

    def known(self, lens: Lens) -> Mask:
        """The live messages on the lens's path that all of its viewers know."""
        depth, path = self.depths(), lens.path
        known = (self._column("on_path") > 0) & (depth <= path.shared_depth)
        known = (known | self.among(path.branch)) & (self.shown() > 0)
        for viewer in lens.viewers if not lens.is_players else ():
            through, granted = lens.granted(viewer)
            witnessed = np.array([viewer in audience for audience in self._audiences])
            lost = lens.forgotten(viewer)
            heard = witnessed[self._column("audience")]
            if lost:
                heard &= (depth < lost.start) | (depth >= lost.stop)
            heard |= self.among(granted)
            heard |= (depth <= through) & (self._column("whisper") == 0)
            known &= heard
        return known

    def among(self, message_ids: Iterable[str]) -> Mask:
        mask = np.zeros(len(self._slots), np.bool_)
        mask[[self._slots[id_] for id_ in message_ids if id_ in self._slots]] = True
        return mask

    def _column(self, name: str) -> NDArray[np.int32]:
        return np.array(self._columns[name], np.int32)
