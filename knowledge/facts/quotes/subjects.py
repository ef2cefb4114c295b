"""Finds who a verb of saying belongs to, among the phrases beside it."""

from enum import Enum, auto
from typing import NamedTuple

from ..phrases.kinds import Kind, pattern


class Source(NamedTuple):
    """A range of phrases that holds the speaker."""

    start: int
    end: int
    follows_verb: bool = False
    """If so, the speaker comes first in it. Otherwise it ends where the verb starts."""


class Form(Enum):
    NAME = auto()
    SHORT_NAME = auto()
    """An honorific before a word that was not tagged as a person."""
    PRONOUN = auto()
    TITLE = auto()
    """`the minister`, `Thủ tướng`."""
    DESCRIPTION = auto()
    """`the 31-year-old`, `nhà cầm quân này`."""
    ORGANISATION = auto()
    BODY = auto()
    """`the company`, `tờ báo này`."""
    UNNAMED = auto()


class Subject(NamedTuple):
    form: Form
    start: int
    end: int
    """The last phrase before this is the name, pronoun or title."""


_MODIFIER = "[FIELD CAPITAL NAME UNIT WORD NUMBER FORMER NOT_HELD DEPUTY ORG PLACE POSSESSIVE]"
_TITLE = "[OFFICE OFFICES JOB]"
_PHRASE_END = "(?= [COMMA SAY ADVERB MARK] | $ )"
# The first that fits counts. In `Venn's lawyer` and `the Venn campaign`, Venn is no subject.
_SOURCES = {
    Form.NAME: rf"""[THE ONE]?
        (?: (?: {_MODIFIER} | [PERSON HONORIFIC] ){{0,6}} {_TITLE}
            (?: {_MODIFIER} | {_TITLE} | [OF AT THE AND] ){{0,14}}?
          | (?: UNNAMED (?=WORD) )? {_MODIFIER}{{0,6}} )
        (?<! [OF AT THE AND] ) HONORIFIC{{0,4}} PERSON
        (?! POSSESSIVE | (?<! HONORIFIC PERSON ) (?: [FIELD UNIT] | WORD{{0,2}} {_TITLE} ) )""",
    Form.SHORT_NAME: rf"[HONORIFIC OFFICE JOB]{{1,3}} [CAPITAL ORG PLACE NAME] {_PHRASE_END}",
    Form.UNNAMED: rf"ONE | RELATIVE | (?: THE | {_MODIFIER} | PERSON ){{0,3}} UNNAMED",
    Form.TITLE: rf"[THE ITS]? (?: {_MODIFIER} | PERSON ){{0,5}} {_TITLE}{{1,4}}",
    Form.PRONOUN: "PRONOUN | HONORIFIC (?!HONORIFIC)",
    Form.ORGANISATION: """THE? (?: UNIT [UNIT WORD FIELD]{1,6} )? [UNIT NAME PLACE]{0,2}
        ORG (?! [POSSESSIVE WORD] )""",
    Form.BODY: """IT | UNIT{1,2} THIS
        | THE [NAME WORD]? [UNIT FIELD] (?! [UNIT FIELD WORD POSSESSIVE] )""",
    Form.DESCRIPTION: rf"""THE [NAME NUMBER WORD PLACE]{{0,3}} [NAME WORD] {_PHRASE_END}
        | [WORD STOP]{{1,3}} THIS""",
}
_FORMS = {form: pattern(source) for form, source in _SOURCES.items()}
# `the minister, Orla Venn,`
_NAMED_NEXT = pattern(
    """[^COMMA PERSON SAY]{0,12} (?: PERSON [^COMMA]{0,3} )?
    COMMA HONORIFIC{0,3} PERSON (?= [COMMA MARK] | $ )"""
)
# Where a clause, and so a subject, may start.
_OPENING = pattern("(?: ^ | [COMMA COLON CONJUNCTION AND QUOTE MARK] ) ADVERB{0,2} ACCORDING?")
_BESIDE_VERB = pattern(
    "(?<!HONORIFIC) (?P<subject> HONORIFIC{0,3} PERSON | PRONOUN ) ADVERB{0,3} $"
)
# The name in `a spokesman for Venn said` is beside the verb, but not its subject.
_OWNED = pattern(
    "[OF AT TO PREPOSITION BY RELATIVE] [THE FORMER FIELD OFFICE JOB NAME ORG PLACE DEPUTY]{0,5} $"
)
# In `the owner of Harbourline, Tidewater and Venn Lines said`, no firm speaks.
_OWNERS = pattern("[OFFICE JOB] OF (?: ORG [COMMA AND] )+ $")
# In `AFP dẫn lời ông nói`, the agency only passes the words on.
_RELAYED = pattern("[ORG NAME CAPITAL] ACCORDING (?= . )")
# An organisation is the subject only of a verb within this many phrases.
_ORGANISATION_REACH = 12


def subject_at(kinds: str, start: int, end: int) -> Subject | None:
    """The noun phrase that starts here."""
    for form, rule in _FORMS.items():
        if found := rule.match(kinds, start, end):
            if form in (Form.TITLE, Form.UNNAMED, Form.DESCRIPTION) and (
                named := _NAMED_NEXT.match(kinds, found.end(), end)
            ):
                return Subject(Form.NAME, start, named.end())
            return Subject(form, start, found.end())
    return None


def find_subject(kinds: str, source: Source) -> Subject | None:
    kinds, offset = kinds[source.start : source.end], source.start
    if relayed := _RELAYED.search(kinds):
        kinds, offset = kinds[relayed.end() :], offset + relayed.end()
    subject = subject_at(kinds, 0, len(kinds)) if source.follows_verb else _before_verb(kinds)
    return subject and Subject(subject.form, subject.start + offset, subject.end + offset)


def subjects_of(kinds: str) -> list[Subject]:
    """The noun phrases that open a clause, in order."""
    found = (subject_at(kinds, each.end(), len(kinds)) for each in _OPENING.finditer(kinds))
    return [
        each
        for each in found
        if each and not (each.form is Form.ORGANISATION and _OWNERS.search(kinds, 0, each.start))
    ]


def _before_verb(kinds: str) -> Subject | None:
    subjects = subjects_of(kinds)
    beside = _BESIDE_VERB.search(kinds)
    if beside and not _OWNED.search(kinds, 0, beside.start()):
        form = Form.PRONOUN if beside["subject"] == Kind.PRONOUN else Form.NAME
        return Subject(form, *beside.span("subject"))
    people = [each for each in subjects if each.form in (Form.NAME, Form.SHORT_NAME, Form.PRONOUN)]
    if not people:
        # What follows the first is said of it: `the minister, a former judge, said`.
        nearest = [each for each in subjects if Kind.COMMA not in kinds[each.end :]]
        first = next(iter(nearest or subjects), None)
        is_far = (
            first
            and first.form is Form.ORGANISATION
            and len(kinds) - first.end > _ORGANISATION_REACH
        )
        return None if is_far else first
    # After `and`, a name may be a second object. Only a comma or a conjunction starts a clause.
    opening = [each for each in people if kinds[each.start - 1 : each.start] != Kind.AND]
    person = (opening or people)[-1]
    last = subjects[-1]
    is_own_clause = last.start > person.end and kinds[person.end] not in (Kind.COMMA, Kind.OPEN)
    if is_own_clause and set(kinds[last.end :]) <= {Kind.ADVERB}:
        return last
    return person
