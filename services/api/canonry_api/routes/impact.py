"""What a change would touch, before it is made."""

from datetime import datetime
from typing import Annotated, Literal

from litestar import Router, post
from litestar.params import JSONBody
from msgspec import Meta, Struct

from canonry_api.http.bodies import Body, given, shown_as
from canonry_api.http.callers import TheStory
from canonry_domain.context.manifest import Part
from canonry_domain.impact.effects import Kind
from canonry_domain.impact.risk import Level
from canonry_domain.memory.memory import Audience, Mark, Status
from canonry_domain.problems import Invalid
from canonry_domain.threads.kinds import ThreadState
from canonry_engine.inspection import impact

_CHANGES = ({"message_id"}, {"message_id", "text"}, {"memory_id"}, {"memory_id", "status"})


class PlannedChange(Body):
    message_id: str | None = None
    text: Annotated[str, Meta(description="Edit the message, instead of deleting it.")] | None = (
        None
    )
    memory_id: str | None = None
    status: Annotated[Status, Meta(description="Retcon it, instead of forgetting it.")] | None = (
        None
    )


class Withdrawn(Struct):
    kind: Annotated[Kind, Meta(description="A `trait` would stay, as a skill.")]
    id: Annotated[str, Meta(description="For a recap, its session's.")]
    text: str
    settled: Annotated[bool, Meta(description="Canon, a core trait, or a reworded chapter.")]
    visible_to: Annotated[Audience | None, Meta(description="For a memory.")]
    mark: Annotated[Mark | None, Meta(description="How a memory stands now.")]


class ChangedMemory(Struct):
    id: str
    text: str
    before: Annotated[Mark | None, Meta(description="Null if it would come back.")]
    after: Mark
    settled: Annotated[bool, Meta(description="It would stop being a fact of canon.")]


class ChangedThread(Struct):
    id: str
    text: str
    before: ThreadState | None
    after: ThreadState | None


class TouchedCharacter(Struct):
    id: str
    name: str
    heard: Annotated[bool, Meta(description="They know the message.")]
    forgets: Annotated[list[str], Meta(description="Memories, even those that others would keep.")]


class Use(Struct):
    """A reply, and where its prompt had the thing."""

    id: str
    speaker_id: str
    at: datetime
    text: Annotated[str, Meta(description="How it begins.")]
    parts: list[Part]
    kind: Literal["message"] = "message"


class Risk(Struct):
    level: Level
    reasons: list[str]


class Impact(Struct):
    version: Annotated[int, Meta(description="The version of the log that this holds for.")]
    withdrawn: list[Withdrawn]
    changed: list[ChangedMemory]
    threads: list[ChangedThread]
    characters: list[TouchedCharacter]
    influenced: Annotated[list[Use], Meta(description="The newest 1,000, newest first.")]
    more_influenced: bool
    risk: Risk


@post("/impact", status_code=200)
async def review_impact(story: TheStory, data: JSONBody[PlannedChange]) -> Impact:
    """What would follow if a message were deleted or edited, or a memory forgotten or retconned.

    Writes nothing.
    """
    if set(given(data)) not in _CHANGES:
        raise Invalid(
            "invalid_change",
            "Give `message_id` (with `text` to edit), or `memory_id` (with `status` to retcon).",
        )
    if data.message_id is not None:
        return shown_as(Impact)(await impact.of_message(story, data.message_id, data.text))
    return shown_as(Impact)(await impact.of_memory(story, data.memory_id or "", data.status))


story_router = Router("/", tags=["Inspection"], route_handlers=[review_impact])
