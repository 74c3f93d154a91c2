"""The library."""

from typing import Literal

from litestar import Response, Router, get, post
from litestar.datastructures import UploadFile
from litestar.params import FromPath, JSONBody, MultipartBody
from msgspec import Struct

from canonry_api.http.bodies import Body, Name, as_name
from canonry_api.http.callers import TheCaller
from canonry_api.http.pages import Page, ThePage, page_of
from canonry_api.http.request import ApiRequest
from canonry_domain.characters.card import Card
from canonry_engine import characters


class NewCharacter(Body):
    name: Name
    description: str | None = None
    first_message: str | None = None


class Character(Struct, kw_only=True):
    id: str
    name: str
    description: str
    first_message: str
    alternate_greetings: tuple[str, ...]
    creator: str
    creator_notes: str
    tags: tuple[str, ...]
    has_portrait: bool
    lorebook_id: str | None


class Upload(Struct):
    file: UploadFile


class Imported(Struct):
    kind: Literal["character"]
    id: str
    name: str
    warnings: list[str]


def show(character: characters.Character) -> Character:
    card = character.card
    return Character(
        id=character.id,
        name=card.name,
        description=card.description,
        first_message=card.first_message,
        alternate_greetings=card.alternate_greetings,
        creator=card.creator,
        creator_notes=card.creator_notes,
        tags=card.tags,
        has_portrait=character.has_portrait,
        lorebook_id=None,
    )


@post("/imports", opt={"upload": True})
async def import_file(
    request: ApiRequest, caller: TheCaller, data: MultipartBody[Upload]
) -> Imported:
    """A V1, V2 or V3 character card, as PNG or JSON. The kind is found from the bytes."""
    content = await data.file.read()
    if len(content) > caller.engine.settings.limits.upload_bytes:
        raise request.too_large()
    character, warnings = await characters.import_card(caller, content, data.file.filename)
    return Imported("character", character.id, character.card.name, warnings)


@post("/characters")
async def create_character(caller: TheCaller, data: JSONBody[NewCharacter]) -> Character:
    card = Card(
        name=as_name(data.name, "name"),
        description=data.description or "",
        first_message=data.first_message or "",
    )
    return show(await characters.create_character(caller, card))


@get("/characters")
async def list_characters(caller: TheCaller, page: ThePage) -> Page[Character]:
    """Newest first."""
    return page_of(await characters.list_characters(caller, page), show)


@get("/characters/{character_id:str}")
async def get_character(caller: TheCaller, character_id: FromPath[str]) -> Character:
    return show(await characters.get_character(caller, character_id))


@get("/characters/{character_id:str}/portrait", media_type="image/webp")
async def get_portrait(caller: TheCaller, character_id: FromPath[str]) -> Response[bytes]:
    picture = await characters.get_portrait(caller, character_id)
    return Response(picture, headers={"Cache-Control": "private, max-age=3600"})


router = Router(
    "/",
    tags=["Characters"],
    route_handlers=[import_file, create_character, list_characters, get_character, get_portrait],
)
