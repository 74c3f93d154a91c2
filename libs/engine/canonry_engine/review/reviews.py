"""Reading what was planned for a reply, and what was found in it."""

from dataclasses import dataclass

from canonry_domain.review.events import (
    ReplyChecked,
    ReplyFinding,
    ReplyPlanned,
)
from canonry_engine.review.verifying import feedback, has_leak, unquoted
from canonry_engine.scope import Scope
from canonry_store import jobs, reviews, timeline
from canonry_store.jobs import Lane


@dataclass(frozen=True)
class Review:
    planned: ReplyPlanned | None
    checked: ReplyChecked | None
    findings: list[ReplyFinding]
    feedback: str
    pending: bool


async def get_review(scope: Scope, message_id: str) -> Review:
    async with scope.view() as view:
        db, story_id = view.db, view.story_id
        reply = await timeline.message(db, story_id, message_id)
        events = [each.event for each in await reviews.of_replies(db, story_id, [reply])]
        (findings,) = await reviews.findings(db, story_id, [reply])
        owed = await jobs.of_lane(db, Lane(story_id, "check"))
    checks = [each for each in events if isinstance(each, ReplyChecked)]
    # An edit can take away the mark of a leak, and leave its words in another finding.
    leaked = any(has_leak(each.findings) for each in checks)
    return Review(
        planned=next((e for e in events if isinstance(e, ReplyPlanned)), None),
        checked=checks[-1] if checks else None,
        findings=findings,
        feedback=feedback(unquoted(findings) if leaked else findings, view.story.persona.name),
        pending=any(each.source_id == reply.id for each in owed),
    )
