"""Lists, a page at a time."""

import re
from collections.abc import Callable, Sequence
from typing import Annotated, Generic, Literal, TypeVar

from litestar.di import NamedDependency
from litestar.params import FromQuery, QueryParameter, SkipValidation
from msgspec import Struct
from msgspec.structs import replace

from canonry_domain.problems import Invalid
from canonry_engine.paging import Range, Slice, of_list

T = TypeVar("T")
Shown = TypeVar("Shown")

MAX_LIMIT = 1_000

ThePage = NamedDependency[SkipValidation[Range]]


class Page(Struct, Generic[T]):
    items: list[T]
    next: str | None


async def provide_page(
    limit: Annotated[int, QueryParameter(ge=1, le=MAX_LIMIT)] = 100,
    cursor: Annotated[str | None, QueryParameter(description="The last page's `next`.")] = None,
) -> Range:
    if cursor and not re.fullmatch("[0-9]{1,9}", cursor):
        raise Invalid("invalid_cursor", "`cursor` must be the `next` of an earlier page.")
    return Range(limit=limit, after=int(cursor) if cursor else None)


async def provide_ordered_page(
    page: ThePage, order: FromQuery[Literal["asc", "desc"]] = "asc"
) -> Range:
    return replace(page, descending=order == "desc")


def page_of(found: Slice[T], show: Callable[[T], Shown]) -> Page[Shown]:
    cursor = None if found.next is None else str(found.next)
    return Page([show(item) for item in found.items], cursor)


def page_within(everything: Sequence[T], page: Range, show: Callable[[T], Shown]) -> Page[Shown]:
    return page_of(of_list(everything, page), show)
