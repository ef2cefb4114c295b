"""Reads a sentence as a row of phrases: its names, its listed words, and the rest."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....text.normalize import normalize
from ....text.tokens import tokenize
from ...tagged import TaggedDocument
from .kinds import Kind
from .lexicon import Lexicon

_LABELS = {"PER": Kind.PERSON, "ORG": Kind.ORG, "LOC": Kind.PLACE}
# `D-Mich.`, after a name, is a party and a state.
_PARTY = re.compile(r"[DR]-[A-Z]")
_TITLES = (Kind.OFFICE, Kind.OFFICES, Kind.JOB)
# Within a sentence, any other listed word is part of some name if it has a capital.
_MAY_HAVE_CAPITAL = frozenset(
    [*_TITLES, Kind.DEPUTY, Kind.FIELD, Kind.UNIT, Kind.FORMER, Kind.NOT_HELD, Kind.HONORIFIC]
) | {Kind.THE, Kind.NAMING, Kind.PRONOUN}
_OPENS_CLAUSE = (Kind.QUOTE, Kind.COLON, Kind.MARK, Kind.COMMA, Kind.CLOSE)


class Phrase(NamedTuple):
    kind: Kind
    start: int
    end: int
    key: str = ""
    """Its tokens in lower case, between spaces."""
    ref: int = -1
    """For a name, its index among the mentions; for a quotation, the caller's number for it."""


class Clause(NamedTuple):
    phrases: Sequence[Phrase]
    kinds: str
    """One character for each phrase."""


def names_by_sentence(tagged: TaggedDocument) -> dict[tuple[str, int], list[Phrase]]:
    """The outermost names, by field and sentence index."""
    names = defaultdict(list)
    for index, mention in enumerate(tagged.mentions):
        if mention.parent is None and mention.origin != "pattern":
            kind = (
                Kind.NAME if _PARTY.match(mention.text) else _LABELS.get(mention.label, Kind.NAME)
            )
            name = Phrase(kind, mention.start_char, mention.end_char, ref=index)
            names[mention.field, mention.sentence_index].append(name)
    return dict(names)


def read_clause(
    text: str, start: int, end: int, known: Sequence[Phrase], lexicon: Lexicon
) -> Clause:
    """The phrases of `text[start:end]`. `known` has its names and quotations, in order."""
    quotes = [phrase for phrase in known if phrase.kind is Kind.QUOTE]
    tokens = _tokens(text, start, end, quotes)
    phrases = list(_Reader(tokens, lexicon).read(known))
    return Clause(phrases, "".join([phrase.kind for phrase in phrases]))


class _Tokens(NamedTuple):
    words: list[str]
    starts: list[int]
    ends: list[int]


def _tokens(text: str, start: int, end: int, quotes: Sequence[Phrase]) -> _Tokens:
    """A quotation is one token. Hyphens in words, and the stops of abbreviations, are none."""
    kept = _Tokens([], [], [])
    for quote in [*quotes, Phrase(Kind.MARK, end, end)]:
        view = normalize(text[start : quote.start])
        words, starts, ends = tokenize(view.text)
        starts, ends = view.original_ranges(starts, ends)
        for at, word in enumerate(words):
            if word in ".-" and 0 < at < len(words) - 1 and starts[at] == ends[at - 1]:
                if word == ".":
                    kept.ends[-1] = start + ends[at]
                    continue
                if ends[at] == starts[at + 1] and words[at - 1].isalnum():
                    continue
            kept.words.append(word)
            kept.starts.append(start + starts[at])
            kept.ends.append(start + ends[at])
        if quote.kind is Kind.QUOTE:
            kept.words.append('"')
            kept.starts.append(quote.start)
            kept.ends.append(start := quote.end)
    return kept


