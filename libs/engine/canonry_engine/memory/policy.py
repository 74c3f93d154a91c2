"""A story's policy, and the promotion job."""

from canonry_domain.log.event import Event
from canonry_domain.memory.policy import Policy
from canonry_domain.stories.events import PolicySet
from canonry_domain.stories.story import Story
from canonry_engine.paging import Range
from canonry_engine.scope import Scope
from canonry_store import jobs, memory
from canonry_store.database import Db
from canonry_store.jobs import Lease

MEMORIES_AN_APPEND = 200


async def set_policy(scope: Scope, policy: Policy) -> None:
    """Every read follows it at once. The job only logs what that changed."""

    async def changed(_: Db, story: Story) -> list[Event]:
        return [] if policy == story.policy else [PolicySet(policy=policy)]

    await scope.append(changed)


async def promote(scope: Scope, lease: Lease) -> None:
    """A few memories at a time, so that play goes on in between."""

    async def nothing(_db: Db, _story: Story) -> list[Event]:
        return []

    unchecked = Range(limit=MEMORIES_AN_APPEND)
    while True:
        async with scope.engine.database.connection() as db:
            memories = await memory.memories(db, scope.story_id, unchecked)
            if not memories:
                return await jobs.finish(db, lease)
        await scope.append(nothing, recheck=[each.id for each in memories])
        unchecked = Range(limit=MEMORIES_AN_APPEND, after=memories[-1].version)
