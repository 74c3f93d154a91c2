"""Pictures of messages, and generated portraits."""

from datetime import datetime
from typing import Annotated

from litestar import Response, Router, delete, get, post
from litestar.params import FromPath, JSONBody
from msgspec import Meta, Struct

from canonry_api.http.bodies import Body, shown_as
from canonry_api.http.callers import TheCaller, TheStory
from canonry_api.http.looking import TheLook
from canonry_api.http.pages import Page, ThePage, page_within
from canonry_api.routes import characters
from canonry_api.routes.actions import Action, show_action
from canonry_engine import actions
from canonry_engine.pictures import gallery, orders, portraits
from canonry_engine.pictures.painter import Painter

ONE = "/pictures/{picture_id:str}"
NEW_PORTRAIT = "/characters/{character_id:str}/new-portrait"
# Nothing is kept by a browser, which a child may use next, and which no erasure could reach.
IMAGE_HEADERS = {"Cache-Control": "no-store", "Cross-Origin-Resource-Policy": "same-origin"}


class PictureOrder(Body):
    prompt: Annotated[str, Meta(description="By default the one that is previewed.")] | None = None


class PictureFailure(Struct):
    code: str
    detail: str


class Picture(Struct):
    id: str
    message_id: str
    state: gallery.State
    at: datetime
    prompt: Annotated[str | None, Meta(description="Null in a character's viewpoint.")]
    model: str | None
    progress: Annotated[float | None, Meta(description="From 0 to 1, where the service tells it.")]
    failure: PictureFailure | None
    safe: Annotated[bool | None, Meta(description="Whether the service's safe mode was on.")]
    width: int | None
    height: int | None
    reference_ids: tuple[str, ...]


class PictureTerms(Struct):
    model: str
    price: Annotated[float | None, Meta(description="US dollars, as listed or entered.")]
    safe: bool
    checked: Annotated[bool, Meta(description="Whether a chat call rates the prompt first.")]
    steering: Annotated[str, Meta(description="What the rating adds to the prompt.")]
    prompt_chars: int


class PicturePreview(Struct):
    prompt: str
    terms: PictureTerms
    portraits: Annotated[list[str], Meta(description="The names of those whose portraits go too.")]
    reference_ids: tuple[str, ...]


class NewPortrait(Struct):
    id: str
    safe: bool
    cost: float | None


def _terms(painter: Painter) -> PictureTerms:
    route, checked = painter.route, painter.caps.enforced != "Unrated"
    return PictureTerms(
        route.model, route.price, painter.safe, checked, painter.steering, painter.prompt_chars
    )


@get("/picture-terms")
async def get_picture_terms(story: TheStory) -> PictureTerms:
    """How a picture of this story would be made, or why none can be."""
    return _terms(await orders.get_painter(story))


@get("/messages/{message_id:str}/picture-prompt")
async def preview_picture(story: TheStory, message_id: FromPath[str]) -> PicturePreview:
    """From the story as it stood at this message. Writes nothing, and calls no model."""
    found = await orders.preview(story, message_id)
    given = found.references
    return PicturePreview(found.prompt, _terms(found.painter), given.names, given.picture_ids)


@post("/messages/{message_id:str}/pictures")
async def order_picture(
    story: TheStory, message_id: FromPath[str], data: JSONBody[PictureOrder]
) -> Picture:
    """A worker makes it. Read it again until its `state` is `done` or `failed`."""
    picture_id = await orders.order(story, message_id, data.prompt)
    return shown_as(Picture)(await gallery.get_picture(story, picture_id))


@get("/pictures")
async def list_pictures(story: TheStory, page: ThePage, looking: TheLook) -> Page[Picture]:
    """Those of the timeline, in its order, and then those that are not made yet."""
    return page_within(await gallery.list_pictures(story, looking), page, shown_as(Picture))


@get(ONE)
async def get_picture(story: TheStory, picture_id: FromPath[str]) -> Picture:
    return shown_as(Picture)(await gallery.get_picture(story, picture_id))


@get(f"{ONE}/image", media_type="image/webp")
async def get_picture_image(
    story: TheStory, picture_id: FromPath[str], looking: TheLook
) -> Response[bytes]:
    return Response(await gallery.get_image(story, picture_id, looking), headers=IMAGE_HEADERS)


@post(f"{ONE}/retry", status_code=200)
async def retry_picture(
    story: TheStory, picture_id: FromPath[str], data: JSONBody[PictureOrder]
) -> Picture:
    """The only way in which a picture that failed is sent again. By default it keeps its prompt."""
    await orders.retry(story, picture_id, data.prompt)
    return shown_as(Picture)(await gallery.get_picture(story, picture_id))


@post(f"{ONE}/dismiss", status_code=204)
async def dismiss_picture(story: TheStory, picture_id: FromPath[str]) -> None:
    """Drop one that is waiting or has failed."""
    await orders.dismiss(story, picture_id)


@delete(ONE, status_code=200)
async def remove_picture(story: TheStory, picture_id: FromPath[str]) -> Action:
    """Undoing the action brings it back."""
    return show_action(await actions.get_action(story, await gallery.remove(story, picture_id)))


@get(f"{NEW_PORTRAIT}/prompt")
async def preview_portrait(caller: TheCaller, character_id: FromPath[str]) -> PicturePreview:
    painter, prompt = await portraits.preview(caller, character_id)
    return PicturePreview(prompt, _terms(painter), [], ())


@post(NEW_PORTRAIT)
async def generate_portrait(
    caller: TheCaller, character_id: FromPath[str], data: JSONBody[PictureOrder]
) -> NewPortrait:
    """It answers when the picture is made. Their portrait stays as it is until `accept`."""
    return shown_as(NewPortrait)(await portraits.generate(caller, character_id, data.prompt))


@get(NEW_PORTRAIT, media_type="image/webp")
async def get_new_portrait(caller: TheCaller, character_id: FromPath[str]) -> Response[bytes]:
    return Response((await portraits.get_draft(caller, character_id)).data, headers=IMAGE_HEADERS)


@post(f"{NEW_PORTRAIT}/accept", status_code=200)
async def accept_portrait(caller: TheCaller, character_id: FromPath[str]) -> characters.Character:
    return characters.show(await portraits.accept(caller, character_id))


router = Router(
    "/",
    tags=["Pictures"],
    route_handlers=[preview_portrait, generate_portrait, get_new_portrait, accept_portrait],
)
story_router = Router(
    "/",
    tags=["Pictures"],
    route_handlers=[
        get_picture_terms,
        preview_picture,
        order_picture,
        list_pictures,
        get_picture,
        get_picture_image,
        retry_picture,
        dismiss_picture,
        remove_picture,
    ],
)
