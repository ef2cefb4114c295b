"""The record of a post."""

from dataclasses import dataclass
from typing import Generic, Literal

from ..fact import Fact, Name

Status = Literal["current", "former"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Post(Fact, Generic[Name]):
    """A statement that a person holds a post, or held it."""

    ROLES = ("person", "organisation")
    NEEDS = ("person",)

    sentence_index: int
    person: Name
    organisation: Name | None
    """The organisation or place that the post belongs to, if one is named."""
    title: str
    """As written, without `former` and the organisation. Empty for `Orla Venn of Harbourline`."""
    status: Status = "current"
    start_char: int | None = None
    """With `end_char`, where the title stands."""
    end_char: int | None = None
    change: Literal["appointed", "left"] | None = None
    """What the sentence reports of it, if anything."""
