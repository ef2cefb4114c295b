"""A sense is what one article, by itself, says that a name means."""

from functools import lru_cache
from typing import NamedTuple

from ..base import Item
from ..names import spelling_of
from .evidence import Evidence

# The ends of a bridge. An editor's merge leads to the mentions of its target. An acronym leads to
# the articles that define it, with or without the name's own initials.
MERGED, TARGET = "merged", "target"
ACRONYM, INITIALS, DEFINITION = "acronym", "initials", "definition"


class Sense(NamedTuple):
    """Articles that say the same of a name give it equal senses."""

    label: str
    key: str
    """The spelling key of the name, or of the base's name for the item."""
    block: str
    """Senses of different blocks are one identity only by a bridge."""
    kb_id: str = ""
    scope: str = ""
    """Keeps the sense from any with another scope: an article's own `Mr An`, an editor's split."""
    is_vietnamese: bool = False
    is_plain: bool = False
    """Whether it is a Vietnamese name in a text that has no diacritics."""
    bridge: str = ""
    """A label and a spelling key, which the senses at both ends of a bridge share."""
    bridge_end: str = ""
    evidence: Evidence = Evidence()


@lru_cache(maxsize=50_000)
def named_sense(label: str, name: str, *, scope: str = "") -> Sense:
    key, block, is_vietnamese = spelling_of(label, name)
    return Sense(label, key, f"{label}|{block}|{scope}", "", scope, is_vietnamese)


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
    words = sense.key.split()
    is_short = len(words) < (3 if sense.is_vietnamese else 2) or len(words[0]) < 2
    is_acronym = sense.bridge_end in (ACRONYM, INITIALS, DEFINITION)
    return sense.is_plain or is_acronym or (sense.label == "PER" and is_short)
