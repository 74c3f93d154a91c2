"""Messages, and the tree that they form."""

from datetime import datetime
from typing import Annotated

from litestar import Router, delete, get, patch, post
from litestar.params import FromPath, JSONBody, QueryParameter
from msgspec import Meta, Struct
from msgspec.structs import replace

from canonry_api.http.bodies import Body, shown_as
from canonry_api.http.callers import TheStory
from canonry_api.http.looking import TheLook, as_id
from canonry_api.http.pages import Page, ThePage, page_of
from canonry_domain.review.events import ReplyFinding
from canonry_domain.timeline import message as domain
from canonry_domain.timeline.decide import Line
from canonry_domain.timeline.dice import Roll
from canonry_domain.timeline.message import Finish
from canonry_engine.timeline import branches, messages

Audience = Annotated[list[str], Meta(description="Makes it a whisper that only these ids hear.")]
Aside = Annotated[
    bool, Meta(description="Out of character: it is stored as `(OOC: …)`, and never remembered.")
]

EXCERPT_CHARS = 240

Via = Annotated[str | None, Meta(description="The plugin or tool server that wrote it.")]


class NewMessage(Body):
    text: str
    speaker_id: Annotated[str, Meta(description="The player, if left out.")] | None = None
    audience: Audience | None = None
    aside: Aside = False
    at: Annotated[datetime, Meta(tz=True)] | None = None


class NewAlternative(Body):
    text: str


class NewRoll(Body):
    dice: Annotated[str, Meta(max_length=200, description="Such as `d20`, `2d6+3` or `4d6kh3`.")]
    purpose: Annotated[str, Meta(max_length=300, description="Such as `to climb the wall`.")] = ""
    audience: Audience | None = None


class Edit(Body):
    text: str
    revision: Annotated[int, Meta(description="Refuse the edit if this is not current.")] | None = (
        None
    )


class Message(Struct, kw_only=True):
    id: str
    speaker_id: str
    text: str
    at: datetime
    witnesses: tuple[str, ...]
    whisper: bool
    hidden: Annotated[bool, Meta(description="Left out of the transcript, and still recalled.")]
    alternatives: list[str]
    parent_id: str | None
    revision: int
    deleted: bool
    erased: Annotated[bool, Meta(description="Deleted for good, with no text.")]
    session: int
    finish: Finish | None
    aside: Annotated[bool, Meta(description="Out of character or a roll, and never remembered.")]
    via: Via
    roll: Roll | None
    has_reasoning: Annotated[bool, Meta(description="Its `/reasoning` can be read.")]
    findings: Annotated[list[ReplyFinding], Meta(description="What the verifier found in it.")]


class Excerpt(Struct):
    id: str
    speaker_id: str
    text: Annotated[str, Meta(description=f"Its first {EXCERPT_CHARS} characters.")]
    at: datetime
    session: int
    via: Via


class Branch(Struct, kw_only=True):
    """Messages off the timeline. Selecting `first` puts them on it."""

    first: Excerpt
    last: Excerpt
    length: int
    position: Annotated[int, Meta(description="Of `first`, counting the story's first as 1.")]
    leaves: Annotated[
        str | None, Meta(description="The `first` of the branch that it parts from, if any.")
    ]
    instead: Annotated[
        Excerpt | None, Meta(description="What the timeline has where they part from it.")
    ]


def show(shown: messages.Shown) -> Message:
    added = "alternatives", "has_reasoning", "findings"
    fields = Message.__struct_fields__
    return Message(
        **{name: getattr(shown if name in added else shown.message, name) for name in fields}
    )


def show_branch(shown: branches.Shown) -> Branch:
    def excerpt(message: domain.Message) -> Excerpt:
        return replace(shown_as(Excerpt)(message), text=message.text[:EXCERPT_CHARS])

    return Branch(
        first=excerpt(shown.first),
        last=excerpt(shown.last),
        length=shown.branch.length,
        position=shown.first.depth,
        leaves=shown.branch.leaves,
        instead=excerpt(shown.instead) if shown.instead else None,
    )


@post("/messages")
async def add_message(story: TheStory, data: JSONBody[NewMessage]) -> Message:
    """Add a line to the timeline. No reply is generated."""
    line = Line(
        text=data.text, speaker_id=data.speaker_id, audience=data.audience, aside=data.aside
    )
    return show(await messages.add_message(story, line, data.at))


@get("/messages")
async def list_messages(
    story: TheStory,
    ordered_page: ThePage,
    looking: TheLook,
    deleted: Annotated[bool, QueryParameter(description="List deleted ones too.")] = False,
    after: Annotated[str | None, QueryParameter(description="Only those after this id.")] = None,
) -> Page[Message]:
    after_id = as_id(after)
    found = messages.list_messages(story, ordered_page, looking, deleted=deleted, after_id=after_id)
    return page_of(await found, show)


@get("/messages/{message_id:str}")
async def get_message(story: TheStory, message_id: FromPath[str]) -> Message:
    """Whether or not it is on the timeline."""
    return show(await messages.get_message(story, message_id))


@patch("/messages/{message_id:str}")
async def edit_message(story: TheStory, message_id: FromPath[str], data: JSONBody[Edit]) -> Message:
    """A new revision under the same id. Later messages stay."""
    return show(await messages.edit_message(story, message_id, data.text, data.revision))


@delete("/messages/{message_id:str}")
async def delete_message(story: TheStory, message_id: FromPath[str]) -> None:
    """Later messages stay, and `restore` brings it back."""
    await messages.set_deleted(story, message_id, deleted=True)


@post("/messages/{message_id:str}/restore", status_code=200)
async def restore_message(story: TheStory, message_id: FromPath[str]) -> Message:
    return show(await messages.set_deleted(story, message_id, deleted=False))


@post("/messages/{message_id:str}/select", status_code=200)
async def select_message(story: TheStory, message_id: FromPath[str]) -> Message:
    """Choose this alternative, and the path last played from it."""
    return show(await messages.select_message(story, message_id))


@post("/messages/{message_id:str}/alternatives")
async def add_alternative(
    story: TheStory, message_id: FromPath[str], data: JSONBody[NewAlternative]
) -> Message:
    """Write an alternative by hand, and choose it. What followed the other stays with that."""
    return show(await messages.add_alternative(story, message_id, data.text))


@post("/rolls")
async def roll_dice(story: TheStory, data: JSONBody[NewRoll]) -> Message:
    """Roll for the player. The result is a message that cannot be edited, and gets no reply."""
    return show(await messages.roll(story, data.dice, data.purpose, data.audience))


@get("/branches")
async def list_branches(
    story: TheStory, page: ThePage, min_length: Annotated[int, QueryParameter(ge=0)] = 0
) -> Page[Branch]:
    """Latest in the story first, each followed by those that part from it."""
    return page_of(await branches.list_branches(story, page, min_length), show_branch)


story_router = Router(
    "/",
    tags=["Timeline"],
    route_handlers=[
        add_message,
        list_messages,
        get_message,
        edit_message,
        delete_message,
        restore_message,
        select_message,
        add_alternative,
        roll_dice,
        list_branches,
    ],
)
