"""Whether two records are versions of one article. In doubt they are not, and both stay."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

import regex

from ..text.normalize import compose
from ..text.records import FIELDS, Document

_TRACKING = re.compile(
    r"utm_.*|at_(?:medium|campaign|custom\d|link\w*|format|ptr_name|bbc_team)|ns_\w+|mc_[ce]id|_ga"
    r"|[a-z]*clid|[gw]braid|igshid|gidzl|zarsrc|ocid|cmpid|cmp|smid|smtyp|ito|xtor|maca|amp"
    r"|ref|ref_src|referrer|vn_(?:source|medium|campaign|term|content)|traffic_source|from_rss",
    re.IGNORECASE,
)
# An article's own address has a number or a slug. That of a home page or section has neither.
_OWN_ADDRESS = re.compile(r"\d{4}|(?:\w+[-_]){2}\w|\?.*=|/\w*\d\w*(?:\.\w+)?$|(?:/[^/]+){3}")
_SITE_PREFIX = re.compile(r"^(?:www|m|amp)\.")
_SITE = re.compile(r"^[^/?]*")
_COUNTER = re.compile(r"\D{0,8}\d{1,5}(?:\.0)?")
_WORD = re.compile(r"\w+")
_FULL_NAME = regex.compile(r"(?=\b(\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+)\b)")
# As shares of the shorter text's word pairs.
_ALIKE, _SOMEWHAT_ALIKE, _NEARLY_SAME = 0.45, 0.15, 0.8
_LEAD_OVER_NEXT = 0.1
# In a gap that holds this many records, a word pair in more of them is a template's.
_MOST_HOLDERS = 50


def canonical_url(url: str | None) -> str | None:
    """Without the scheme, `www.`, the fragment and tracking parameters."""
    try:
        parts = urlsplit((url or "").strip())
        site = _SITE_PREFIX.sub("", parts.hostname or "")
    except ValueError:
        return url
    query = sorted(pair for pair in parse_qsl(parts.query) if not _TRACKING.fullmatch(pair[0]))
    path = unquote(parts.path if site else _SITE_PREFIX.sub("", parts.path)).rstrip("/")
    # A live page's entries differ only in their fragments.
    entry = f"#{parts.fragment}" if re.search(r"\d{4}", parts.fragment) else ""
    return f"{site}{path}{'?' * bool(query)}{urlencode(query)}{entry}" or None


def is_own_address(url: str | None) -> bool:
    """For a canonical URL."""
    return bool(_OWN_ADDRESS.search(_SITE.sub("", url or "")))


def is_counter(own_id: str) -> bool:
    """Whether other feeds may well have this id too."""
    return bool(_COUNTER.fullmatch(own_id))


def word_pairs(text: str) -> set[tuple[str, str]]:
    words = _WORD.findall(compose(text).casefold())
    return set(pairwise(words)) or {(word, "") for word in words}


@dataclass(frozen=True, eq=False)
class Version:
    document: Document
    own_id: str | None
    """None if the record gave none."""

    @cached_property
    def url(self) -> str | None:
        return canonical_url(self.document.url)

    @cached_property
    def site(self) -> str | None:
        return (self.url or canonical_url(self.document.domain) or "").partition("/")[0] or None

    @cached_property
    def text(self) -> str:
        return "\n".join(filter(None, (getattr(self.document, name) for name in FIELDS)))

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return word_pairs(self.text)

    @property
    def published(self) -> datetime | None:
        return self.document.published


def likeness(one: Version, other: Version) -> float:
    return len(one.pairs & other.pairs) / (min(len(one.pairs), len(other.pairs)) or 1)


def are_versions(one: Version, other: Version, *, is_link_reused: bool = False) -> bool:
    """For records that share an id or a URL, which `is_link_reused` by unlike articles or not."""
    if one.site and other.site and one.site != other.site:
        return False
    has_url = one.url == other.url and is_own_address(one.url)
    has_id = one.own_id is not None and one.own_id == other.own_id
    if not (has_url or has_id):
        return False
    alike = likeness(one, other)
    is_same_time = one.published is not None and one.published == other.published
    has_title = bool(one.document.title) and one.document.title == other.document.title
    are_apart = (one.own_id and other.own_id and not has_id) or (
        not has_url and is_own_address(one.url) and is_own_address(other.url)
    )
    if is_link_reused or are_apart:
        return alike >= _NEARLY_SAME or (is_same_time and has_title)
    # A retraction may keep nothing but the address.
    if has_url and (is_same_time or has_id or not (one.published and other.published)):
        return True
    if alike >= _ALIKE or (has_title and (is_same_time or alike >= _SOMEWHAT_ALIKE)):
        return True
    shares_name = not {*_FULL_NAME.findall(one.text)}.isdisjoint(_FULL_NAME.findall(other.text))
    is_distinctive = has_url or not is_counter(one.own_id or "")
    return shares_name and (alike >= _SOMEWHAT_ALIKE or is_distinctive or is_same_time)


def edits(gone: Sequence[Version], new: Sequence[Version]) -> Iterator[tuple[Version, Version]]:
    """Each old record with the new one that it became, where neither has an id.

    All of them lie between the same two unchanged records of a file. Items from one template are
    all alike, so a pair must be clearly more alike than either is with any other.
    """
    holders = defaultdict(list)
    for each in new:
        for pair in each.pairs:
            holders[pair].append(each)
    scores: dict[Version, list[tuple[float, Version]]] = defaultdict(list)
    for old in gone:
        lists = (holders.get(pair, ()) for pair in old.pairs)
        shared = Counter(each for own in lists if len(own) <= _MOST_HOLDERS for each in own)
        for each, _ in shared.most_common(3):
            scores[old].append((likeness(old, each), each))
            scores[each].append((likeness(old, each), old))

    def clearly_best(own: Version) -> Version | None:
        ranked = sorted(scores[own], key=lambda each: -each[0])
        is_clear = len(ranked) == 1 or (ranked and ranked[0][0] - ranked[1][0] >= _LEAD_OVER_NEXT)
        return ranked[0][1] if is_clear and ranked[0][0] >= _ALIKE else None

    for old in gone:
        if (best := clearly_best(old)) and clearly_best(best) is old and _may_be_edit(old, best):
            yield old, best


def _may_be_edit(old: Version, new: Version) -> bool:
    """Tomorrow's report from the same template is another article."""
    if old.url != new.url and is_own_address(old.url):
        return False
    return old.published == new.published or old.pairs == new.pairs or not old.published
