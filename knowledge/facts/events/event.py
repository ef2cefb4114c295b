"""The record of an event."""

from dataclasses import dataclass
from datetime import date
from typing import Generic

from ..fact import Fact, Name

ADVERSE_TYPES = ("arrested", "charged", "sentenced", "fined")
EVENT_TYPES = (
    *("appointed", "left", *ADVERSE_TYPES, "acquitted"),
    *("died", "met", "signed", "acquired"),
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Event(Fact, Generic[Name]):
    """A statement that something has happened to a named subject."""

    ROLES = ("subject", "object")
    NEEDS = ("subject",)

    sentence_index: int
    type: str
    start_char: int
    """With `end_char`, the words that say so."""
    end_char: int
    subject: Name
    object: Name | None = None
    """The other party, the authority, or the organisation that was joined or left."""
    happened: date | None = None
    """The day, if the sentence gives it."""
    is_news: bool = False
    """Whether the article reports it as new, and not as background."""
