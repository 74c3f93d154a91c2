"""What the dialects share in listing a server's models."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import Any, Protocol, TypeVar

import msgspec

from canonry_domain.context.chat import Prices
from canonry_models.calls import ModelInfo
from canonry_models.failures import ModelFailure

T = TypeVar("T")

DETAIL_SECONDS = 5
SIZE = re.compile(r"(\d{1,6}(?:\.\d+)?)([MBT])")
BILLIONS = {"M": 0.001, "B": 1, "T": 1000}


class Fetch(Protocol):
    """Gets the JSON at an address, or posts `body` there."""

    async def __call__(self, url: str, body: dict[str, Any] | None = None) -> Any: ...


async def every_page(
    page: Callable[[str | None], Awaitable[tuple[list[ModelInfo], str | None]]],
) -> list[ModelInfo]:
    """`page` takes a cursor, and gives the models there and the next cursor."""
    models: list[ModelInfo] = []
    cursor: str | None = None
    seen: set[str | None] = set()
    while cursor not in seen:  # A proxy that drops the query would give the first page for ever.
        seen.add(cursor)
        more, cursor = await page(cursor)
        models += more
    return models


async def detail(asked: Awaitable[Any], shape: type[T]) -> T | None:
    """An answer that a list can do without, since a proxy may pass on only the usual paths."""
    try:
        return msgspec.convert(await asyncio.wait_for(asked, DETAIL_SECONDS), shape)
    except (ModelFailure, ValueError, TimeoutError):
        return None


def billions(size: str | None) -> float | None:
    """Of a size such as "8.0B" or "134.52M"."""
    found = SIZE.fullmatch(size or "")
    return round(float(found[1]) * BILLIONS[found[2]], 3) if found else None


def prices(*told: Any, times: int = 1) -> Prices | None:
    """In the order of the fields of Prices. None unless all are prices: a router's are -1."""
    try:
        scaled = [None if each is None else round(float(each) * times, 6) for each in told]
        return msgspec.convert(dict(zip(Prices.__struct_fields__, scaled, strict=False)), Prices)
    except (TypeError, ValueError, OverflowError):
        return None
