"""OpenAI's image endpoints, and servers that copy them."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct, json

from canonry_domain.context.chat import Usage
from canonry_models.pictures.calls import (
    Answer,
    Call,
    Dialect,
    PictureModel,
    PictureRequest,
    Service,
)

MOST_REFERENCES = 16
SIZES = {"wide": "1536x1024", "tall": "1024x1536"}

Tokens = Annotated[int, Meta(ge=0, le=2**31)]


class Image(Struct):
    b64_json: bytes | None = None
    url: str | None = None


class _Model(Struct):
    id: str


class _Models(Struct):
    data: list[_Model]


class _Usage(Struct):
    input_tokens: Tokens = 0
    output_tokens: Tokens = 0


class _Answer(Struct):
    data: list[Image]
    usage: _Usage | None = None


def _models(body: bytes) -> list[PictureModel]:
    """The list does not say which models draw. OpenAI's own say so in their names."""
    ids = [each.id for each in json.decode(body, type=_Models).data]
    own = [PictureModel(id_, MOST_REFERENCES) for id_ in ids if "gpt-image" in id_]
    return own or [PictureModel(id_) for id_ in ids]


def _call(service: Service, request: PictureRequest) -> Call:
    fields = {"model": request.model, "prompt": request.prompt, "size": SIZES[request.shape]}
    if service.has_safe_mode:
        fields["moderation"] = "auto" if request.safe else "low"
    files = tuple(("image[]", each) for each in request.references)
    return Call("/images/edits" if files else "/images/generations", fields, files)


def _answer(body: bytes, _: Mapping[str, str]) -> Answer:
    answer = json.decode(body, type=_Answer)
    image, used = next(iter(answer.data), Image()), answer.usage
    usage = Usage(used.input_tokens, used.output_tokens) if used else None
    return Answer(picture=image.b64_json, link=image.url, usage=usage)


OPENAI = Dialect(
    usual_address="https://api.openai.com/v1",
    models_path="/models",
    read_models=_models,
    call=_call,
    read_answer=_answer,
    most_references=MOST_REFERENCES,
    # A server that only copies the endpoints accepts `moderation` and does nothing about it.
    safe_mode="some_servers",
)
