"""The plans and checks of replies."""

from collections.abc import Sequence

from canonry_domain.log.record import Placed
from canonry_domain.review.events import AboutReply, ReplyChecked, ReplyFinding, reviews_of
from canonry_domain.timeline.message import Message
from canonry_store import records
from canonry_store.database import Db


async def of_replies(db: Db, story_id: str, replies: Sequence[Message]) -> list[Placed[AboutReply]]:
    """Oldest first."""
    abouts = [reviews_of(each.id) for each in replies if each.generated_at]
    return await records.about(db, story_id, AboutReply, abouts) if abouts else []


async def findings(db: Db, story_id: str, replies: Sequence[Message]) -> list[list[ReplyFinding]]:
    """For each, those whose quotes no edit has taken out."""
    checks = [
        p.event
        for p in await of_replies(db, story_id, replies)
        if isinstance(p.event, ReplyChecked)
    ]
    return [
        list(
            {
                (f.kind, f.quote): f
                for c in checks
                if c.message_id == reply.id
                for f in c.findings
                if f.quote in reply.text
            }.values()
        )
        for reply in replies
    ]