class _Reader:
    def __init__(self, tokens: _Tokens, lexicon: Lexicon) -> None:
        self.words, self.starts, self.ends = tokens
        self.lower = [word.lower() for word in self.words]
        self.lexicon = lexicon
        # Capitals say nothing in a headline that gives one to every word.
        self.is_cased = any(len(word) > 1 and word.islower() for word in self.words)

    def read(self, known: Sequence[Phrase]) -> Iterator[Phrase]:
        at, last = 0, Kind.MARK
        people = {self._range(name)[0] for name in known if name.kind is Kind.PERSON}
        for name in [*known, None]:
            first, after = self._range(name)
            if name and (first < at or first >= after or self._is_title(name, first, after)):
                continue
            if name and " ".join(self.lower[first:after]) in self.lexicon.institutions:
                is_beat = not self.lexicon.reporters.isdisjoint(self.lower[after : after + 1])
                name = name._replace(kind=Kind.NAME if is_beat else Kind.ORG)
            while at < first:
                kind, end = self._listed(at, first, last)
                if name and name.kind in (Kind.ORG, Kind.NAME):
                    # The title of `Trưởng ban Nội chính` runs into the name of its organisation.
                    longer, further = self.lexicon.match(self.lower, at, after)
                    kind, end = (longer, further) if longer and longer in _TITLES else (kind, end)
                yield self._phrase(kind, at, end)
                at, last = end, kind
            if name and at < after:
                if name.kind is Kind.PERSON:
                    # A tagger may take the title in with the name.
                    title, end = self.lexicon.match(self.lower, first, after - 1)
                    if title is Kind.OFFICE:
                        yield self._phrase(title, first, end)
                        first = end
                cut = self._title_at_end(name, first, after, people)
                yield self._phrase(name.kind, first, cut, name.ref)
                at, last = cut, name.kind

    def _range(self, name: Phrase | None) -> tuple[int, int]:
        if name is None:
            return len(self.words), len(self.words)
        return bisect_left(self.starts, name.start), bisect_left(self.starts, name.end)

    def _title_at_end(self, name: Phrase, first: int, after: int, people: set[int]) -> int:
        """Where the title starts in an organisation such as `Coast Guard Capt.`, or its end."""
        if name.kind is Kind.ORG and after in people:
            for start in range(max(first + 1, after - 3), after):
                if self.lexicon.kinds.get(tuple(self.lower[start:after])) in _TITLES:
                    return start
        return after

    def _is_title(self, name: Phrase, first: int, after: int) -> bool:
        """Whether what was tagged as a name is an office such as `CEO`, or the start of one."""
        kind, end = self.lexicon.match(self.lower, first, len(self.lower))
        return kind is Kind.OFFICE and end >= after

    def _listed(self, at: int, limit: int, last: Kind) -> tuple[Kind, int]:
        word = self.words[at]
        kind, end = self.lexicon.match(self.lower, at, limit)
        if kind is Kind.STOP and end > at + 1:
            kind, end = self._short_of_title(at, end) or (kind, end)
        has_capital = word[0].isupper() and self.is_cased and last not in _OPENS_CLAUSE
        if kind and (kind in _MAY_HAVE_CAPITAL or not has_capital):
            return kind, end
        if has_capital or (word[0].isupper() and self.is_cased and last is Kind.COMMA):
            return Kind.CAPITAL, at + 1
        if not word[0].isalpha():
            return Kind.NUMBER if word[0].isdigit() else Kind.MARK, at + 1
        for endings, kind in self.lexicon.endings:
            if self.lower[at].endswith(endings):
                return kind, at + 1
        return Kind.WORD, at + 1

    def _short_of_title(self, at: int, end: int) -> tuple[Kind, int] | None:
        """`làm Chủ tịch` is `làm` and a title, although `làm chủ` is listed too."""
        title, further = self.lexicon.match(self.lower, end - 1, len(self.lower))
        if title in _TITLES and further > end:
            kind = self.lexicon.kinds.get(tuple(self.lower[at : end - 1]))
            return (kind, end - 1) if kind else None
        return None

    def _phrase(self, kind: Kind, first: int, after: int, ref: int = -1) -> Phrase:
        key = " ".join(self.lower[first:after])
        return Phrase(kind, self.starts[first], self.ends[after - 1], key, ref)
