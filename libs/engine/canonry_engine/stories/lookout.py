"""Noticing that a story has changed, for all who wait in this process."""

import asyncio
from contextlib import suppress

from canonry_domain.problems import Unavailable
from canonry_store import stories
from canonry_store.database import Database

LOOK_SECONDS = 0.2


class Lookout:
    """One query serves every waiter, and none is made while nobody waits.

    It asks Postgres and is not told, so an append pays nothing for it and no notice can be lost.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: dict[asyncio.Event, tuple[str, int]] = {}
        self._looking: asyncio.Task[None] | None = None
        self.is_closed = False

    async def wait(self, story_id: str, version: int, seconds: float) -> None:
        """Until the story is at another version, the time is up or the lookout closes."""
        if self.is_closed:
            return
        moved = asyncio.Event()
        self._waiting[moved] = story_id, version
        if self._looking is None or self._looking.done():
            self._looking = asyncio.create_task(self._look())
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await moved.wait()
        finally:
            del self._waiting[moved]

    def close(self) -> None:
        self.is_closed = True
        if self._looking:
            self._looking.cancel()
        for moved in self._waiting:
            moved.set()

    async def _look(self) -> None:
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            if not (waiting := dict(self._waiting)):
                return
            with suppress(Unavailable):
                async with self._database.connection() as db:
                    now = await stories.versions(db, {story_id for story_id, _ in waiting.values()})
                for moved, (story_id, version) in waiting.items():
                    if now.get(story_id) != version:
                        moved.set()
