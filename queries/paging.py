"""A part of a list, which always knows how long the whole is."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

Item = TypeVar("Item")

PAGE_SIZE = 15
_FURTHEST = 10**12


class Window(NamedTuple):
    limit: int
    offset: int = 0

    @classmethod
    def of_page(cls, page: int, size: int = PAGE_SIZE) -> "Window":
        return cls(size, (page - 1) * size)

    def as_sql(self) -> str:
        return f"LIMIT {self.limit:d} OFFSET {min(self.offset, _FURTHEST):d}"

    def of(self, whole: list[Item]) -> "Page[Item]":
        return Page(whole[self.offset : self.offset + self.limit], len(whole), self)


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    total: int
    window: Window

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    @property
    def has_more(self) -> bool:
        return self.window.offset + self.window.limit < self.total
