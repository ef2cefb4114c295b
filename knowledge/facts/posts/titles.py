"""Finds the titles in a sentence, each with the organisation or place that it names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..phrases import Clause
from ..phrases.kinds import Kind, pattern
from ..phrases.lexicon import load_lexicon

# No pattern looks further than this many phrases, which keeps time linear.
REACH = 24


@dataclass(slots=True, kw_only=True)
class Title:
    """Positions count phrases. `start` and `end` take in the organisation, and `former`."""

    start: int
    end: int
    words: slice
    """The title itself."""
    head_end: int
    owner: int | None
    """The position of the organisation or place."""
    is_office: bool
    is_former: bool


_HEAD = pattern("[OFFICE OFFICES JOB] (?: FIELD{0,2} [OFFICE OFFICES JOB] ){0,3}")

_EN_LEAD = pattern(
    """(?: FORMER [FIELD WORD]?? )?
    (?: (?P<owner> [ORG PLACE]{1,3} ) (?: (?<=ORG) OPEN ORG CLOSE )? POSSESSIVE? FORMER?
        (?P<loose> [FIELD CAPITAL NAME UNIT WORD]{0,3} (?: FIELD AND FIELD )? )
      | (?P<strict> [FIELD CAPITAL NAME]{0,3} (?: FIELD AND FIELD )? ) ) $"""
)
_SEAT_LEAD = pattern(
    "FORMER? (?P<owner> PLACE )? POSSESSIVE? [ORG NAME CAPITAL]? FORMER? (?P<words> FIELD? ) $"
)
_EN_SUBJECT = "(?: VERB (?=FIELD) )? [FIELD WORD CAPITAL]{1,3} (?: AND [FIELD WORD CAPITAL]{1,2} )?"
_EN_OWNER = """(?P<link> [OF AT TO] ) THE? (?: [FIELD WORD CAPITAL NAME UNIT VERB NUMBER]{1,4}?
    (?: (?<=[UNIT FIELD]) (?: [OF AT] | COMMA (?=THE) ) THE? | POSSESSIVE )? )??
    (?: PLACE POSSESSIVE? [FIELD WORD UNIT VERB]{0,2} (?=ORG) )?
    (?P<owner> ORG | PLACE (?! [POSSESSIVE UNIT FIELD CAPITAL] ) )
    (?! POSSESSIVE? [FIELD CAPITAL]{0,2} [OFFICE JOB] )"""
_EN_TAILS = [
    pattern(rf"(?P<subject> [OF AT] {_EN_SUBJECT} )? {_EN_OWNER}"),
    pattern(rf"""(?P<subject> (?: OF | AT (?= [FIELD CAPITAL] ) ) {_EN_SUBJECT} )
        (?! [UNIT ORG NAME POSSESSIVE OFFICE JOB VERB] )"""),
]
_UNLISTED = pattern(
    """(?<=PERSON) (?: COMMA NUMBER )? COMMA [ONE THE]? FORMER? [FIELD WORD NAME VERB]{0,2}
        (?: WORD | (?P<field> FIELD ) ) (?= [OF AT] [THE FIELD WORD VERB OF AT]{0,5} ORG )
    | (?<=ORG) [FIELD WORD]? WORD (?=PERSON)"""
)
# `from 2010 to 2019`
_YEARS = pattern("PREPOSITION NUMBER [TO AND] NUMBER")

_VI_LEAD = pattern("FORMER? (?P<strict> DEPUTY{0,2} ) $")
_VI_WORDS = "[FIELD UNIT CAPITAL NAME NUMBER WORD NAMING]"
_VI_SUBJECT = rf"(?: {_VI_WORDS} | (?<=UNIT) JOB | (?<![OFFICE JOB]) AND (?={_VI_WORDS}) )"
_VI_TAILS = [
    pattern(
        rf"""(?P<subject> {_VI_SUBJECT}{{0,12}} )
        (?: (?P<link> [OF AT] ) {_VI_WORDS}{{0,5}} | OPEN (?= ORG CLOSE )
          | (?<![OFFICE JOB]) COMMA (?= ORG (?: [COMMA CLOSE MARK SAY] | $ ) ) )?
        (?: PLACE (?=ORG) )? (?P<owner> [ORG PLACE] )
        (?: OPEN [ORG PLACE CAPITAL AND]{{1,3}} CLOSE )?"""
    ),
    pattern(rf"(?P<subject> {_VI_SUBJECT}{{1,10}} ) (?= [COMMA CLOSE MARK COLON SAY AND] | $ )"),
    pattern("(?P<subject> (?: [FIELD UNIT] | CAPITAL WORD? | AND (?=[FIELD CAPITAL]) ){1,6} )"),
]
_GRAMMARS = {"en": (_EN_LEAD, _EN_TAILS), "vi": (_VI_LEAD, _VI_TAILS)}


def with_unlisted_jobs(clause: Clause, endings: tuple[str, ...]) -> Clause:
    """No list has every job, but little else stands between a person and an organisation."""
    kinds = list(clause.kinds)
    for found in _UNLISTED.finditer(clause.kinds) if endings else ():
        at = found.end() - 1
        if found.lastgroup == "field" or clause.phrases[at].key.endswith(endings):
            kinds[at] = Kind.JOB
    return clause._replace(kinds="".join(kinds))


def find_titles(clause: Clause, lang: str) -> Iterator[Title]:
    kinds = clause.kinds
    leads, tails = _GRAMMARS[lang]
    floor = 0
    for head in _heads(clause, lang):
        if clause.phrases[head.end() - 1].key in load_lexicon(lang).seats:
            yield _seat(kinds, head.start(), floor)
            floor = head.end()
            continue
        lead = leads.search(kinds, max(floor, head.start() - REACH), head.start())
        assert lead, "an empty lead always matches"
        floor = head.end()
        before, after = kinds[lead.start() - 1 : lead.start()], kinds[head.end() : head.end() + 1]
        if before == Kind.NOT_HELD or after == Kind.POSSESSIVE:
            continue
        title = Title(
            start=lead.start(),
            end=head.end(),
            words=slice(lead.start(lead.lastgroup or 0), head.end()),
            head_end=head.end(),
            owner=None,
            is_office=Kind.OFFICE in head[0] or Kind.OFFICES in head[0],
            is_former=Kind.FORMER in lead[0],
        )
        if lead.groupdict().get("owner"):
            _take_leading_owner(title, clause, lead)
        matches = (tail.match(kinds, head.end(), head.end() + REACH) for tail in tails)
        if tail := next(filter(None, matches), None):
            _take_tail(title, clause, tail)
        title.is_former |= _YEARS.match(kinds, title.end) is not None
        yield title


def _heads(clause: Clause, lang: str) -> Iterator[re.Match[str]]:
    """`Chairman Rep.` is two titles."""
    seats = load_lexicon(lang).seats
    for head in _HEAD.finditer(clause.kinds):
        start, last = head.start(), head.end() - 1
        if start < last and clause.phrases[last].key in seats:
            yield from _HEAD.finditer(clause.kinds, start, last)
            start = last
        yield from _HEAD.finditer(clause.kinds, start, head.end())


def _seat(kinds: str, at: int, floor: int) -> Title:
    """As in `former Ohio GOP Sen.`, which is no post of the party."""
    lead = _SEAT_LEAD.search(kinds, max(floor, at - REACH), at)
    assert lead, "an empty lead always matches"
    return Title(
        start=lead.start(),
        end=at + 1,
        words=slice(lead.start("words"), at + 1),
        head_end=at + 1,
        owner=lead.start("owner") if lead["owner"] else None,
        is_office=True,
        is_former=Kind.FORMER in lead[0],
    )


def _take_leading_owner(title: Title, clause: Clause, lead: re.Match[str]) -> None:
    """As in `Harbourline chief executive`."""
    at = lead.start("owner") + max(lead["owner"].rfind(Kind.ORG), 0)
    if title.is_office or clause.kinds[at] == Kind.ORG:
        title.owner = at


def _take_tail(title: Title, clause: Clause, tail: re.Match[str]) -> None:
    """As in `head of research at Harbourline`."""
    kinds = clause.kinds
    title.end = tail.end()
    words_end = max(tail.end("subject"), title.head_end)
    if tail.groupdict().get("owner"):
        at = tail.start("owner")
        if kinds[at] == Kind.ORG:
            title.owner = at
            while words_end > title.head_end and kinds[words_end - 1] == Kind.UNIT:
                words_end -= 1
        # Somebody who works in a place, or is sent there, holds no post of that place.
        elif title.is_office and title.owner is None and tail["link"] not in (Kind.AT, Kind.TO):
            title.owner = at
    title.words = slice(title.words.start, words_end)
