"""The recall indexes of the stories last played, kept in step with their logs."""

import asyncio
from collections import OrderedDict
from dataclasses import dataclass, field

from canonry_domain.recall.index import Index
from canonry_store import recall
from canonry_store.database import Db

MAX_STORIES = 64
MAX_PASSAGES = 150_000
ROWS_A_READ = 2_000


@dataclass
class _Entry:
    index: Index = field(default_factory=Index)
    version: int = 0
    vector_position: int = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Indexes:
    def __init__(self, embedding_model: str) -> None:
        self._model = embedding_model
        self._entries: OrderedDict[str, _Entry] = OrderedDict()

    async def current(self, snapshot: Db, story_id: str, version: int) -> Index:
        """The story's index, with all that `snapshot` holds.

        It has to be a snapshot, or a vector could be read before its message and be passed over.
        """
        entry = self._entries.setdefault(story_id, _Entry())
        self._entries.move_to_end(story_id)
        async with entry.lock:
            while entry.version < version:
                through = min(entry.version + ROWS_A_READ, version)
                messages, records = await recall.changed_between(
                    snapshot, story_id, entry.version, through
                )
                for message in messages:
                    entry.index.put_message(message)
                for placed in records:
                    entry.index.add_wording(placed.event, placed.record.version)
                entry.version = through
            while vectors := await recall.message_vectors(
                snapshot, story_id, self._model, after=entry.vector_position, limit=ROWS_A_READ
            ):
                for stored in vectors:
                    if (row := entry.index.row_of(stored.key)) is not None:
                        entry.index.set_vector(row, stored.vector)
                entry.vector_position = vectors[-1].position
        self._evict()
        return entry.index

    def forget(self, story_id: str) -> None:
        self._entries.pop(story_id, None)

    def _evict(self) -> None:
        """The newest stays whatever its size."""
        while len(self._entries) > 1 and (
            len(self._entries) > MAX_STORIES
            or sum(len(entry.index.passages) for entry in self._entries.values()) > MAX_PASSAGES
        ):
            self._entries.popitem(last=False)
