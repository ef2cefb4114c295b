"""Scores of tag sequences, under seqeval's lenient and strict rules."""

from collections.abc import Iterable, Sequence

from ..text.records import Span
from ..text.tags import OUTSIDE, Tag, spans_from_tags

Tags = Sequence[Tag]

# With fewer mentions than this, an `I-` at each start may be error rather than IOB1.
_IOB1_EVIDENCE = 20


def scheme_of(sequences: Iterable[Tags], *, expected: str = "IOB1") -> str:
    """IOB1, IOB2, IOBES or BIOS. A small sample counts as IOB1 only if that is `expected`."""
    roles: set[str] = set()
    mentions = 0
    opens_with_begin = False
    for tags in sequences:
        roles.update(tag.role for tag in tags)
        for span in spans_from_tags(tags):
            mentions += 1
            touches = span.start and tags[span.start - 1].label == span.label
            opens_with_begin |= tags[span.start].role == "B" and not touches
    if "E" in roles or ("S" in roles and (expected == "IOBES" or "B" not in roles)):
        return "IOBES"
    if "S" in roles:
        return "BIOS"
    if mentions and not opens_with_begin and (expected == "IOB1" or mentions >= _IOB1_EVIDENCE):
        return "IOB1"
    return "IOBES" if expected == "IOBES" and mentions < _IOB1_EVIDENCE else "IOB2"


def strict_spans(tags: Tags, scheme: str) -> list[Span]:
    """The mentions that are well formed in the scheme. In IOB1 all are."""
    spans = spans_from_tags(tags)
    if scheme == "IOB1":
        return spans
    last_roles = "ES" if scheme == "IOBES" else "BIS"
    return [
        span
        for span in spans
        if tags[span.start].role in "BS" and tags[span.end - 1].role in last_roles
    ]


def as_iob2(tags: Tags) -> list[Tag]:
    """The same mentions in IOB2, so that tokens can be compared across schemes."""
    converted = [OUTSIDE] * len(tags)
    for start, end, label, _ in spans_from_tags(tags):
        converted[start:end] = [Tag("B", label), *[Tag("I", label)] * (end - start - 1)]
    return converted
