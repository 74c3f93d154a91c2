"""All that can be recalled in one story, laid out for ranking."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from canonry_domain.memory.memory import Audience
from canonry_domain.recall.terms import terms

Kind = Literal["message", "memory"]
Vector = NDArray[np.float32]
Mask = NDArray[np.bool_]

_BM25_K1 = 1.2
_BM25_B = 0.75


class Passage(Struct, frozen=True, kw_only=True):
    """A chunk of a message, or one wording of a memory."""

    kind: Kind
    id: str
    source_id: str
    """With `chunk`, the name of its vector: a message, a written memory or a piece of evidence."""
    chunk: int
    text: str
    speaker_id: str | None = None
    at: datetime | None = None


class Index:
    """Passages are only ever added. Every search takes a mask of those that it may look at."""

    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self._rows: dict[tuple[str, int], int] = {}
        self._lengths = array("i")
        self._postings: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
        self._audiences: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
        self._vectors: Vector = np.zeros((0, 0), np.float32)

    def add(self, passage: Passage, audience: Audience) -> None:
        row = self._rows[passage.source_id, passage.chunk] = len(self.passages)
        self.passages.append(passage)
        words = terms(passage.text)
        self._lengths.append(len(words))
        for word, count in Counter(words).items():
            self._postings[word].extend((row, count))
        for person_id in (audience,) if audience == "everyone" else audience:
            self._audiences[person_id].append(row)

    def row_of(self, source_id: str, chunk: int) -> int | None:
        return self._rows.get((source_id, chunk))

    def set_vector(self, row: int, vector: Vector) -> None:
        if row >= len(self._vectors):
            grown = np.full((len(self.passages) * 5 // 4 + 16, len(vector)), np.nan, np.float32)
            grown[: len(self._vectors), : self._vectors.shape[1]] = self._vectors
            self._vectors = grown
        self._vectors[row] = vector

    def known_to(self, viewpoint: str, *, without: Iterable[str]) -> Mask:
        """What they know, less the messages and written memories with these ids."""
        mask = np.zeros(len(self.passages), np.bool_)
        for audience in (viewpoint, "everyone"):
            mask[np.array(self._audiences.get(audience, ()), np.intp)] = True
        for source_id in without:
            chunk = 0
            while (row := self.row_of(source_id, chunk)) is not None:
                mask[row] = False
                chunk += 1
        return mask

    def cosines(self, query: Vector | None) -> Vector:
        """NaN where there is no vector to compare."""
        cosines = np.full(len(self.passages), np.nan, np.float32)
        vectors = self._vectors[: len(cosines)]
        if query is not None and len(vectors):
            cosines[: len(vectors)] = np.einsum("ij,j->i", vectors, query)
        return cosines

    def bm25(self, query: str, mask: Mask) -> Vector:
        """Word statistics come from the masked passages alone, so unheard ones change nothing."""
        scores = np.zeros(len(self.passages), np.float32)
        if not (total := int(mask.sum())):
            return scores
        lengths = np.array(self._lengths, np.float32)
        damping = _BM25_K1 * (1 - _BM25_B + _BM25_B * lengths / max(lengths[mask].mean(), 1))
        for word in sorted(set(terms(query)) & self._postings.keys()):
            postings = np.array(self._postings[word]).reshape(-1, 2)
            rows, counts = postings[mask[postings[:, 0]]].T
            rarity = np.log(1 + (total - len(rows) + 0.5) / (len(rows) + 0.5))
            scores[rows] += rarity * counts * (_BM25_K1 + 1) / (counts + damping[rows])
        return scores
