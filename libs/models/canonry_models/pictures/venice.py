"""Venice's own image API. It lists a price for each model, and tells none with a picture."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct, json

from canonry_models.pictures.calls import (
    Answer,
    Call,
    Dialect,
    PictureModel,
    PictureRequest,
    Service,
)

# What its filter catches still comes with status 200, blurred or blacked out.
FILTER_HEADERS = ("x-venice-is-blurred", "x-venice-is-content-violation")


class _Price(Struct):
    usd: Annotated[float, Meta(ge=0)] | None = None


class _Pricing(Struct):
    generation: _Price | None = None


class _Constraints(Struct, rename="camel"):
    prompt_character_limit: Annotated[float, Meta(ge=0, le=2**30)] = 0


class _Spec(Struct):
    pricing: _Pricing | None = None
    constraints: _Constraints | None = None


class _Model(Struct):
    id: str
    model_spec: _Spec


class _Models(Struct):
    data: list[_Model]


class _Answer(Struct):
    images: list[bytes]


def _models(body: bytes) -> list[PictureModel]:
    return [_model(each.id, each.model_spec) for each in json.decode(body, type=_Models).data]


def _model(id_: str, spec: _Spec) -> PictureModel:
    price = spec.pricing.generation if spec.pricing else None
    chars = int(spec.constraints.prompt_character_limit) if spec.constraints else 0
    return PictureModel(id_, price=price.usd if price else None, prompt_chars=chars or None)


def _call(_: Service, request: PictureRequest) -> Call:
    """With no size, since some models take pixels and others a ratio."""
    fields = {"model": request.model, "prompt": request.prompt, "safe_mode": request.safe}
    return Call("/image/generate", fields | {"format": "webp", "hide_watermark": True})


def _answer(body: bytes, headers: Mapping[str, str]) -> Answer:
    return Answer(
        picture=next(iter(json.decode(body, type=_Answer).images), None),
        filtered=any(headers.get(name) == "true" for name in FILTER_HEADERS),
    )


VENICE = Dialect(
    usual_address="https://api.venice.ai/api/v1",
    models_path="/models?type=image",
    read_models=_models,
    call=_call,
    read_answer=_answer,
    safe_mode="always",
)
