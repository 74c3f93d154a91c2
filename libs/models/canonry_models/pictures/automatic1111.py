"""The API of Stable Diffusion web UI, started with `--api`, and of its forks."""

from collections.abc import Mapping

from msgspec import Struct, json

from canonry_models.pictures.calls import (
    Answer,
    Call,
    Dialect,
    PictureModel,
    PictureRequest,
    Service,
    base64_of,
)

SIZES = {"wide": (960, 640), "tall": (640, 960)}
STEPS = 25


class _Model(Struct):
    title: str


class _Answer(Struct):
    images: list[bytes]


def _models(body: bytes) -> list[PictureModel]:
    return [PictureModel(each.title) for each in json.decode(body, type=list[_Model])]


def _call(_: Service, request: PictureRequest) -> Call:
    """With no references: img2img would repaint one, where a likeness is wanted."""
    width, height = SIZES[request.shape]
    fields = {
        "prompt": request.prompt,
        "width": width,
        "height": height,
        "steps": STEPS,
        "override_settings": {"sd_model_checkpoint": request.model},
        # Or each picture would wait for two checkpoints to load.
        "override_settings_restore_afterwards": False,
    }
    return Call("/sdapi/v1/txt2img", fields)


def _answer(body: bytes, _: Mapping[str, str]) -> Answer:
    return Answer(picture=next(iter(json.decode(body, type=_Answer).images), None))


AUTOMATIC1111 = Dialect(
    usual_address="http://localhost:7860",
    models_path="/sdapi/v1/sd-models",
    read_models=_models,
    call=_call,
    read_answer=_answer,
    # The key is the `user:password` of `--api-auth`.
    authorization=lambda key: f"Basic {base64_of(key.encode())}",
    progress_path="/sdapi/v1/progress?skip_current_image=true",
)
