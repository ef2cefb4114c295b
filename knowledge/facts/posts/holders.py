"""Ties each title in a sentence to the person who holds it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from ...languages import words
from ..phrases import Clause
from ..phrases.kinds import Kind, pattern
from ..phrases.lexicon import load_lexicon
from .titles import REACH, Title

# What may stand between a name and what is said of it: an age, a party, a year of birth.
_ASIDE = """(?: OPEN [^OPEN CLOSE PERSON]{1,12} CLOSE
    | COMMA (?: NUMBER STOP? | VERB STOP WORD{0,2} OPEN? NUMBER CLOSE?
              | [CAPITAL NAME] [CAPITAL PLACE]? | PLACE ) (?=COMMA) )"""
_PERSON = rf"(?P<person> PERSON ) {_ASIDE}{{0,2}}"
_NAMED = "[HONORIFIC JOB]{0,4} (?P<person> PERSON )"
# What may stand just before a title: `the`, `one of the`, `Venn's own`, `tân`.
_ARTICLES = {
    "en": """ADVERB{0,2} (?: [THE ONE ITS] | ONE OF THE )?
        (?: [WORD FIELD UNIT NAME PERSON ORG PLACE]{1,2} POSSESSIVE )?
        (?: (?<! [COMMA IS WAS AS] ) [WORD FIELD UNIT FORMER NAME NUMBER PERSON]{1,3}
          | FORMER | (?<= [COMMA ONE THE] ) [WORD VERB] )?""",
    "vi": "ADVERB{0,2} ONE? (?: HONORIFIC{1,3} COMMA? )?",
}
_PERSON_THEN_TITLE = [
    # `Orla Venn replaces Tom Reyk as chief executive`
    rf"""{_PERSON} COMMA? WHO? ADVERB{{0,2}} (?: [IS WAS]? APPOINT TO? )?
        REPLACES [HONORIFIC JOB]{{0,3}} PERSON [AS IS]""",
    # `Orla Venn, the chief executive`
    rf"""{_PERSON} (?: COMMA | OPEN (?: NUMBER STOP COMMA )? )
        (?: WHO? ADVERB? (?P<verb> [IS WAS] ) )?""",
    # `Orla Venn, a mother of two and head of Harbourline`
    rf"""{_PERSON} COMMA [ONE THE OFFICE JOB FIELD]
        [^COMMA PERSON WHO SAY CONJUNCTION MARK]{{0,9}} AND""",
    # `Orla Venn was named chief executive`
    rf"""{_PERSON} (?: COMMA [^COMMA PERSON]{{1,14}} COMMA | COMMA )? WHO? ADVERB{{0,3}}
        (?: (?P<verb> [IS WAS] )
          | [IS WAS]? ADVERB{{0,2}} APPOINT (?: COMMA? APPOINT )? [AS IS]? )""",
    # `Orla Venn joined Harbourline as finance director`
    rf"""{_PERSON} COMMA? WHO? ADVERB{{0,2}} JOINS THE? ORG
        (?: PREPOSITION [^PERSON ORG]{{1,2}} )? [AS IS]""",
    # `named Orla Venn as its chief executive`
    rf"""APPOINT [^PERSON COMMA]{{0,5}} {_PERSON}
        (?: COMMA [^PERSON]{{1,12}}? COMMA? (?= [AS IS] ) )? [AS IS]?""",
]
_BEFORE_TITLE = {
    lang: [pattern(f"{source} {article} $") for source in _PERSON_THEN_TITLE]
    for lang, article in _ARTICLES.items()
}

# `chief executive Orla Venn`
_NEXT = {
    "en": pattern(_NAMED),
    "vi": pattern(rf"(?: STOP PLACE | (?: [ORG PLACE] | [AT OF] PLACE ){{1,3}} )?? {_NAMED}"),
}
# In Vietnamese the organisation stands between the title and the name. Any other word there must
# belong to the organisation, and not be a verb, as it is in `Thủ tướng khen Lê Văn Mộc`.
_VI_BETWEEN = pattern(
    """(?> UNIT [WORD NAMING]{1,4} (?= [CAPITAL NAME ORG PLACE] )
        | [FIELD NAME NUMBER AND OF AT ORG PLACE OPEN CLOSE UNIT] | CAPITAL WORD{0,3}
        | (?<= [OFFICE JOB FIELD] ) WORD{1,2} (?= [FIELD OF AND] )
        | (?<=AND) WORD{1,2} (?=PLACE) )*"""
)
# `bổ nhiệm chức vụ Giám đốc cho ông Lê Mộc`
_DECIDED = pattern("[APPOINT DISMISS] [^PERSON COMMA OFFICE JOB ORG]{0,6} $")
_RECIPIENT = pattern(
    "[^PERSON COMMA OFFICE JOB]{0,8} PREPOSITION HONORIFIC{1,3} (?P<person> PERSON )"
)
# `ông Lê Mộc Giám đốc Gốm Sao Mai nói`, which has lost its commas.
_RUN_ON = pattern("HONORIFIC (?P<person> PERSON ) $")
_OPEN_ENDED = pattern("PLACE [VERB WORD AND PREPOSITION ADVERB]")
# `Thứ trưởng Bộ Quốc phòng - Thượng tướng Lê Mộc`
_OWN_HOLDER = pattern("[ORG UNIT OFFICE]{0,3} (?: COMMA HONORIFIC{1,2} )? PERSON")
_ANOTHER_PERSON = pattern("(?: COMMA? AND | COMMA ) (?P<person> PERSON )")

# `its chief executive, Orla Venn,` and `its chief executive is Orla Venn`
_RENAMED = pattern(
    rf"""(?: COMMA (?= [HONORIFIC JOB]{{0,4}} PERSON (?: [COMMA MARK CLOSE OPEN] | $ ) )
        | ADVERB? IS ) {_NAMED} (?!POSSESSIVE)"""
)
# `A former Harbourline pilot, Orla Venn knows the coast.`
_DESCRIBED = pattern(rf"COMMA {_NAMED} (?! [POSSESSIVE AND] )")
_SUBJECT_START = pattern(
    """(?: (?: AS? [ONE THE] [WORD FIELD FORMER]{0,2} | ACCORDING )?
        | [^COMMA PERSON OFFICE JOB]+ COMMA ) $"""
)
# In `Speaking to a reporter, Orla Venn, 41, said`, the comma only ends an opening clause.
_OPENING_CLAUSE = pattern(
    """(?: PREPOSITION | [SAY VERB] (?: [^PERSON]{0,8} [AT TO PREPOSITION] )? )
    [^PERSON COMMA]{0,3}"""
)
_REPLACED = pattern("REPLACES HONORIFIC{0,3} $")
_OBJECT = pattern("[OF AT TO PREPOSITION VERB SAY] THE? $")
_CLAUSE_START = pattern("(?: ^ | [COMMA MARK COLON ACCORDING] ) [HONORIFIC ADVERB]{0,3} $")
_JOINED = pattern("(?: COMMA? AND | COMMA ) ADVERB? (?: IS ADVERB? )? [THE ONE]? WORD?")
_APPOINTED_TO = pattern("[APPOINT IS AS TO] [STOP WORD ADVERB THE ITS]{0,2} $")
_SECRETARIATS = frozenset(words("offices", "lists", "secretariats"))
_JOINED_DIRECTLY = pattern("FIELD* AND [ONE FIELD]*")


def find_holders(
    clause: Clause, titles: Sequence[Title], lang: str, appointed: Mapping[int, int]
) -> dict[int, list[int]]:
    """For the index of each title that somebody holds, the positions of those people.

    It completes the titles too, with what the rest of the sentence says of them. `appointed`
    gives, for the position of each appointee, the offset at which the verb ends.
    """
    kinds = clause.kinds
    holders: dict[int, list[int]] = {}
    leading: set[int] = set()
    for index, title in enumerate(titles):
        if _names_secretariat(clause, title):
            continue
        if people := list(_people_after(kinds, title, lang)):
            holders[index] = people
            leading.add(index)
    for index in reversed(range(1, len(titles))):
        first, second = titles[index - 1 : index + 1]
        is_free = index in leading and index - 1 not in holders
        # In `Ông An, Giám đốc Sở, Chủ tịch Lê Mộc`, the first title is An's.
        if (
            is_free
            and _shares_next(kinds, first, second)
            and _person_before(kinds, first, lang) is None
        ):
            holders[index - 1] = holders[index]
            leading.add(index - 1)
    for index, title in enumerate(titles):
        if index in holders or _is_appointers(clause, title, lang):
            continue
        person = _person_before(kinds, title, lang)
        if index - 1 in leading and _is_next_in_list(kinds, title):
            continue
        if person is None and index - 1 in holders and index - 1 not in leading:
            joined = _JOINED.fullmatch(kinds, titles[index - 1].end, title.start)
            person = holders[index - 1][0] if joined else None
        if person is None and lang == "vi":
            person = _person_decided(kinds, title)
        if person is not None:
            holders[index] = [person]
    for person, verb_end in appointed.items():
        post = _appointed_to(clause, titles, person, verb_end)
        if post is not None and post not in leading and person not in holders.get(post, ()):
            holders.setdefault(post, []).append(person)
    titled = {people[0] for people in holders.values()}
    for index, title in enumerate(titles):
        person = None if index in holders else _person_renamed(kinds, title)
        # In `On behalf of the minister, Tom Reyk, the mayor, spoke`, Reyk is no minister.
        is_object = _OBJECT.search(kinds, max(0, title.start - 3), title.start)
        if person is not None and not (is_object and person in titled):
            holders[index] = [person]
    _share_owners(kinds, titles, holders)
    return holders


def _names_secretariat(clause: Clause, title: Title) -> bool:
    """In `Chủ nhiệm Văn phòng Chủ tịch nước Lê Mộc`, Mộc is no president."""
    before = clause.phrases[max(0, title.start - 2) : title.start]
    return len(before) == 2 and before[0].kind is Kind.OFFICE and before[1].key in _SECRETARIATS


def _is_appointers(clause: Clause, title: Title, lang: str) -> bool:
    """As in `được Thủ tướng bổ nhiệm`."""
    before = clause.phrases[title.start - 1].key if title.start else ""
    return lang == "vi" and before in load_lexicon(lang).passives


def _appointed_to(
    clause: Clause, titles: Sequence[Title], person: int, verb_end: int
) -> int | None:
    """The first title after the verb that no comma ties to a name."""
    verb = sum(each.start < verb_end for each in clause.phrases)
    for index, title in enumerate(titles):
        if title.start >= max(verb, person + 1) and clause.kinds[title.start - 1] != Kind.COMMA:
            is_near = title.start - max(verb, person) <= REACH
            is_asked = _APPOINTED_TO.search(clause.kinds, verb - 1, title.start)
            return index if is_near and (is_asked or title.start == verb) else None
    return None


def _people_after(kinds: str, title: Title, lang: str) -> Iterator[int]:
    found = _NEXT[lang].match(kinds, title.end, title.end + REACH)
    if found and lang == "vi" and not _VI_BETWEEN.fullmatch(kinds, title.head_end, title.end):
        return
    is_shared = kinds[title.head_end - 1] == Kind.OFFICES
    # In `the judges Mr Venn chose`, one name follows a title that several hold.
    if found and is_shared and Kind.PERSON not in kinds[found.end() : found.end() + REACH]:
        return
    while found:
        yield found.start("person")
        found = _ANOTHER_PERSON.match(kinds, found.end()) if is_shared else None


def _person_before(kinds: str, title: Title, lang: str) -> int | None:
    if kinds[title.head_end - 1] == Kind.OFFICES:
        return None
    floor = max(0, title.start - REACH)
    for rule in _BEFORE_TITLE[lang]:
        if found := rule.search(kinds, floor, title.start):
            said = kinds[found.end("person") : title.start]
            # In `sẽ thay ông Mộc làm Giám đốc`, the post is not said to be Mộc's.
            if said[:1] == Kind.IS and _REPLACED.search(kinds, floor, found.start("person")):
                return None
            title.is_former |= found.groupdict().get("verb") == Kind.WAS
            title.is_former |= Kind.FORMER in said[-3:]
            return found.start("person")
    return None


def _is_next_in_list(kinds: str, title: Title) -> bool:
    """`Thủ tướng Lê Mộc, Chủ tịch Lào cùng dự` names two people: no comma closes the title."""
    follows_name = kinds.endswith(Kind.PERSON + Kind.COMMA, 0, title.start)
    goes_on = _OPEN_ENDED.match(kinds, title.end - 1) or _OWN_HOLDER.match(kinds, title.end)
    return follows_name and bool(goes_on)


def _person_decided(kinds: str, title: Title) -> int | None:
    floor = max(0, title.start - REACH)
    decided = _DECIDED.search(kinds, floor, title.start)
    if decided and (found := _RECIPIENT.match(kinds, title.end)):
        title.is_former |= decided[0][0] == Kind.DISMISS
        return found.start("person")
    is_closed = kinds[title.end : title.end + 1] in (Kind.SAY, Kind.COMMA, Kind.MARK, Kind.COLON)
    if title.is_office and title.owner is not None and is_closed:
        found = _RUN_ON.search(kinds, floor, title.start)
        return found.start("person") if found else None
    return None


def _person_renamed(kinds: str, title: Title) -> int | None:
    if _OPENING_CLAUSE.fullmatch(kinds, 0, title.start):
        return None
    found = _RENAMED.match(kinds, title.end)
    is_subject = title.start < REACH and _SUBJECT_START.match(kinds, 0, title.start)
    if not found and is_subject and title.owner is not None:
        found = _DESCRIBED.match(kinds, title.end)
    return found.start("person") if found else None


def _shares_next(kinds: str, first: Title, second: Title) -> bool:
    """`Thủ tướng, Bộ trưởng Lê Mộc` is one person; `Đáp Thủ tướng, Bộ trưởng Lê Mộc` is two."""
    between = kinds[first.end : second.start]
    if between == Kind.AND or (not between and first.end == first.head_end):
        return True
    opens = _CLAUSE_START.search(kinds, max(0, first.start - REACH), first.start)
    return between == Kind.COMMA and opens is not None


def _share_owners(kinds: str, titles: Sequence[Title], holders: dict[int, list[int]]) -> None:
    """The organisation of `founder and head of Harbourline` is that of both titles."""
    for (at, first), (_, second) in pairwise(enumerate(titles)):
        if at not in holders or holders[at] != holders.get(at + 1):
            continue
        if not _JOINED_DIRECTLY.fullmatch(kinds, first.head_end, second.start):
            continue
        if first.owner is None and second.owner is not None and second.owner >= second.head_end:
            first.owner = second.owner
        elif second.owner is None and first.owner is not None and first.owner < first.head_end - 1:
            second.owner = first.owner
            second.is_former |= first.is_former
