"""The one ranking that turns and `/recall` share."""

from collections.abc import Iterator, Mapping

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from canonry_domain.recall.index import Index, Mask, Passage, Vector, VectorKey

MEANING_WEIGHT = 0.7
KEYWORD_WEIGHT = 0.3
# With few messages to go by, their spread would make a slight difference look large.
MIN_COSINE_SPREAD = 0.08
MIN_BM25_SPREAD = 0.5


class Query(Struct, frozen=True, kw_only=True):
    text: str
    vector: Vector | None
    """None while there is no embedding model, which leaves keywords alone."""
    cosines: Mapping[VectorKey, float]
    """Similarities found elsewhere, for vectors that the index lacks."""


class Hit(Struct, frozen=True):
    passage: Passage
    score: float
    reasons: tuple[str, ...]


def rank(index: Index, query: Query, corpus: Mask, candidates: Mask) -> Iterator[Hit]:
    """The `candidates`, best first, each measured against the messages in `corpus`."""
    keywords = index.bm25(query.text, corpus)
    cosines = index.cosines(query.vector).astype(np.float64)
    for key, cosine in query.cosines.items():
        if (row := index.row_of(key)) is not None:
            cosines[row] = cosine
    embedded = ~np.isnan(cosines)

    by_keywords = _z_scores(keywords, corpus, MIN_BM25_SPREAD)
    # A passage that is not embedded yet is judged on its words, not marked down for the wait.
    by_meaning = np.where(
        embedded, _z_scores(cosines, corpus & embedded, MIN_COSINE_SPREAD), by_keywords
    )
    scores = np.round(MEANING_WEIGHT * by_meaning + KEYWORD_WEIGHT * by_keywords, 4)

    rows = np.flatnonzero(candidates & (embedded | (keywords > 0)))
    # Among equals, the newest comes first.
    for row in rows[np.lexsort((-index.order()[rows], -scores[rows]))]:
        reasons = [f"meaning {cosines[row]:.2f}"] if embedded[row] else []
        reasons += [f"keywords {keywords[row]:.2f}"] if keywords[row] else []
        yield Hit(index.passages[row], float(scores[row]), tuple(reasons))


def _z_scores(values: NDArray[np.float64], among: Mask, min_spread: float) -> NDArray[np.float64]:
    usual = values[among] if among.any() else np.zeros(1)
    return (values - float(usual.mean())) / max(float(usual.std()), min_spread)
