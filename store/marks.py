"""What is remembered of a forgotten record, and which later records it keeps out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..formats.articles.fields import default_id
from ..formats.articles.raw import EXCERPT_CHARS
from ..knowledge.versions import Version, is_counter, is_own_address
from . import ids
from .prints import (
    STUB_CHARS,
    Print,
    are_near,
    identifying_text,
    opening_hash,
    opening_text,
    passage_hashes,
    print_of,
    short_hash,
)

Row = dict[str, Any]

# One changed word changes two word pairs, and a near text may lack a few more.
_INDEXED = 8


@dataclass(frozen=True, kw_only=True)
class Mark:
    doc_id: str | None = None
    """Its own id. `SOURCE:POSITION` shifts when the file is edited, so the text stands for that."""
    source: str | None = None
    """Set if other feeds may have the same id, which then counts only beside a like text."""
    place: str | None = None
    """Its `SOURCE:POSITION`, if it had no id."""
    url_hash: int | None = None
    print_hash: str | None = None
    lines: list[int] | None = None
    chars: int | None = None
    sketch: list[int] | None = None
    """None if it is from format version 2, whose print of a short text left out the lead."""
    excerpt_hash: str | None = None
    """Of a reject from format version 1, only the excerpt is known."""
    opening: int | None = None
    """No reject may quote these words."""


def mark_of_document(version: Version, *, is_id_shared: bool) -> Mark:
    document, own_id = version.document, version.own_id
    return Mark(
        doc_id=own_id,
        source=document.source if own_id and (is_id_shared or is_counter(own_id)) else None,
        place=None if own_id else default_id(document.source, document.position),
        url_hash=short_hash(version.url or "") if is_own_address(version.url) else None,
        opening=opening_hash(opening_text(document)),
        **print_of(identifying_text(document))._asdict(),
    )


def mark_of_reject(row: Row, text_print: Print | None) -> Mark:
    place, opening = default_id(row["source"], row["position"]), row["excerpt"] or ""
    if row["doc_id"] not in (None, place):
        return Mark(doc_id=row["doc_id"], opening=opening_hash(opening))
    mark = Mark(place=place, opening=opening_hash(opening))
    if text_print:
        return replace(mark, **text_print._asdict())
    return replace(mark, excerpt_hash=ids.digest(opening) if opening else None)


class Marks:
    def __init__(self, marks: Sequence[Mark]) -> None:
        self._by_id: dict[str, list[Mark]] = defaultdict(list)
        self._by_hash: dict[int | str, list[Mark]] = defaultdict(list)
        for mark in marks:
            if mark.doc_id:
                self._by_id[mark.doc_id].append(mark)
            hashes = [mark.print_hash, mark.excerpt_hash, *(mark.lines or ())[:1]]
            for own in {*hashes, *(mark.sketch or ())[:_INDEXED]} - {None}:
                self._by_hash[own].append(mark)  # type: ignore[index]
        self._urls = {mark.url_hash for mark in marks} - {None}
        self._openings = {mark.opening for mark in marks if mark.opening}
        self.has_excerpts = any(mark.excerpt_hash for mark in marks)
        alternatives = "|".join(map(re.escape, self._by_id)) or "(?!)"
        self._id_in_excerpt = re.compile(rf"(?<![\w.-])(?:{alternatives})(?![\w.-])")

    def holds_record(self, record: Row, text_print: Row) -> bool:
        """`record` has a `doc_id` and perhaps a `url_hash`. `text_print` is from `_prints`."""
        sketch = text_print["sketch"] or []
        for mark in self._by_id.get(record["doc_id"], ()):
            if not mark.source or _share_some(mark.sketch or [], sketch):
                return True
        return record.get("url_hash") in self._urls or any(self._by_text(text_print))

    def holds_reject(self, reject: Row) -> bool:
        """By its id, or by an excerpt of a text that is known no better."""
        marks = self._by_id.get(reject["doc_id"], ())
        is_named = any(mark.source in (None, reject["source"]) for mark in marks)
        return is_named or self.has_excerpt(reject["excerpt"], reject)

    def has_excerpt(self, excerpt: str, row: Row) -> bool:
        """Other articles may open alike, so an excerpt that was cut counts only in its place."""
        place = default_id(row["source"], row["position"])
        marks = (each for each in self._by_hash.get(ids.digest(excerpt), ()) if each.excerpt_hash)
        return any(len(excerpt) < EXCERPT_CHARS or mark.place in (None, place) for mark in marks)

    def may_be_quoted(self, reject: Row) -> bool:
        excerpt = reject["excerpt"]
        shows_id = reject["doc_id"] is None and self._id_in_excerpt.search(excerpt)
        return bool(shows_id) or not self._openings.isdisjoint(passage_hashes(excerpt))

    def _by_text(self, row: Row) -> Iterator[bool]:
        """The same text, one with lines added, or one with a word changed."""
        for own in (row["print_hash"], *row["lines"], *(row["sketch"] or ())):
            for mark in self._by_hash.get(own, ()):
                is_near = mark.sketch and row["sketch"] and are_near(mark.sketch, row["sketch"])
                yield bool(mark.print_hash == row["print_hash"] or is_near or _is_within(mark, row))


def _share_some(one: Sequence[int], other: Sequence[int]) -> bool:
    """Of their word pairs. A sketch ends with the hash of its numbers."""
    return 3 * len({*one[:-1]} & {*other[:-1]}) >= max(1, min(len(one), len(other)) - 1)


def _is_within(mark: Mark, row: Row) -> bool:
    """A short text, such as a caption, may be one line of an unrelated article."""
    chars, lines = mark.chars or 0, mark.lines or []
    if not lines or not set(lines) <= set(row["lines"]):
        return False
    lacks_lead = mark.sketch is None and row["lines"][0] == lines[0]
    return (
        chars >= STUB_CHARS
        or (2 * chars > row["chars"] and (len(lines) > 1 or row["lines"][0] != lines[0]))
        or (lacks_lead and len(row["lines"]) == len(lines) + 1)
        or mark.place == default_id(row["source"], row["position"])
    )
