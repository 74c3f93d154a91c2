"""OpenRouter's image API. It tells the cost of each call."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct, json

from canonry_domain.context.chat import Usage
from canonry_models.pictures.calls import (
    Answer,
    Call,
    Dialect,
    PictureModel,
    PictureRequest,
    Service,
    base64_of,
)
from canonry_models.pictures.openai import Image, Tokens

MOST_REFERENCES = 16
RATIOS = {"wide": "3:2", "tall": "2:3"}


class _Range(Struct):
    max: Annotated[float, Meta(ge=0)] = 0


class _Parameters(Struct):
    input_references: _Range | None = None


class _Model(Struct):
    id: str
    supported_parameters: _Parameters


class _Models(Struct):
    data: list[_Model]


class _Usage(Struct):
    prompt_tokens: Tokens = 0
    completion_tokens: Tokens = 0
    cost: Annotated[float, Meta(ge=0)] | None = None


class _Answer(Struct):
    data: list[Image]
    usage: _Usage | None = None


def _models(body: bytes) -> list[PictureModel]:
    listed = json.decode(body, type=_Models).data
    ranges = {each.id: each.supported_parameters.input_references or _Range() for each in listed}
    return [PictureModel(id_, int(min(each.max, MOST_REFERENCES))) for id_, each in ranges.items()]


def _call(_: Service, request: PictureRequest) -> Call:
    fields: dict[str, Any] = {
        "model": request.model,
        "prompt": request.prompt,
        "aspect_ratio": RATIOS[request.shape],
    }
    if request.references:
        fields["input_references"] = [
            {"type": "image_url", "image_url": {"url": f"data:image/webp;base64,{base64_of(each)}"}}
            for each in request.references
        ]
    return Call("/images", fields)


def _answer(body: bytes, _: Mapping[str, str]) -> Answer:
    answer = json.decode(body, type=_Answer)
    image, used = next(iter(answer.data), Image()), answer.usage
    return Answer(
        picture=image.b64_json,
        link=image.url,
        usage=Usage(used.prompt_tokens, used.completion_tokens) if used else None,
        cost=used.cost if used else None,
    )


OPENROUTER = Dialect(
    usual_address="https://openrouter.ai/api/v1",
    models_path="/images/models",
    read_models=_models,
    call=_call,
    read_answer=_answer,
    most_references=MOST_REFERENCES,
)
