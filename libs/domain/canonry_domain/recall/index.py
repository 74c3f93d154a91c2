"""All that can be recalled in one story, laid out for ranking."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from canonry_domain.log.event import Recorded
from canonry_domain.recall.chunks import chunks
from canonry_domain.recall.terms import terms
from canonry_domain.timeline.lens import Lens
from canonry_domain.timeline.message import Message

Kind = Literal["message", "memory"]
Vector = NDArray[np.float32]
Mask = NDArray[np.bool_]
VectorKey = tuple[str, int, int]
"""A passage's source id, revision and chunk."""

_BM25_K1 = 1.2
_BM25_B = 0.75
_NO_MESSAGE = 0


class Passage(Struct, frozen=True, kw_only=True):
    """A chunk of one revision of a message, or of one wording of a memory."""

    kind: Kind
    id: str
    source_id: str
    """The message, or the record that has the wording."""
    revision: int
    chunk: int
    text: str
    speaker_id: str | None = None
    at: datetime | None = None

    @property
    def key(self) -> VectorKey:
        return self.source_id, self.revision, self.chunk


def message_passages(message: Message) -> list[Passage]:
    return [
        Passage(
            kind="message",
            id=message.id,
            source_id=message.id,
            revision=message.revision,
            chunk=chunk,
            text=text,
            speaker_id=message.speaker_id,
            at=message.at,
        )
        for chunk, text in enumerate(chunks(message.text))
    ]


def memory_passages(event: Recorded) -> list[Passage]:
    return [
        Passage(
            kind="memory", id=event.about, source_id=event.record_id, revision=0, chunk=n, text=text
        )
        for n, text in enumerate(chunks(event.wording))
    ]


class Index:
    """Passages are only ever added. A lens becomes a mask of those that a search may look at."""

    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self._rows: dict[VectorKey, int] = {}
        self._columns = {name: array("i") for name in ("length", "slot", "revision", "order")}
        self._postings: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
        self._vectors: Vector = np.zeros((0, 0), np.float32)
        # Each message has a slot, which holds what swipes, edits and deletions change.
        self._slots: dict[str, int] = {"": _NO_MESSAGE}
        self._state = {name: array("i", [0]) for name in ("depth", "on_path", "shown", "whisper")}
        self._heard: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))

    def put_message(self, message: Message) -> None:
        slot = self._slot(message.id)
        if not self._state["depth"][slot]:
            for person_id in message.witnesses:
                self._heard[person_id].append(slot)
        self._state["depth"][slot] = message.depth
        self._state["on_path"][slot] = message.on_path
        self._state["shown"][slot] = 0 if message.deleted else message.revision
        self._state["whisper"][slot] = message.whisper
        if (message.id, message.revision, 0) not in self._rows:
            self._add(message_passages(message), slot, message.born)

    def add_wording(self, event: Recorded, version: int) -> None:
        slot = self._slot(event.sources[0].message_id) if event.sources else _NO_MESSAGE
        self._add(memory_passages(event), slot, version)

    def row_of(self, key: VectorKey) -> int | None:
        return self._rows.get(key)

    def set_vector(self, row: int, vector: Vector) -> None:
        if row >= len(self._vectors):
            grown = np.full((len(self.passages) * 5 // 4 + 16, len(vector)), np.nan, np.float32)
            grown[: len(self._vectors), : self._vectors.shape[1]] = self._vectors
            self._vectors = grown
        self._vectors[row] = vector

    def order(self) -> NDArray[np.int32]:
        """When each passage's source was written, which does not depend on when it was indexed."""
        return np.array(self._columns["order"], np.int32)

    def masks(self, lens: Lens, *, without: Iterable[str]) -> tuple[Mask, Mask]:
        """The message passages that `lens` shows, and the memory wordings that it may."""
        depth, on_path, shown, whisper = (np.array(column) for column in self._state.values())
        known = (on_path > 0) & (depth <= lens.path.shared_depth) | self._among(lens.path.branch)
        known &= shown > 0
        for viewer in lens.viewers:
            through, granted = lens.granted(viewer)
            heard = (depth <= through) & (whisper == 0) | self._among(granted)
            heard[np.array(self._heard.get(viewer, ()), np.intp)] = True
            known &= heard
        known[_NO_MESSAGE] = True
        slot, revision = (np.array(self._columns[name], np.intp) for name in ("slot", "revision"))
        listed = (known & ~self._among(without))[slot]
        return listed & (revision > 0) & (revision == shown[slot]), known[slot] & (revision == 0)

    def cosines(self, query: Vector | None) -> Vector:
        """NaN where there is no vector to compare."""
        cosines = np.full(len(self.passages), np.nan, np.float32)
        vectors = self._vectors[: len(cosines)]
        if query is not None and len(vectors):
            cosines[: len(vectors)] = np.einsum("ij,j->i", vectors, query)
        return cosines

    def bm25(self, query: str, corpus: Mask) -> NDArray[np.float64]:
        """Word statistics come from `corpus` alone, so what was not heard changes nothing."""
        scores = np.zeros(len(self.passages))
        lengths, total = np.array(self._columns["length"]), int(corpus.sum())
        usual_length = max(lengths[corpus].sum() / max(total, 1), 1)
        damping = _BM25_K1 * (1 - _BM25_B + _BM25_B * lengths / usual_length)
        for word in sorted(set(terms(query)) & self._postings.keys()):
            rows, counts = np.array(self._postings[word]).reshape(-1, 2).T
            having = int(corpus[rows].sum())
            rarity = np.log(1 + (total - having + 0.5) / (having + 0.5))
            scores[rows] += rarity * counts * (_BM25_K1 + 1) / (counts + damping[rows])
        return scores

    def _add(self, passages: Iterable[Passage], slot: int, order: int) -> None:
        for passage in passages:
            row = self._rows[passage.key] = len(self.passages)
            self.passages.append(passage)
            words = terms(passage.text)
            values = (len(words), slot, passage.revision, order)
            for column, value in zip(self._columns.values(), values, strict=True):
                column.append(value)
            for word, count in Counter(words).items():
                self._postings[word].extend((row, count))

    def _slot(self, message_id: str) -> int:
        if message_id not in self._slots:
            self._slots[message_id] = len(self._slots)
            for column in self._state.values():
                column.append(0)
        return self._slots[message_id]

    def _among(self, message_ids: Iterable[str]) -> Mask:
        mask = np.zeros(len(self._slots), np.bool_)
        mask[[self._slots[id_] for id_ in message_ids if id_ in self._slots]] = True
        return mask
