"""Reads the events of one sentence: what each verb reports, and of whom."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..phrases import Clause
from ..phrases.kinds import Kind, pattern
from .cues import Cues, Voice
from .parties import Parties, Party, of_kinds

_PEOPLE_ONLY = (Kind.PERSON,)
_SUBJECTS = {
    **dict.fromkeys(["charged", "sentenced", "acquitted", "fined"], (Kind.PERSON, Kind.ORG)),
    "signed": (Kind.ORG, Kind.PLACE),
    "acquired": (Kind.PERSON, Kind.ORG),
}
_OBJECTS = {"met": _PEOPLE_ONLY, "signed": (Kind.ORG, Kind.PLACE), "acquired": (Kind.ORG,)}
# Verbs that share a subject: `khởi tố bị can, bắt tạm giam`, `arrested and charged`.
_CHAIN = pattern(
    """(?: FILLER [COMMA AND]? ){0,4} EVENT
    (?: (?: FILLER | SOMEBODY (?= [COMMA AND] ) ){0,3} [COMMA AND]? (?: FILLER [COMMA AND]? ){0,3}
        EVENT ){0,4}"""
)
_AUXILIARIES = pattern("(?: [ADVERB DONE FILLER] | PREPOSITION? TIME | WITH $ )* $")
_PASSIVES = {
    # Whoever does it stands before the verb: `bị Công an tỉnh Sơn La bắt`.
    "vi": pattern(
        """PASSIVE (?P<agent> [ORG PLACE UNIT FIELD WORD CAPITAL NAME OFFICE JOB DEPUTY NUMBER AT
        OPEN CLOSE OF SOMEBODY ADVERB]{0,14} | [OFFICE HONORIFIC PLACE]{0,4} PERSON ) $"""
    ),
    "en": pattern("PASSIVE (?P<agent> ) [ADVERB FILLER PASSIVE]{0,3} $"),
}
_AGENT_AFTER = pattern("PREPOSITION THE? (?P<agent> ORG )")
# What a participle without `was` needs after it: `Venn arrested in Leeds`.
_AFTER_PARTICIPLE = pattern("[PREPOSITION AT WITH TO OF OPENER COMMA MARK NUMBER ONE TIME AND] | $")
_ENDS_CLAUSE = pattern(
    "[PREPOSITION AT WITH OPENER COMMA MARK COLON TIME AND OPEN CONJUNCTION NOT_YET] | $"
)
_ENDS_PASSIVE = pattern(
    """[PREPOSITION AT WITH OPENER COMMA MARK COLON TIME AND OPEN CONJUNCTION NOT_YET NUMBER
    DONE ADVERB CLOSE PASSIVE IS FILLER] | $"""
)
_AMOUNT = pattern("MARK? NUMBER")
_TO_OBJECT = pattern(
    """(?: [FILLER NUMBER PRISON STOP OFFICE DEPUTY FIELD UNIT ORG PLACE CAPITAL TIME AND]{0,14}
        AGAINST | (?: [AND COMMA] FILLER{1,2} ){1,3} AGAINST | AND FILLER{1,2}
        | [FILLER NUMBER PRISON STOP]{1,6} WITH | [FILLER PRISON NUMBER]* )"""
)
# `khởi tố 3 bị can, gồm: A, B và C`. In a headline, anything may follow a colon.
_TO_LIST = pattern(
    """[FILLER ADVERB]{0,3} AGAINST? NUMBER [SOMEBODY WHO] COMMA?
    (?: (?P<including> AGAINST ) COLON? | COLON )"""
)
_TERM = "(?: NUMBER [NUMBER STOP WORD TIME]{0,3} )? PRISON"
_A_TERM = pattern(_TERM)
# `tuyên phạt A 7 năm tù về tội lừa đảo, B 5 năm tù`
_TO_NEXT_TERM = pattern(rf"{_TERM} [^PERSON COMMA AND NOT_YET SAY]{{0,12}} [COMMA AND]")
# In `arrests Venn ally` and `charged Harbourline's head`, the name is not the object.
_RUNS_ON = pattern("[POSSESSIVE WORD JOB OFFICE UNIT FIELD SOMEBODY VERB NOT_HELD PERSON CAPITAL]")
_AN_OFFICE = pattern(
    """(?: [OPENER EVENT FILLER ADVERB THE ITS WORD FIELD NAME ORG PLACE POSSESSIVE PREPOSITION IS
        UNIT VERB COMMA]{0,8} ) DEPUTY{0,2} (?: OFFICE | JOB [FIELD OF ORG UNIT] )"""
)
_TAKES_OFFICE = pattern("[^PERSON]{0,24}? [EVENT OPENER IS] [^PERSON COMMA]{0,4} [OFFICE JOB]")
_OFFICE_NEXT = pattern("ADVERB? DEPUTY{0,2} (?: OFFICE | JOB [FIELD ORG UNIT] )")
_TO_PARTNER = {
    "met": pattern("[FILLER TIME ADVERB]{0,2} (?: (?: [WORD FIELD MARK AND]{1,7} )? WITH )?"),
    "signed": pattern("[^WITH BETWEEN COMMA PERSON OPENER]{0,9} WITH | [FILLER FIELD]{0,3}"),
    "acquired": pattern("[FILLER NUMBER STAKE OF PREPOSITION ONE MARK AT]{0,8}"),
}
_SOMEBODY_NEXT = pattern(
    """[THE NAME PLACE ORG FIELD NUMBER UNNAMED WORD]{0,3} [OFFICE OFFICES JOB HONORIFIC]
    | UNNAMED | [NAME PLACE ORG]{1,2} [SOMEBODY UNNAMED]"""
)
_SOME_FIRM = pattern("UNIT | WORD? [NAME CAPITAL PERSON] (?!POSSESSIVE)")
_BETWEEN = pattern("[^COMMA PERSON ORG BETWEEN]{0,6} BETWEEN")
_AFTER_PREPOSITION = pattern("PREPOSITION FILLER? $")
_ELIDED = pattern("(?: ^ | [OPENER CONJUNCTION AND COMMA] ) $")
_PRONOUN = pattern("(?<= [OPENER CONJUNCTION AND COMMA] ) [PRONOUN HONORIFIC] $")
_NEW_CLAUSE = pattern("[COLON CONJUNCTION DONE]")
_PARTICIPLE = re.compile(r"(?:ed|sworn|found|taken|put)\b")
_BEFORE_NOUN = pattern("[OPENER PREPOSITION OF AT WITH]")
_NEAR = 8


class Reading(NamedTuple):
    """Positions count phrases."""

    type: str
    cue: int
    subject: Party
    object: Party | None
    start: int
    """Where the subject or the first verb starts."""
    end: int


def read_events(clause: Clause, cues: Cues, lang: str, *, is_headline: bool) -> Iterator[Reading]:
    if Kind.DOUBT in clause.kinds:
        return
    parties = Parties(clause, cues, lang)
    for chain in _CHAIN.finditer(clause.kinds):
        verbs = _Verbs(clause, cues, lang, parties, chain.span(), is_headline=is_headline)
        for at in range(*chain.span()):
            for voice, event_type in cues.senses.get(clause.phrases[at].key, {}).items():
                is_cue = clause.kinds[at] == Kind.EVENT
                if is_cue and (is_headline or voice is not Voice.DOES_IN_HEADLINE):
                    yield from verbs.read(at, voice, event_type)


class _Verbs:
    """A chain of verbs, from the phrase `first` to that before `end`."""

    def __init__(
        self,
        clause: Clause,
        cues: Cues,
        lang: str,
        parties: Parties,
        span: tuple[int, int],
        *,
        is_headline: bool,
    ) -> None:
        first, end = span
        self._phrases, self._kinds = clause
        self._cues, self._lang, self._parties = cues, lang, parties
        self._first, self._end, self._is_headline = first, end, is_headline
        self._passive = _PASSIVES[lang].search(self._kinds, max(0, first - 16), first)
        # In `bị tố sa thải`, the subject is said to do it.
        agent = self._phrases[slice(*self._passive.span("agent"))] if self._passive else ()
        if any(cues.has("governs", each.key) for each in agent):
            self._passive = None
        opening = self._passive.start() if self._passive else first
        helpers = _AUXILIARIES.search(self._kinds, max(0, opening - _NEAR), opening)
        self._start = helpers.start() if helpers else opening

    def read(self, cue: int, voice: Voice, event_type: str) -> Iterator[Reading]:
        key = self._phrases[cue].key
        pairs = {
            Voice.DONE_TO: self._done_to,
            Voice.DONE_TO_OFFICE: self._done_to_office,
            Voice.DOES: self._does,
            Voice.DOES_IN_HEADLINE: self._takes_office,
            Voice.MUTUAL: self._mutual,
            Voice.NOUN: self._owned,
            Voice.NOUN_OF: self._of,
        }[voice](cue, event_type)
        for subject, other in pairs:
            start, end = min(subject.start, self._start), max(subject.end, self._end)
            has_prison = Kind.PRISON in self._kinds[self._end : end + _NEAR]
            own = "sentenced" if event_type == "fined" and has_prison else event_type
            kinds = _SUBJECTS.get(own, _PEOPLE_ONLY)
            if (
                subject.kind in (_PEOPLE_ONLY if self._cues.has("needs_person", key) else kinds)
                and (has_prison or not self._cues.has("needs_prison", key))
                and not self._is_yet_to_come(subject)
            ):
                yield Reading(own, cue, subject, other, start, end)

    def _is_yet_to_come(self, subject: Party) -> bool:
        """`sẽ`, `demand` and `not` reach to the end of their clause, and over lists of verbs."""
        until = self._first
        kinds = "".join(
            Kind.DONE if self._cues.has("past", each.key) or each.kind is Kind.WHO else each.kind
            for each in self._phrases[:until]
        )
        if Kind.DONE in kinds[self._start : until] or self._describes(subject):
            return False
        if subject.name < until:
            # What is said of the subject between commas is another matter.
            floor = max(kinds.rfind(Kind.COMMA, 0, subject.start), 0)
            comma = kinds.find(Kind.COMMA, subject.end, self._start)
            resumed = kinds.rfind(Kind.COMMA, subject.end, self._start)
            scope = kinds[floor:until] if comma < 0 else kinds[floor:comma] + kinds[resumed:until]
        else:
            scope = kinds[:until]
        return Kind.NOT_YET in _NEW_CLAUSE.split(scope)[-1]

    def _describes(self, subject: Party) -> bool:
        """As in `testimony from sacked chief Orla Venn`."""
        is_object = self._kinds[self._first - 1 : self._first] in (Kind.PREPOSITION, Kind.OF)
        is_participle = self._phrases[self._first].key.endswith("ed")
        return is_object and is_participle and subject.start == self._end

    def _subjects(self, *, may_be_elided: bool = True) -> list[Party]:
        if named := self._parties.subjects(self._start):
            return named
        # In `Mộc chém khiến anh tử vong`, it befalls another.
        near = self._phrases[max(0, self._start - 2) : self._start]
        if any(self._cues.has("causes", each.key) for each in near):
            return []
        if pronoun := _PRONOUN.search(self._kinds, max(0, self._start - 2), self._start):
            is_personal = self._phrases[pronoun.start()].key in self._cues.lexicon.sexes
            return self._parties.antecedent(pronoun.start()) if is_personal else []
        opener = self._phrases[self._start - 1] if self._start else None
        if opener and self._cues.has("announces", opener.key):
            helpers = _AUXILIARIES.search(self._kinds, 0, self._start - 1)
            return self._parties.subjects(helpers.start() if helpers else self._start - 1)
        if not opener and self._passive:
            return self._parties.following(0)
        is_clause = bool(opener and opener.kind is Kind.OPENER)
        if is_clause or (may_be_elided and _ELIDED.fullmatch(opener.kind if opener else "")):
            later = self._parties.following(self._start) if is_clause else []
            return self._parties.topic(self._start) or later
        return []

    def _objects(self, cue: int) -> list[Party]:
        gap = _TO_LIST.match(self._kinds, self._end)
        if not gap or (self._is_headline and not gap["including"]):
            gap = _TO_OBJECT.match(self._kinds, self._end)
        found = self._parties.starting_at(gap.end() if gap else self._end)
        while found and (term := _TO_NEXT_TERM.match(self._kinds, found[-1].end)):
            more = self._parties.starting_at(term.end())
            if not (more and _A_TERM.match(self._kinds, more[-1].end)):
                break
            found += more
        is_strict = self._lang == "en" or self._cues.has("needs_end", self._phrases[cue].key)
        return [
            each
            for each in found
            if not (is_strict or each.kind is not Kind.PERSON)
            or not _RUNS_ON.match(self._kinds, each.end)
        ]

    def _done_to(self, cue: int, event_type: str) -> list[tuple[Party, Party | None]]:
        key = self._phrases[cue].key
        if objects := self._objects(cue):
            subjects = self._parties.subjects(self._start)
            doers, people = of_kinds(subjects, Kind.ORG), of_kinds(subjects, Kind.PERSON)
            # Somebody with no title who seizes or accuses another is no officer of the law.
            is_private = any(each.start == each.name for each in people)
            is_private |= self._kinds[self._start - 1 : self._start] == Kind.PRONOUN
            if is_private and event_type in ("arrested", "charged"):
                return []
            if self._cues.has("plurals", key) and not self._follows_plural():
                return []
            return [
                (each, doers[0] if doers and event_type != "died" else None) for each in objects
            ]
        # In `bị buộc tội giết hại`, the killing is the charge.
        is_charge = event_type == "died" and self._kinds[cue - 1 : cue] == Kind.EVENT
        if is_charge or self._has_own_object(key, event_type):
            return []
        if self._passive:
            return [(each, self._agent(event_type)) for each in self._subjects()]
        # In a full sentence, `Venn charged into the box` is active.
        is_bare = self._is_headline or self._kinds[self._start - 1 : self._start] == Kind.COMMA
        is_bare |= not self._cues.has("may_be_active", key)
        is_participle = self._lang == "en" and is_bare and bool(_PARTICIPLE.search(key))
        if is_participle and not self._cues.has("needs_passive", key):
            follows = _AFTER_PARTICIPLE if event_type != "appointed" else _AN_OFFICE
            # `has fined` is active.
            is_active = self._phrases[self._first - 1].key in ("has", "have", "had")
            if not is_active and (follows.match(self._kinds, self._end) or key.endswith(" of")):
                # In `the Venn-appointed chair`, Venn does the appointing.
                subjects = self._parties.subjects(self._start)
                named = (
                    each
                    for each in subjects
                    if self._kinds[each.start] != Kind.THE or each.name > each.start + 1
                )
                return [(each, self._agent(event_type)) for each in named]
        return []

    def _has_own_object(self, key: str, event_type: str) -> bool:
        """If so, the verb is active, or has another sense: `fired 200`, `bị tạm giữ xe`."""
        if self._lang == "en":
            is_bare = not self._passive and event_type not in ("fined", "sentenced")
            is_amount = _AMOUNT.match(self._kinds, self._end) is not None
            return is_amount and (is_bare or event_type == "charged")
        is_last = self._phrases[self._end - 1].key == key
        is_ambiguous = is_last and self._cues.has("takes_things", key)
        return is_ambiguous and not _ENDS_PASSIVE.match(self._kinds, self._end)

    def _follows_plural(self) -> bool:
        """`Police arrest Venn`, but not `to arrest Venn`."""
        before = self._kinds[self._first - 1 : self._first]
        return before in (Kind.FIELD, Kind.UNNAMED, Kind.VERB, Kind.ORG, Kind.PLACE, Kind.UNIT)

    def _agent(self, event_type: str) -> Party | None:
        after = _AGENT_AFTER.match(self._kinds, self._end)
        is_by = after and self._phrases[self._end].key == "by"
        found = after if is_by else self._passive
        within = range(*found.span("agent")) if found and event_type != "died" else ()
        bodies = of_kinds(self._parties.all, Kind.ORG)
        return next((each for each in bodies if each.name in within), None)

    def _done_to_office(self, cue: int, event_type: str) -> list[tuple[Party, Party | None]]:
        if self._lang == "en" and not self._passive and not self._objects(cue):
            is_named = _OFFICE_NEXT.match(self._kinds, self._end) and event_type == "appointed"
            subjects = self._subjects(may_be_elided=False) if is_named else []
            # In `Venn named coach Tom Reyk`, Venn does the naming.
            is_alone = Kind.PERSON not in self._kinds[self._end : self._end + _NEAR]
            return [(each, None) for each in subjects if is_alone]
        found = self._done_to(cue, event_type)
        if found and found[-1][0].name > cue:
            return found if _TAKES_OFFICE.match(self._kinds, found[-1][0].end) else []
        return found if _AN_OFFICE.match(self._kinds, self._end) else []

    def _does(self, cue: int, event_type: str) -> list[tuple[Party, Party | None]]:
        needs_end = self._cues.has("needs_end", self._phrases[cue].key)
        if needs_end and not _ENDS_CLAUSE.match(self._kinds, cue + 1):
            return []
        if self._passive and self._passive["agent"] and event_type == "died":
            return [(each, None) for each in self._parties.subjects(self._start)]
        return [(each, None) for each in self._subjects(may_be_elided=event_type != "died")]

    def _takes_office(self, cue: int, event_type: str) -> list[tuple[Party, Party | None]]:
        if not _OFFICE_NEXT.match(self._kinds, cue + 1) or cue != self._kinds.find(
            Kind.EVENT, self._first
        ):
            return []
        subjects = self._parties.subjects(self._start)
        opener = self._kinds[subjects[0].start - 1 : subjects[0].start] if subjects else ""
        return [(each, None) for each in subjects if opener != Kind.OPENER]

    def _mutual(self, cue: int, event_type: str) -> list[tuple[Party, Party | None]]:
        key, kinds = self._phrases[cue].key, self._kinds
        after = kinds[cue + 1 : cue + 1 + _NEAR]
        if (self._cues.has("needs_agreement", key) and Kind.AGREEMENT not in after) or (
            self._cues.has("needs_stake", key) and Kind.STAKE not in after
        ):
            return []
        if between := _BETWEEN.match(kinds, self._end):
            named = of_kinds(self._parties.starting_at(between.end()), *_OBJECTS[event_type])
            return self._pairs(named) if event_type != "acquired" else []
        if event_type == "acquired" and (self._passive or self._is_by(self._end)):
            buyer, bought = self._agent(event_type), self._parties.subjects(self._start)
            return [(buyer, each) for each in of_kinds(bought, Kind.ORG) if buyer]
        subjects = self._subjects()
        if not subjects and (noun := _AFTER_PREPOSITION.search(kinds, 0, self._first + 1)):
            subjects = self._parties.topic(noun.start())
        if self._passive or (self._cues.has("plurals", key) and len(subjects) < 2):
            return []
        gap = _TO_PARTNER[event_type].match(kinds, self._end)
        at = gap.end() if gap else self._end
        partners = self._parties.starting_at(at)
        if others := of_kinds(partners, *_OBJECTS[event_type]):
            named = [each for each in others if not _RUNS_ON.match(kinds, each.end)]
            if named := named if self._lang == "en" else others:
                return [(each, other) for each in subjects for other in named]
        if len(subjects) > 1 and event_type != "acquired" and not partners:
            return self._pairs(subjects)
        is_unnamed = {
            "met": bool(_SOMEBODY_NEXT.match(kinds, at)) or self._cues.has("alone", key),
            "signed": not of_kinds(partners, Kind.PERSON) and self._lang == "vi",
            "acquired": Kind.STAKE in after
            or bool(_SOME_FIRM.match(kinds, at) and of_kinds(subjects, Kind.ORG)),
        }[event_type]
        is_enough = is_unnamed and not self._cues.has("needs_object", key)
        return [(each, None) for each in subjects if is_enough]

    def _is_by(self, at: int) -> bool:
        return at < len(self._kinds) and self._phrases[at].key == "by"

    @staticmethod
    def _pairs(named: list[Party]) -> list[tuple[Party, Party | None]]:
        return [(one, other) for at, one in enumerate(named) for other in named[at + 1 :]]

    def _owned(self, cue: int, event_type: str) -> list[tuple[Party, Party | None]]:
        is_owned = self._kinds[cue - 1 : cue] == Kind.POSSESSIVE
        if is_owned and self._kinds[cue + 1 : cue + 2] not in (Kind.OF, Kind.WORD, Kind.AGAINST):
            owners = [each for each in self._parties.all if each.end == cue - 1]
            # As a subject, it may be yet to come: `Venn's acquittal is likely`.
            past = (
                each
                for each in owners
                if _BEFORE_NOUN.match(self._kinds[each.start - 1 : each.start])
                and not self._is_sought(each.start)
            )
            return [(each, None) for each in past if each.kind is Kind.PERSON]
        return self._of(cue, event_type)

    def _of(self, cue: int, event_type: str) -> list[tuple[Party, Party | None]]:
        start = cue - (self._kinds[cue - 1 : cue] == Kind.THE)
        is_of = self._kinds[cue + 1 : cue + 2] == Kind.OF
        if event_type != "died" and self._is_sought(start):
            return []
        named = of_kinds(self._parties.starting_at(cue + 2), Kind.PERSON) if is_of else []
        return [(each, None) for each in named if not _RUNS_ON.match(self._kinds, each.end)]

    def _is_sought(self, noun: int) -> bool:
        """As in `pushed for Venn's arrest`. The noun phrase starts at `noun`."""
        return noun > 0 and self._cues.has("seeks", self._phrases[noun - 1].key)
