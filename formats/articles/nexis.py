"""The text files that Nexis exports: numbered documents, each between the export's own lines."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import IO

from .raw import MAX_RECORD_CHARS, TOO_LONG, ReadOptions, Record, bounded_lines
from .roles import record_of

_OPENING = re.compile(r"^[ \t]*(?:Document )?\d+ of \d+ DOCUMENTS?[ \t\r]*$", re.M | re.I)
_FIELD = re.compile(
    r"(BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|DOCUMENT-TYPE"
    r"|JOURNAL-CODE|GRAPHIC|URL|TYPE|SUBJECT|PERSON|COMPANY|ORGANIZATION|GEOGRAPHIC|COUNTRY|STATE"
    r"|CITY|INDUSTRY|TICKER|SOURCE|CORRECTION|CORRECTION-DATE|DISTRIBUTION|SERIES|NOTES):\s*(.*)",
    re.S,
)
_DAY = re.compile(r"[A-Z][a-z]+\.? \d\d?, \d{4}|\d\d? [A-Z][a-z]+ \d{4}")
_NOTICE = re.compile(r"Copyright (?:© )?\d{4}|All Rights Reserved", re.I)
_CENTRED = "    "


def is_export(opening: str) -> bool:
    return any(map(_OPENING.match, opening[:5000].splitlines()))


def read_export(opening: str, rest: IO[str], options: ReadOptions) -> Iterator[Record]:
    """A position is a document's number. The cover page before the first is passed over."""
    position, size, lines = 0, 0, list[str]()
    first = (opening + rest.readline(MAX_RECORD_CHARS)).splitlines(keepends=True)
    for line in chain(first, bounded_lines(rest), ["0 of 0 DOCUMENTS"]):
        if not _OPENING.match(line):
            size += len(line)
            lines += [line.rstrip()] * (size <= MAX_RECORD_CHARS)
            continue
        if position and size > MAX_RECORD_CHARS:
            yield Record(position, error=TOO_LONG, excerpt="\n".join(lines[:50]))
        elif position:
            yield _record(position, re.split(r"\n{2,}", "\n".join(lines).strip("\n")), options)
        position, size, lines = position + 1, 0, []


def _record(position: int, blocks: list[str], options: ReadOptions) -> Record:
    """The paper and its date come first, centred. The headline follows, and then the fields."""
    stated: dict[str, str] = {}
    prose: list[str] = []
    date = None
    for number, block in enumerate(blocks):
        text = " ".join(block.split())
        if field := _FIELD.fullmatch(text):
            stated[field[1].lower()] = field[2]
        elif number < 3 and not date and (day := _DAY.match(text)) and len(text) < 120:
            date = day[0]
            stated |= {"publication": " ".join(prose)} if prose else {}
            prose = []
        elif not ((block.startswith(_CENTRED) or "load-date" in stated) and _NOTICE.match(text)):
            prose.append(text)
    title = prose.pop(0) if len(prose) > 1 else None
    fields = record_of(
        options,
        title=title,
        lead=stated.pop("highlight", None),
        text=["\n".join(prose)],
        date=date,
        lang=stated.pop("language", "").partition(";")[0],
        domain=stated.pop("section", "").partition(";")[0],
    )
    return Record(position, fields | stated)
