from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from canonry_store.paging import Range

__all__ = ["Range", "Slice", "by_offset", "by_position", "of_list", "one_more"]

T = TypeVar("T")


@dataclass(frozen=True)
class Slice(Generic[T]):
    items: Sequence[T]
    next: int | None
    """The `after` that gives the next slice, if there is one."""


def one_more(asked: Range) -> Range:
    """Reading one row more than was asked for shows whether another slice follows."""
    return Range(limit=asked.limit + 1, after=asked.after, descending=asked.descending)


def by_position(rows: Sequence[T], asked: Range, position: Callable[[T], int]) -> Slice[T]:
    items = rows[: asked.limit]
    return Slice(items, position(items[-1]) if len(rows) > len(items) else None)


def by_offset(rows: Sequence[T], asked: Range) -> Slice[T]:
    """For rows with no position of their own, which were read from the offset `asked.after`."""
    return by_position(rows, asked, lambda _: (asked.after or 0) + asked.limit)


def of_list(everything: Sequence[T], asked: Range) -> Slice[T]:
    return by_offset(everything[asked.after or 0 :], asked)
