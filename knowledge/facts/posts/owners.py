"""Finds the organisation of a title that names none, earlier in its sentence."""

from ..phrases import Clause
from ..phrases.kinds import Kind, pattern
from ..phrases.lexicon import Lexicon
from .titles import REACH, Title

# `a spokesman for the agency`, and `the agency's spokesman`
_UNNAMED = pattern("[OF AT] THE [UNIT FIELD] (?! [UNIT FIELD WORD OF POSSESSIVE ORG] )")
_POSSESSOR = pattern("(?: ITS | THE [UNIT FIELD] POSSESSIVE ) [FORMER WORD]? $")
_OF_INNER_POST = [
    # `Harbourline has named Orla Venn as`
    pattern(
        """(?: ^ | [^OF AT PREPOSITION] ) (?P<owner> ORG ) (?: OPEN [^CLOSE]{1,6} CLOSE )?
        [^ORG PERSON OFFICE JOB APPOINT]{0,8} APPOINT [^APPOINT]* PERSON
        (?: [^APPOINT PERSON]* [AS IS] )? [THE ITS]? WORD? $"""
    ),
    # `Harbourline chairman Tom Reyk and`
    pattern("(?P<owner> ORG ) POSSESSIVE? [FIELD OFFICE JOB]{1,4} PERSON AND $"),
]
_STATED = [
    # `Gốm Sao Mai do ông Mộc làm`
    pattern(
        """(?P<owner> ORG ) (?: OPEN [^OPEN CLOSE PERSON]{1,14} CLOSE? )? [COMMA OPEN]? UNIT? BY
        HONORIFIC{0,2} PERSON (?: OPEN [^OPEN CLOSE PERSON]{1,12} CLOSE )? IS $"""
    ),
    # `joined Harbourline in 2019 as`
    pattern(
        "JOINS THE? (?P<owner> ORG ) (?: PREPOSITION [^PERSON ORG]{1,2} )? [AS IS] [THE ONE ITS]? $"
    ),
]


def take_earlier_owner(title: Title, clause: Clause, lexicon: Lexicon) -> None:
    kinds = clause.kinds
    floor = max(0, title.start - 2 * REACH)
    if Kind.ORG not in kinds[floor : title.start]:
        return
    is_possessed = _is_possessed(kinds, title)
    words = " ".join(phrase.key for phrase in clause.phrases[title.words])
    rules = list(_STATED)
    if is_possessed or (words.endswith(lexicon.inner_posts) and _stands_alone(kinds, title)):
        rules += _OF_INNER_POST
    for rule in rules:
        if found := rule.search(kinds, floor, title.start):
            title.owner = found.start("owner")
            return
    # `its` and `the agency` stand for the organisation before them, if there is just one.
    if kinds.count(Kind.ORG, floor, title.start) == 1:
        if unnamed := _UNNAMED.match(kinds, title.end):
            title.end = unnamed.end()
        if unnamed or is_possessed:
            title.owner = kinds.find(Kind.ORG, floor)


def points_back(title: Title, kinds: str) -> bool:
    """Whether `its` or `the agency` can only be an organisation of an earlier sentence."""
    is_first = title.start < REACH and Kind.ORG not in kinds[: title.start]
    return is_first and (_is_possessed(kinds, title) or bool(_UNNAMED.match(kinds, title.end)))


def _is_possessed(kinds: str, title: Title) -> bool:
    return _POSSESSOR.search(kinds, max(0, title.start - 4), title.start) is not None


def _stands_alone(kinds: str, title: Title) -> bool:
    """Whether no word in it or just after it may name another organisation."""
    around = set(kinds[title.start : title.end + 1])
    return around.isdisjoint([Kind.OF, Kind.UNIT, Kind.CAPITAL, Kind.NAME])
