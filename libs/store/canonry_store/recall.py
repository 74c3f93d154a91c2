"""What can be recalled: its text from the projections, and its vectors."""

from collections.abc import Iterable, Sequence
from datetime import datetime

import numpy as np
from msgspec import Struct
from pgvector import HalfVector

from canonry_domain.memory.memory import Audience
from canonry_domain.recall.chunks import chunks
from canonry_domain.recall.index import Kind, Passage, Vector
from canonry_store.database import Db, as_structs

_RECALLABLE = """
    SELECT * FROM (
        SELECT story_id, version, 'message' AS kind, id, id AS source_id, text, speaker_id, at,
            to_jsonb(witnesses) AS audience
        FROM messages
        UNION ALL
        SELECT story_id, version, 'memory', id, id, text, NULL, NULL, coalesce(visible_to, (
            SELECT jsonb_agg(DISTINCT witness)
            FROM evidence e JOIN messages m ON (m.story_id, m.id) = (e.story_id, e.message_id),
                unnest(m.witnesses) witness
            WHERE (e.story_id, e.memory_id) = (memories.story_id, memories.id)
        ))
        FROM memories WHERE text IS NOT NULL
        UNION ALL
        SELECT e.story_id, e.version, 'memory', e.memory_id, e.id, e.wording, NULL, NULL,
            to_jsonb(m.witnesses)
        FROM evidence e
        JOIN messages m ON (m.story_id, m.id) = (e.story_id, e.message_id)
        JOIN memories y ON (y.story_id, y.id) = (e.story_id, e.memory_id) AND y.text IS NULL
    ) recallable WHERE story_id = $1
"""


class Recallable(Struct, frozen=True):
    """A message, a memory in the player's words, or the wording of one piece of evidence."""

    kind: Kind
    id: str
    source_id: str
    text: str
    speaker_id: str | None
    at: datetime | None
    audience: Audience

    def passages(self) -> list[Passage]:
        return [
            Passage(
                kind=self.kind,
                id=self.id,
                source_id=self.source_id,
                chunk=chunk,
                text=text,
                speaker_id=self.speaker_id,
                at=self.at,
            )
            for chunk, text in enumerate(chunks(self.text))
        ]


class StoredVector(Struct, frozen=True):
    position: int
    source_id: str
    chunk: int
    vector: Vector


async def written_between(db: Db, story_id: str, after: int, through: int) -> list[Recallable]:
    query = f"{_RECALLABLE} AND version > $2 AND version <= $3 ORDER BY version"
    return as_structs(await db.fetch(query, story_id, after, through), Recallable)


async def with_source_ids(db: Db, story_id: str, source_ids: Sequence[str]) -> list[Recallable]:
    query = f"{_RECALLABLE} AND source_id = ANY($2) ORDER BY version"
    return as_structs(await db.fetch(query, story_id, source_ids), Recallable)


async def add_vectors(
    db: Db, story_id: str, model: str, vectors: Iterable[tuple[Passage, Vector]]
) -> None:
    await db.executemany(
        """
        INSERT INTO vectors (story_id, model, source_id, chunk, kind, embedding)
        VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING
        """,
        [(story_id, model, p.source_id, p.chunk, p.kind, HalfVector(v)) for p, v in vectors],
    )


async def message_vectors(
    db: Db, story_id: str, model: str, *, after: int, limit: int
) -> list[StoredVector]:
    rows = await db.fetch(
        """
        SELECT position, source_id, chunk, embedding FROM vectors
        WHERE story_id = $1 AND model = $2 AND kind = 'message' AND position > $3
        ORDER BY position LIMIT $4
        """,
        story_id,
        model,
        after,
        limit,
    )
    return [
        StoredVector(position, source_id, chunk, embedding.to_numpy().astype(np.float32))
        for position, source_id, chunk, embedding in rows
    ]


async def memory_cosines(
    db: Db, story_id: str, model: str, query: Vector
) -> dict[tuple[str, int], float]:
    """An exact scan: an approximate index misses most of the right rows under a narrow filter."""
    rows = await db.fetch(
        """
        SELECT source_id, chunk, 1 - (embedding <=> $3) FROM vectors
        WHERE story_id = $1 AND model = $2 AND kind = 'memory'
        """,
        story_id,
        model,
        HalfVector(query),
    )
    return {(source_id, chunk): cosine for source_id, chunk, cosine in rows}
