"""Who is asking, and the story that they have been let into."""

from dataclasses import dataclass

from canonry_domain.accounts import User
from canonry_domain.stories.story import Story
from canonry_engine.engine import Engine
from canonry_store import stories
from canonry_store.idempotency import IdempotencyKey
from canonry_store.jobs import Lane
from canonry_store.log.append import Author, Decide, append

SYSTEM_ACTOR = "system"


@dataclass(frozen=True)
class Caller:
    engine: Engine
    user: User
    correlation_id: str
    repeatable_as: tuple[str, bytes] | None = None
    """The request's idempotency key and fingerprint, if it has a key."""

    @property
    def key(self) -> IdempotencyKey | None:
        return IdempotencyKey(self.user.id, *self.repeatable_as) if self.repeatable_as else None


@dataclass(frozen=True)
class Scope:
    """One story. Its use cases all take this, so none can forget to check who owns it."""

    engine: Engine
    story_id: str
    author: Author

    @classmethod
    async def of_caller(cls, caller: Caller, story_id: str) -> "Scope":
        async with caller.engine.database.connection() as db:
            await stories.require_owner(db, story_id, caller.user.id)
        author = Author(caller.user.id, caller.correlation_id, caller.key)
        return cls(caller.engine, story_id, author)

    @classmethod
    def of_system(cls, engine: Engine, story_id: str, correlation_id: str) -> "Scope":
        return cls(engine, story_id, Author(SYSTEM_ACTOR, correlation_id))

    async def story(self) -> Story:
        async with self.engine.database.connection() as db:
            return await stories.head(db, self.story_id)

    async def append(self, decide: Decide, *, creates: str = "") -> str:
        """Append and wake the workers. Gives `creates`, or the first id of a repeated request."""
        async with self.engine.database.connection() as db:
            appended = await append(
                db, self.story_id, decide, author=self.author, at=self.engine.now(), creates=creates
            )
        self.engine.waker.wake(Lane(self.story_id, kind) for kind in appended.owed)
        return appended.created_id
