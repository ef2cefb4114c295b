"""Guards against namesakes: the best-known bearer of a name is seldom the only one."""

from collections.abc import Iterator, Sequence

from ...text.language import is_vietnamese_syllable
from ..base import Item
from ..base.item import TRUSTED
from ..descriptions import Description, describe
from ..languages import words
from ..rarity import COMMON_SURNAMES, rarity
from ..tagged import TaggedDocument, words_around
from ..topics import occupations_in
from .context import Context
from .features import Feature

_REACH = 70
_MOST_MENTIONS = 5
_HOUSEHOLD_NAME = 7.5
_RARE_NAME = 7.0
_KNOWN_OFFICIAL = 5.0
_YOUNGEST_POLITICIAN = 30
_OCCUPATIONS = {
    "politician": "government",
    "executive": "business",
    "artist": "arts",
    "athlete": "sport",
    "footballer": "sport",
}
# Those who are known for something else seldom have these.
_HUMBLE = frozenset({"trade", "farming", "student"})
_OFFICES = tuple(f" {each} " for each in words("phrases", "kinds", "office"))


def namesake_features(
    item: Item, key: str, indexes: Sequence[int], tagged: TaggedDocument, context: Context
) -> Iterator[Feature]:
    """`indexes` are those of the mentions of the name."""
    if item.fame >= TRUSTED:
        return
    described = describe(tagged, indexes)
    if _is_somebody_else(item, described):
        yield Feature.DESCRIBED_OTHERWISE
        return
    is_vietnamese = all(map(is_vietnamese_syllable, key.split()))
    if not (is_vietnamese or described.is_accused):
        return
    mentions = (tagged.mentions[index] for index in indexes[:_MOST_MENTIONS])
    near = " ".join(" ".join(words_around(tagged, mention, _REACH)) for mention in mentions)
    # Many officials, and many players, share a name, so their occupation proves little.
    is_shared = is_vietnamese and rarity(key, is_vietnamese=True) < _RARE_NAME
    if is_shared and described.is_accused:
        yield Feature.ACCUSED_BY_NAME_ALONE
    elif is_shared and item.kind == "politician" and item.fame < _KNOWN_OFFICIAL:
        yield Feature.COMMON_NAME
    elif _fits(item, near, context, is_vietnamese=is_vietnamese):
        if is_vietnamese:
            yield Feature.OCCUPATION_FITS
    elif described.is_accused:
        if is_vietnamese or described.occupations or not _is_leader_at_home(item, key, context):
            yield Feature.ACCUSED_BY_NAME_ALONE
    elif item.fame < _HOUSEHOLD_NAME:
        yield Feature.COMMON_NAME


def _is_somebody_else(item: Item, described: Description) -> bool:
    """The news gives the age and home, or the trade, of people whom its readers do not know."""
    own = _OCCUPATIONS.get(item.kind or "")
    if own in described.occupations:
        return False
    is_introduced = bool(described.has_home and (described.age or described.born))
    # Reports of sport give a player's age and home town too.
    is_introduced &= own != "sport" or described.is_accused
    is_too_young = own == "government" and (described.age or 100) < _YOUNGEST_POLITICIAN
    is_informal = own == "government" and described.is_informal
    is_humble = not _HUMBLE.isdisjoint(described.occupations)
    return described.is_private or is_introduced or is_too_young or is_informal or is_humble


def _is_leader_at_home(item: Item, key: str, context: Context) -> bool:
    """A leader's rare name, in news of their own country, is more than the name alone."""
    is_leader = item.kind == "politician" and item.fame >= _HOUSEHOLD_NAME
    is_rare = key.rpartition(" ")[2] not in COMMON_SURNAMES
    return is_leader and is_rare and bool(context.is_set_in(item.country or "", besides=key))


def _fits(item: Item, near: str, context: Context, *, is_vietnamese: bool) -> bool:
    """Whether the article shows what the item's bearer is known for."""
    if item.kind == "footballer":
        return context.sport == "football"
    if item.kind == "athlete":
        return context.sport is not None
    own = _OCCUPATIONS.get(item.kind or "")
    if own in occupations_in(near) or (own in ("arts", "business") and context.topic == own):
        return True
    # Few foreigners with an office share a name, and every province has many officials.
    has_office = any(each in f" {near} " for each in _OFFICES)
    return has_office and (own == "business" or not is_vietnamese)
