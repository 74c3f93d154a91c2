"""Asking for the `check` job, for a reply that was not checked before it showed."""

from canonry_domain.log.event import Source
from canonry_domain.owed import Owed
from canonry_domain.review.events import ReplyChecked
from canonry_domain.stories.story import Story
from canonry_domain.timeline.message import Message
from canonry_engine.scope import Scope
from canonry_store import jobs, reviews
from canonry_store.database import Db


async def owe_check(scope: Scope, db: Db, story: Story, reply: Source) -> None:
    if story.settings.verifier != "off":
        owed = Owed("check", reply.message_id, reply.revision, story.version)
        await jobs.add(db, scope.story_id, [owed], scope.author.correlation_id)


async def owe_check_if_missed(scope: Scope, db: Db, story: Story, reply: Message) -> None:
    """The job passes over a reply that is off the timeline, so one that returns may have none."""
    if story.settings.verifier != "off" and reply.generated_at:
        reviewed = await reviews.of_replies(db, scope.story_id, [reply])
        if not any(isinstance(each.event, ReplyChecked) for each in reviewed):
            await owe_check(scope, db, story, reply.source)
