"""The one ranking that turns and `/recall` share."""

from collections.abc import Iterator, Mapping

import numpy as np
from msgspec import Struct

from canonry_domain.recall.index import Index, Mask, Passage, Vector

MEANING_WEIGHT = 0.7
KEYWORD_WEIGHT = 0.3


class Query(Struct, frozen=True, kw_only=True):
    text: str
    vector: Vector | None
    """None while there is no embedding model, which leaves keywords alone."""
    cosines: Mapping[tuple[str, int], float]
    """Similarities found elsewhere, by (source id, chunk), for vectors that the index lacks."""


class Hit(Struct, frozen=True):
    passage: Passage
    score: float
    reasons: tuple[str, ...]


def rank(index: Index, query: Query, known: Mask) -> Iterator[Hit]:
    """What is `known`, best first, each message or memory once by its best passage."""
    keywords = index.bm25(query.text, known)
    cosines = index.cosines(query.vector)
    for (source_id, chunk), cosine in query.cosines.items():
        if (row := index.row_of(source_id, chunk)) is not None:
            cosines[row] = cosine
    embedded = known & ~np.isnan(cosines)

    by_keywords = _z_scores(keywords, known)
    # A passage that is not embedded yet is judged on its words, not marked down for the wait.
    by_meaning = np.where(embedded, _z_scores(cosines, embedded), by_keywords)
    scores = np.round(MEANING_WEIGHT * by_meaning + KEYWORD_WEIGHT * by_keywords, 4)

    rows = np.flatnonzero(embedded | (keywords > 0))
    seen: set[str] = set()
    # Among equals, the newest comes first.
    for row in rows[np.argsort(scores[rows], kind="stable")[::-1]]:
        passage = index.passages[row]
        if passage.id not in seen:
            seen.add(passage.id)
            reasons = [f"meaning {cosines[row]:.2f}"] if embedded[row] else []
            reasons += [f"keywords {keywords[row]:.2f}"] if keywords[row] else []
            yield Hit(passage, round(float(scores[row]), 4), tuple(reasons))


def _z_scores(values: Vector, mask: Mask) -> Vector:
    scores = np.zeros_like(values)
    if mask.any() and (spread := values[mask].std()) > 1e-6:
        scores[mask] = (values[mask] - values[mask].mean()) / spread
    return scores
