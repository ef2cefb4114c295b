"""A sense is what one article, by itself, says that a name means."""

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from ..base import Item
from ..names import spelling_of, with_final_i
from ..rarity import has_family_name
from .evidence import Evidence


class End(StrEnum):
    """The part that a sense plays in a bridge."""

    MERGED = "merged"
    """An editor merged its name into the bridge's."""
    TARGET = "target"
    """It has the name that others are merged into."""
    ALIAS = "alias"
    """It is one of two names that an article gives to one bearer."""
    INITIALS = "initials"
    """Its article defines the acronym, whose letters are the full name's initials."""
    DEFINITION = "definition"
    """The same, with other letters."""
    LINKED = "linked"
    """Its article made clear which item the name means."""
    UNDEFINED = "undefined"
    """Its article uses the acronym or name, and does not say what it means."""


class Sense(NamedTuple):
    """Articles that say the same of a name give it equal senses."""

    label: str
    key: str
    """The spelling key of the name, or of the base's name for the item."""
    block: str
    """Only senses of one block are compared."""
    kb_id: str = ""
    scope: str = ""
    """Keeps the sense from any with another scope: an article's own `Mr An`, an editor's split."""
    is_vietnamese: bool = False
    is_plain: bool = False
    """Whether it is a Vietnamese name in a text that has no diacritics."""
    is_unsure: bool = False
    """Whether the tagger was unsure of the label."""
    bridge: str = ""
    """What the senses at the ends of one bridge share."""
    bridge_end: str = ""
    evidence: Evidence = Evidence()

    @property
    def joined_by(self) -> str | None:
        """What joins it to other articles, unless grouping finds out more."""
        if self.bridge_end == End.MERGED or self.scope.startswith(("split", INTO)):
            return "correction"
        if self.kb_id:
            return "link"
        return None if self.label == "PER" and self.scope != PRESS else "name"


# A reporter is not the footballer of the same name.
PRESS = "press"
# Before an `identity_id`, the scope of the names that an editor merged into it.
INTO = "into|"


@lru_cache(maxsize=50_000)
def named_sense(label: str, name: str, *, scope: str = "") -> Sense:
    key, block, is_vietnamese = spelling_of(label, name)
    # A person who was tagged as a place or a firm must meet their other mentions.
    if label != "PER" and is_vietnamese and key.count(" ") < 4 and has_family_name(key):
        block = spelling_of("PER", key).block
    block = with_final_i(block).replace(" ", "").replace("y", "i").removesuffix("s")
    return Sense(label, key, f"{block}|{scope}", "", scope, is_vietnamese)


def item_sense(item: Item) -> Sense:
    """A person shares a block with the spellings that may turn out to be theirs."""
    if item.name and item.label == "PER":
        return named_sense(item.label, item.name)._replace(kb_id=item.kb_id)
    return Sense(item.label, "", item.kb_id, item.kb_id)


def may_lack_diacritics(sense: Sense) -> bool:
    return sense.is_vietnamese and sense.key.isascii() and " " in sense.key


def is_passing_name(sense: Sense) -> bool:
    """Whether it is somebody else in each article: a given name, or initials for anonymity."""
    words = sense.key.split()
    return sense.label == "PER" and sense.is_vietnamese and (len(words) < 2 or len(words[-1]) < 2)


def is_partial(sense: Sense) -> bool:
    """Whether another spelling of the name would be the better one to show."""
    words = sense.key.split() or [""]
    is_short = len(words) < (3 if sense.is_vietnamese else 2) or len(words[0]) < 2
    is_acronym = sense.bridge_end in (End.UNDEFINED, End.INITIALS, End.DEFINITION)
    return sense.is_plain or is_acronym or (sense.label == "PER" and is_short)
