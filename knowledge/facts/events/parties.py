"""Finds the names that head a noun phrase, and which of them a verb is about.

In `Venn's son`, `the man who shot Venn` and `giám đốc Gốm Sao Mai`, the name heads nothing. Only
listed words may stand before a name that does, so an unknown word gives no event, not a wrong one.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..phrases import Clause, Phrase
from ..phrases.kinds import Kind, pattern
from .cues import Cues

_REACH = 28
_TITLE = "HONORIFIC OFFICE OFFICES JOB FORMER DEPUTY"
_PERSON_LEADS = {
    "vi": pattern(
        rf"""(?: ADVERB? [{_TITLE}] (?: [{_TITLE} FIELD UNIT ORG PLACE NAME CAPITAL NUMBER]
            | (?<=NUMBER) STOP | [WHO OF AT] (?= [PLACE NAME] ) | [OF AT] (?= [ORG UNIT] )
            | AND (?= [{_TITLE} FIELD] ) | WORD{{1,3}} (?= [ORG PLACE NAME CAPITAL FIELD UNIT] )
            | (?<= [CAPITAL UNIT] ) WORD{{1,2}} (?= AND | $ ) | OPEN [^OPEN CLOSE]{{1,6}} CLOSE )*
          | (?: ADVERB? SOMEBODY ){{1,2}} HONORIFIC? )? $"""
    ),
    "en": pattern(
        rf"""(?: ^ PLACE? [WORD OFFICE] AND | [THE ONE ITS] )?
        (?: [{_TITLE} FIELD UNIT ORG PLACE NAME CAPITAL NUMBER WORD NOT_HELD SOMEBODY POSSESSIVE]
            | PERSON (?= [POSSESSIVE OFFICE JOB FIELD SOMEBODY] ) | NAMING (?= [JOB WORD] )
            | (?<= [OFFICE JOB FIELD WORD] ) AND (?= [OFFICE JOB FIELD NAME] )
            | (?<= [ORG PLACE] ) AND (?= [ORG PLACE] ) ){{0,10}} $"""
    ),
}
_BODY_LEADS = {
    "vi": pattern("(?: UNIT [UNIT FIELD WORD CAPITAL NAME]{0,5} )? $"),
    "en": pattern("THE? (?: [NAME FIELD WORD PLACE]{0,3} UNIT | NAME [FIELD WORD]{0,2} )? $"),
}
_BRACKETS = "OPEN [^OPEN CLOSE]{1,30} CLOSE"
# `Lê Mộc (35 tuổi) của Gốm Sao Mai`
_TAIL = pattern(
    rf"""(?: {_BRACKETS} | OF THE? UNIT? [ORG PLACE] | (?<=PERSON) [CAPITAL NUMBER] (?!STOP)
        | (?<=PERSON) COMMA NUMBER STOP (?!COMMA)
        | (?<= OF THE ORG ) FIELD | (?<=PERSON) AT UNIT? PLACE ){{0,3}}"""
)
# What is said of a name between commas: an age, a title, a home, a relative clause.
_ASIDE = rf"""COMMA (?! [{_TITLE}]{{0,3}} PERSON (?!POSSESSIVE) | AND | CONJUNCTION )
    [^COMMA SAY OPENER COLON]{{1,24}}"""
# Vietnamese often leaves out the comma after a title.
_OPEN_TITLE = rf"""COMMA RELATIVE? [{_TITLE}]
    [{_TITLE} FIELD UNIT ORG PLACE NAME CAPITAL NUMBER OF PERSON OPEN CLOSE]{{0,14}}"""
_COMPANIONS = """[AND WITH] [NUMBER SOMEBODY RELATIVE HONORIFIC WORD]
    [WHO SOMEBODY RELATIVE WORD JOB]{0,2} (?: OF UNIT THIS )?"""
_BEFORE_VERB = pattern(
    rf"""(?: (?: {_ASIDE} ){{0,5}} (?: COMMA POSSESSIVE? | (?P<open> {_OPEN_TITLE} ) ) )?
    (?: {_COMPANIONS} )? (?P<who> WHO )?"""
)
_JOINING = pattern(rf"(?: {_ASIDE} ){{0,3}}? (?: COMMA? (?P<last> [AND WITH] ) | [COMMA MARK] )")
# Before any other verb, a name starts a new clause: `bắt Lê Mộc, bà Mận là bị hại`.
_ENDS_ITEM = pattern(
    """[COMMA AND MARK COLON PREPOSITION AT NUMBER PRISON FILLER WITH] | $
    | [IS EVENT] [FILLER DEPUTY]{0,2} [OFFICE OFFICES]"""
)
_OPENS = pattern("(?: ^ | [COMMA COLON MARK OPENER CONJUNCTION TIME REPLACES] | COMMA AND ) $")
_SOMEBODY_ELSE = pattern("[PERSON SOMEBODY RELATIVE OFFICE JOB WHO COLON]")
_NEW_SUBJECT = pattern(
    """[PERSON COLON PASSIVE SAY]
    | [COMMA OPENER CONJUNCTION] [ONE NUMBER]? [SOMEBODY RELATIVE OFFICE JOB WHO]"""
)
_DESCRIBED = pattern(rf"(?: (?= COMMA [NUMBER ONE THE VERB {_TITLE}] ) {_ASIDE} (?=COMMA) ){{0,5}}")
# Around the name in `Bà Mận, nhân chứng vụ Lê Mộc, bị bắt`. The comma ends what is said of her.
_CASE_IN_ASIDE = Kind.OPENER + Kind.COMMA
_A_NOUN = pattern("[ONE THE ITS POSSESSIVE]")
_A_TITLE = pattern(f"[{_TITLE}]")
_SPEAKS = pattern("[ADVERB DONE TIME]* [SAY OPENER COMMA POSSESSIVE]")


class Party(NamedTuple):
    """Positions count phrases."""

    start: int
    name: int
    end: int
    kind: Kind


class Parties:
    def __init__(self, clause: Clause, cues: Cues, lang: str) -> None:
        self._kinds, self._needs_and = clause.kinds, lang == "en"
        self.all: list[Party] = []
        for at, phrase in enumerate(clause.phrases):
            if phrase.kind not in (Kind.PERSON, Kind.ORG, Kind.PLACE):
                continue
            is_person = phrase.kind is Kind.PERSON
            if is_person and at and cues.has("premises", clause.phrases[at - 1].key):
                continue
            leads = _PERSON_LEADS if is_person else _BODY_LEADS
            lead = leads[lang].search(clause.kinds, max(0, at - _REACH), at)
            tail = _TAIL.match(clause.kinds, at + 1)
            assert lead and tail, "both may be empty"
            if is_person and _has_aide(clause.phrases[lead.start() : at], cues):
                continue
            self.all.append(Party(lead.start(), at, tail.end(), phrase.kind))

    def subjects(self, verb: int) -> list[Party]:
        """The names that stand before a verb as its subject, in order."""
        for party in reversed([each for each in self.all if each.end <= verb]):
            gap = _BEFORE_VERB.fullmatch(self._kinds, party.end, verb)
            if not gap:
                continue
            before = self._kinds[party.start - 1 : party.start]
            # A relative clause is about the name before it, wherever that stands.
            if gap["who"] and gap[0] in ("cr", "r") and party.kind is Kind.PERSON:
                return [] if before in (Kind.OF, Kind.RELATIVE, Kind.TO) else [party]
            # In `vụ Lê Mộc, giám đốc Gốm Sao Mai bị bắt`, the director is somebody else.
            if (gap["open"] and before == Kind.OPENER) or before + gap[0] == _CASE_IN_ASIDE:
                continue
            if (listed := self._list_ending(party)) and not self._is_in_aside(party, verb):
                return listed
        return []

    def starting_at(self, at: int) -> list[Party]:
        """The name whose noun phrase starts here, and those that are listed after it."""
        found = [each for each in self.all if each.start == at][-1:]
        while found:
            following = (each for each in self.all if each.start > found[-1].name)
            more = next((each for each in following if self._joins(found[-1], each)), None)
            if not (more and _ENDS_ITEM.match(self._kinds, more.end)):
                break
            found.append(more)
        return found

    def topic(self, before: int) -> list[Party]:
        """The person whom the sentence is about up to here, if it has spoken of nobody since."""
        kinds = self._kinds
        people = [each for each in self.all if each.kind is Kind.PERSON and each.end <= before]
        if not people:
            return []
        # `Cuộc sống của Lê Mộc trước khi`, but not `vợ của Lê Mộc`.
        last = people[-1]
        is_owner = kinds[last.start - 1 : last.start] == Kind.OF and last.end == before - 1
        if not (
            self.opens_clause(last)
            or (is_owner and not _SOMEBODY_ELSE.search(kinds, 0, last.start))
        ):
            return []
        if kinds[last.start - 1 : last.start] + kinds[last.end : before] == _CASE_IN_ASIDE:
            return []
        described = _DESCRIBED.match(kinds, last.end, before)
        assert described, "it may be empty"
        # After `but` or `thì`, the subject goes on, whoever was its object.
        rival = _NEW_SUBJECT if kinds[before - 1] == Kind.CONJUNCTION else _SOMEBODY_ELSE
        return [] if rival.search(kinds, described.end(), before) else [last]

    def antecedent(self, pronoun: int) -> list[Party]:
        """The topic, unless a noun since may be meant: `Venn hit a cyclist, and she died`."""
        found = self.topic(pronoun)
        described = found and _DESCRIBED.match(self._kinds, found[0].end, pronoun)
        return [] if described and _A_NOUN.search(self._kinds, described.end(), pronoun) else found

    def following(self, verb: int) -> list[Party]:
        """The subject of `Sau khi bị bắt, Lê Mộc khai`, unless they only tell of it."""
        comma = self._kinds.find(Kind.COMMA)
        if comma < verb or _SOMEBODY_ELSE.search(self._kinds, 0, verb):
            return []
        named = of_kinds([each for each in self.all if each.start == comma + 1], Kind.PERSON)
        return [each for each in named if not _SPEAKS.match(self._kinds, each.end)]

    def opens_clause(self, party: Party) -> bool:
        return bool(_OPENS.search(self._kinds, max(0, party.start - 2), party.start))

    def _list_ending(self, last: Party) -> list[Party]:
        """Nothing, unless the list opens a clause: `the son of A and B` names neither."""
        listed = [last]
        while earlier := [each for each in self.all if self._joins(each, listed[0])]:
            is_first_comma = len(listed) == 1 and self._kinds[last.start - 1] != Kind.AND
            if is_first_comma and (self._needs_and or last.kind is not Kind.PERSON):
                break
            listed.insert(0, earlier[-1])
        opening = next((at for at, each in enumerate(listed) if self.opens_clause(each)), None)
        return [] if opening is None else listed[opening:]

    def _joins(self, one: Party, other: Party) -> bool:
        is_alike = (one.kind is Kind.PERSON) == (other.kind is Kind.PERSON)
        if not is_alike or one.end >= other.start:
            return False
        # A comma and a place continue an address.
        found = _JOINING.fullmatch(self._kinds, one.end, other.start)
        return bool(found and (found["last"] or self._kinds[other.start - 1] == Kind.COMMA))

    def _is_in_aside(self, party: Party, verb: int) -> bool:
        """As the place in `Lê Mộc, trú xã An, tỉnh Sơn La, bị bắt`."""
        people = (each for each in self.all if each.kind is Kind.PERSON and each.end < party.start)
        return party.kind is not Kind.PERSON and any(
            _BEFORE_VERB.fullmatch(self._kinds, each.end, verb) for each in people
        )


def _has_aide(lead: Sequence[Phrase], cues: Cues) -> bool:
    """In `trợ lý Bộ trưởng Lê Mộc`, the name may be the aide's or the minister's."""
    return any(
        cues.has("aides", one.key) and _A_TITLE.match(other.kind) for one, other in pairwise(lead)
    )


def of_kinds(parties: Sequence[Party], *kinds: Kind) -> list[Party]:
    return [each for each in parties if each.kind in kinds]
