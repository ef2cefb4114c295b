"""An article's text as a reader sees it, cut where names and quotations start and end."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ..text.lines import hard_breaks
from ..text.normalize import normalize
from .articles import Article, Name, Source, Stretch

# A "sentence" may be a whole table, so only this much is shown on either side of the name.
_CONTEXT_CHARACTERS = 300


class Piece(NamedTuple):
    text: str
    name: Name | None = None
    is_quoted: bool = False
    anchor: str | None = None
    """Set where a quotation starts."""


@dataclass(frozen=True, slots=True)
class Passage:
    source: Source
    pieces: list[Piece]
    anchor: str
    """Where it is on its article's page."""

    @property
    def text(self) -> str:
        return " ".join("".join(piece.text for piece in self.pieces).split())


def sentence_around(article: Article, name: Name, marked: Sequence[Name]) -> Passage:
    """`name` is marked, and those of `marked` that are in the same sentence."""
    sentence = sentence_of(article, name)
    pieces = _pieces(article.fields[name.field], sentence, [name, *marked], [])
    return Passage(article.source, _shortened(pieces, name), f"m{name.mention_id}")


def sentence_of(article: Article, name: Name) -> Stretch:
    at = bisect_right(
        sentences := [each for each in article.sentences if each.field == name.field],
        name.start,
        key=lambda each: each.start,
    )
    own = sentences[at - 1] if at else name
    return Stretch(name.field, own.start, max(own.end, name.end))


def quote_anchor(quote: Stretch) -> str:
    return f"q-{quote.field}-{quote.start}"


def quotation(article: Article, quote: Stretch) -> Passage:
    pieces = _pieces(article.fields[quote.field], quote, [], [])
    return Passage(article.source, pieces, quote_anchor(quote))


def paragraphs(article: Article, field: str, about: int | None = None) -> list[list[Piece]]:
    """A whole field. Of names within names the outer is marked, unless the inner is `about`."""
    text = article.fields.get(field, "")
    names = sorted(article.names, key=lambda name: not about or name.identity != about)
    found: list[list[Piece]] = [[]]
    pieces = _pieces(text, Stretch(field, 0, len(text)), names, article.quotes)
    breaks, start = hard_breaks("".join(piece.text for piece in pieces)), 0
    for piece in pieces:
        end = start + len(piece.text)
        inside = breaks[
            bisect_left(breaks, start) : bisect_left(breaks, start + 1 if piece.name else end)
        ]
        for number, (left, right) in enumerate(pairwise([start, *inside, end])):
            found += [[]] * bool(number)
            if own := re.sub(r"\s*[\r\n]\s*", " ", piece.text[left - start : right - start]):
                found[-1].append(piece._replace(text=own))
                piece = piece._replace(anchor=None)
        start = end
    return [each for each in found if any(piece.text.strip() for piece in each)]


def _pieces(
    text: str, within: Stretch, names: Sequence[Name], quotes: Sequence[Stretch]
) -> list[Piece]:
    """Where names overlap, the one that is listed first is kept."""
    view = normalize(text[within.start : within.end])
    size = len(view.text)
    origins = range(size) if view.starts is None else view.starts.tolist()

    def shown(each: Name | Stretch) -> tuple[int, int]:
        if each.field != within.field:
            return 0, 0
        start, end = (bisect_left(origins, at - within.start) for at in (each.start, each.end))
        return start, end

    named, quoted = bytearray(size), bytearray(size)
    starting: dict[int, Name] = {}
    cuts = {0, size}
    for name in names:
        start, end = shown(name)
        if start < end and 1 not in named[start:end]:
            named[start:end] = b"\1" * (end - start)
            starting[start] = name
            cuts |= {start, end}
    anchors = {shown(each)[0]: quote_anchor(each) for each in quotes if each.field == within.field}
    for start, end in map(shown, quotes):
        quoted[start:end] = b"\1" * (end - start)
        cuts |= {at for at in (start, end) if at < size and not named[at]}
    return [
        Piece(view.text[start:end], starting.get(start), bool(quoted[start]), anchors.get(start))
        for start, end in pairwise(sorted(cuts))
    ]


def _shortened(pieces: Sequence[Piece], name: Name) -> list[Piece]:
    at = next((at for at, piece in enumerate(pieces) if piece.name == name), 0)
    before = [*_nearest(pieces[:at][::-1], is_before=True)]
    return [*before[::-1], *pieces[at : at + 1], *_nearest(pieces[at + 1 :], is_before=False)]


def _nearest(pieces: Sequence[Piece], *, is_before: bool) -> Iterator[Piece]:
    room = _CONTEXT_CHARACTERS
    for piece in pieces:
        if len(piece.text) > room:
            if is_before:
                yield Piece("…" + piece.text[len(piece.text) - room :].partition(" ")[2])
            else:
                yield Piece(piece.text[:room].rpartition(" ")[0] + "…")
            return
        room -= len(piece.text)
        yield piece
