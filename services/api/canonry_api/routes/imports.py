"""Files from other apps."""

from typing import Annotated, Literal

from litestar import Router, post
from litestar.params import MultipartBody
from msgspec import Meta, Struct

from canonry_api.http.bodies import shown_as
from canonry_api.http.callers import TheCaller
from canonry_api.http.request import ApiRequest
from canonry_api.http.uploads import Upload
from canonry_engine.imports import files


class Imported(Struct):
    kind: Literal["character", "lorebook", "chat", "archive", "folder", "scenario", "scenario_type"]
    id: Annotated[
        str, Meta(description="For a chat or an archive, its new story's. A folder has none.")
    ]
    name: str
    warnings: list[str]


@post("/imports", opt={"upload": True})
async def import_file(
    request: ApiRequest, caller: TheCaller, data: MultipartBody[Upload]
) -> Imported:
    """A card, a lorebook, a chat, a scenario or its type, an archive or a zipped data folder."""
    file = data.within_limit(request)
    return shown_as(Imported)(await files.import_file(caller, file, data.file.filename))


router = Router("/", tags=["Imports"], route_handlers=[import_file])
