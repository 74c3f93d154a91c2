"""Every read of a story can be through a character's eyes, and as of any message."""

from typing import Annotated

from litestar.di import NamedDependency
from litestar.params import QueryParameter, SkipValidation
from msgspec import Meta

from canonry_engine.scope import Looking

_AS_OF = "A message id: only what is sourced or anchored on the path to it counts."

AsOf = Annotated[str, Meta(description=_AS_OF)]
Spoilers = Annotated[bool, QueryParameter(description="Show secrets that are not yet revealed.")]
TheLook = NamedDependency[SkipValidation[Looking]]


async def provide_looking(
    viewpoint: Annotated[str | None, QueryParameter(description="A character's id.")] = None,
    as_of: Annotated[str | None, QueryParameter(description=_AS_OF)] = None,
) -> Looking:
    return Looking(viewpoint, as_id(as_of))


def as_id(given: str | None) -> str | None:
    """No id has a NUL in it, and Postgres could not even be asked about one."""
    return given and given.replace("\x00", "\ufffd")
