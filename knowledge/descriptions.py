"""What the words beside a person's name say of them: trade, age, home, sex and accusations."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..text.records import Mention
from .languages import any_of, words
from .names import SEXES, split_address
from .tagged import TaggedDocument, words_around
from .topics import occupation_before, occupations_in

_REACH = 70
_MOST_MENTIONS = 8


def _cues(name: str) -> str:
    return rf"(?<!\w){any_of(words('topics', 'descriptions', name))}(?!\w)"


_AGE_AFTER = re.compile(
    rf"(?: ?\([^()]{{1,30}}\))? ?(?:[,(] ?(?:aged )?(?P<age>\d\d?)(?= tuổi|[,)])"
    rf"|[,(] ?{_cues('born')}:? ?(?P<year>(?:19|20)\d\d))"
)
_AGE_BEFORE = re.compile(r"(?P<age>\d\d)(?:[ -]year[ -]old| tuổi) $")
# `, 23, a plumber from Leeds` and `(45 tuổi, tài xế, ngụ Huế)`
_APPOSITION = re.compile(
    r" ?[,(\-–] ?(?:[^,()]{1,15}, )?(?:an? |the |một |là )?((?:[\w-]+ ?){1,4})"
)
_HOME = re.compile(rf"[^.;:]{{0,45}}?[ (]{_cues('home')} ")
_PRIVATE_BEFORE = re.compile(rf"{_cues('private')} $")
_INFORMAL_BEFORE = re.compile(rf"(?:^|[.,:;] |\n){_cues('informal')} $")
_ACCUSATION = re.compile(_cues("accusation"))
_CLAUSE_END = re.compile(r"[.!?;]\s|\n")


class Description(NamedTuple):
    occupations: frozenset[str] = frozenset()
    age: int | None = None
    born: int | None = None
    """The year, as stated or from the age."""
    homes: tuple[int, ...] = ()
    """The mentions of the places where they live or come from."""
    sex: str | None = None
    is_private: bool = False
    """Whether they are called what public figures never are: `cháu`, `nạn nhân`."""
    is_informal: bool = False
    """Whether they are `anh` or `chị`, where the news would call a leader `ông` or `bà`."""
    is_accused: bool = False
    has_home: bool = False
    """Whether a home is stated, also one that the tagger missed."""


def describe(tagged: TaggedDocument, indexes: Sequence[int]) -> Description:
    """From the mentions of one person."""
    occupations: set[str] = set()
    homes: list[int] = []
    age = born = sex = None
    is_private = is_informal = is_accused = has_home = False
    for index in indexes[:_MOST_MENTIONS]:
        mention = tagged.mentions[index]
        before, after = words_around(tagged, mention, _REACH)
        before += split_address(mention.text)[0].lower()
        occupations |= occupation_before(before)
        if apposition := _APPOSITION.match(after):
            occupations |= occupations_in(apposition[1])
        if stated := _AGE_AFTER.match(after) or _AGE_BEFORE.search(before):
            year = stated.groupdict().get("year")
            age, born = (age, int(year)) if year else (int(stated["age"]), born)
        if (stated or apposition) and (home := _HOME.match(after)):
            has_home = True
            homes += _places_from(tagged, index, mention.end_char + home.end())
        sex = sex or SEXES.get(before.rstrip(". ").rpartition(" ")[2])
        is_private |= bool(_PRIVATE_BEFORE.search(before))
        is_informal |= bool(_INFORMAL_BEFORE.search(before))
        is_accused = is_accused or _is_accused(tagged, index, before, after)
    if age and not born and tagged.document.published:
        born = tagged.document.published.year - age
    flags = is_private, is_informal, is_accused, has_home
    return Description(frozenset(occupations), age, born, tuple(homes), sex, *flags)


def has_accusation(lower_words: str) -> bool:
    return bool(_ACCUSATION.search(lower_words))


def _is_accused(tagged: TaggedDocument, index: int, before: str, after: str) -> bool:
    """Whether an accusation stands beside the name, and nobody else is named in between."""
    mention = tagged.mentions[index]
    for other in tagged.mentions[max(0, index - 3) : index + 4]:
        if other.label == "PER" and other.field == mention.field and other is not mention:
            if other.end_char <= mention.start_char and not _is_list(tagged, other, mention):
                before = before[max(0, len(before) - mention.start_char + other.end_char) :]
            elif other.start_char >= mention.end_char and not _is_list(tagged, mention, other):
                after = after[: other.start_char - mention.end_char]
    return has_accusation(f"{_CLAUSE_END.split(before)[-1]}| {_CLAUSE_END.split(after)[0]}")


def _is_list(tagged: TaggedDocument, first: Mention, second: Mention) -> bool:
    between = getattr(tagged.document, first.field)[first.end_char : second.start_char]
    return between.strip() in (",", ";", "và", "and", "cùng")


def _places_from(tagged: TaggedDocument, index: int, at: int) -> list[int]:
    """The parts of the address that starts about here."""
    found = []
    for number, other in enumerate(tagged.mentions[index + 1 : index + 7], index + 1):
        if other.label == "LOC" and other.parent is None and -4 <= other.start_char - at <= 12:
            found.append(number)
            at = other.end_char
    return found
