"""What was planned for a reply, and what was found in it."""

from typing import Annotated

from litestar import Router, get
from litestar.params import FromPath
from msgspec import Meta, Struct

from canonry_api.http.callers import TheStory
from canonry_domain.review.events import BriefItem, ReplyFinding
from canonry_engine.review import reviews

Dropped = Annotated[int, Meta(description="Items with no real citation or quote.")]
Failed = Annotated[str, Meta(description="The code of what went wrong with the model's call.")]


class Brief(Struct):
    items: tuple[BriefItem, ...]
    stalled: bool
    model: str
    dropped: Dropped
    failure: Failed | None


class Check(Struct):
    drafts: Annotated[
        tuple[tuple[ReplyFinding, ...], ...], Meta(description="Each one's findings.")
    ]
    kept: Annotated[int, Meta(description="Which of `drafts` became the reply, from 0.")]
    model: str
    dropped: Dropped
    failure: Failed | None


class ReplyReview(Struct):
    brief: Brief | None
    check: Check | None
    findings: Annotated[list[ReplyFinding], Meta(description="Those that remain in its text.")]
    feedback: Annotated[str, Meta(description="For /regenerate. It holds no secret.")]
    pending: Annotated[bool, Meta(description="A check is still to come.")]


@get("/messages/{message_id:str}/review")
async def get_review(story: TheStory, message_id: FromPath[str]) -> ReplyReview:
    found = await reviews.get_review(story, message_id)
    p, c = found.planned, found.checked
    return ReplyReview(
        brief=Brief(p.text, p.stalled, p.extractor.model, p.dropped, p.failure) if p else None,
        check=Check(c.text, c.kept, c.extractor.model, c.dropped, c.failure) if c else None,
        findings=found.findings,
        feedback=found.feedback,
        pending=found.pending,
    )


story_router = Router("/", tags=["Turns"], route_handlers=[get_review])
