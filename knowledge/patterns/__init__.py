"""Times, amounts and addresses, found by patterns and given a normalised value."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ...text.normalize import normalize
from ...text.records import Document, Mention, Sentence
from ...text.tags import EXTRA_VALUE_LABELS, VALUE_LABELS
from .amounts import MONEY, NUMBERS, PERCENTAGES
from .contacts import CONTACTS, IDENTIFIERS
from .laws import LAWS
from .rule import Rule
from .tickers import TICKERS
from .times import TIMES

# The first to match takes the text, whether or not its label is wanted: a date holds no NUM.
_RULES = [*CONTACTS, *LAWS, *TICKERS, *MONEY, *PERCENTAGES, *IDENTIFIERS, *TIMES, *NUMBERS]


class Value(NamedTuple):
    start: int
    end: int
    label: str
    value: str | None


def find_values(original: str, lang: str, labels: Collection[str] = VALUE_LABELS) -> list[Value]:
    """The wanted values from left to right, none overlapping, with offsets into `original`."""
    return _find(_RULES, original, lang, labels)


def find_times(original: str, lang: str) -> list[Value]:
    return _find(TIMES, original, lang, ["TIME"])


def _find(rules: Sequence[Rule], original: str, lang: str, labels: Collection[str]) -> list[Value]:
    view = normalize(original)
    taken = bytearray(len(view.text))
    found = []
    for label, pattern, read, only_in in rules:
        # These take text only on request, so that they change nothing in what `all` finds.
        if only_in not in (None, lang) or (label in EXTRA_VALUE_LABELS and label not in labels):
            continue
        for match in pattern.finditer(view.text):
            start, end = match.span()
            if any(taken[start:end]):
                continue
            try:
                value = read(match, lang)
            except (ValueError, KeyError):
                continue
            taken[start:end] = b"\1" * (end - start)
            if label in labels:
                (start,), (end,) = view.original_ranges([start], [end])
                found.append(Value(start, end, label, value))
    return sorted(found, key=lambda value: value.start)


def value_mentions(
    document: Document, sentences: Sequence[Sentence], labels: Collection[str]
) -> Iterator[Mention]:
    """Each sentence is searched alone, so that no value crosses its end."""
    for sentence in sentences:
        offset = sentence.starts[0]
        text = getattr(document, sentence.field)[offset : sentence.ends[-1]]
        for start, end, label, value in find_values(text, document.lang or "", labels):
            yield Mention(
                field=sentence.field,
                sentence_index=sentence.index,
                start_char=offset + start,
                end_char=offset + end,
                text=text[start:end],
                label=label,
                score=1.0,
                origin="pattern",
                value=value,
            )
