"""What the stories of one day say of one person and one office."""

from datetime import date
from typing import NamedTuple

from ..facts.claims import Says


class OfficeKey(NamedTuple):
    role: str
    owner: str
    """The `identity_id` of its country, place or organisation; empty for an unknown country."""
    is_single: bool


class Report(NamedTuple):
    number: int
    person: str
    says: Says
    day: date
    """`date.min` if the articles have none."""
    stories: int
    role: str | None
    owner: str | None
    """As the posts state it."""
    home: str | None
    is_national: bool
    is_single: bool
