"""What is asked of a picture service, and what it answers, whichever kind it is."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct

from canonry_domain.context.chat import Usage

ServiceKind = Literal["openrouter", "venice", "openai", "automatic1111"]
Shape = Literal["wide", "tall"]


@dataclass(frozen=True)
class Service:
    kind: ServiceKind
    base_url: str
    api_key: str | None = field(default=None, repr=False)
    has_safe_mode: bool = False


class PictureRequest(Struct, frozen=True, kw_only=True):
    model: str
    prompt: str
    shape: Shape
    references: tuple[bytes, ...] = ()
    """WebP files."""
    safe: bool = False


class PictureModel(Struct, frozen=True):
    id: str
    references: int = 0
    """How many pictures it takes beside the prompt."""
    price: float | None = None
    """Of one picture, in US dollars."""
    prompt_chars: int | None = None


class Call(Struct, frozen=True):
    """A POST. With `files`, its fields go as a form, and otherwise as JSON."""

    path: str
    fields: dict[str, Any]
    files: tuple[tuple[str, bytes], ...] = ()


class Answer(Struct, frozen=True, kw_only=True):
    """With neither a picture nor a link, the service made none."""

    picture: bytes | None = None
    link: str | None = None
    filtered: bool = False
    usage: Usage | None = None
    cost: float | None = None


def _bearer(key: str) -> str:
    return f"Bearer {key}"


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """Its readers raise msgspec's errors for a body of another shape."""

    usual_address: str
    models_path: str
    read_models: Callable[[bytes], list[PictureModel]]
    call: Callable[[Service, PictureRequest], Call]
    read_answer: Callable[[bytes, Mapping[str, str]], Answer]
    most_references: int = 0
    safe_mode: Literal["always", "some_servers", "never"] = "never"
    authorization: Callable[[str], str] = _bearer
    progress_path: str | None = None


def base64_of(data: bytes) -> str:
    return b64encode(data).decode()
