"""The kinds of phrase that the rules for posts and quotations tell apart, and patterns of them."""

import re
from enum import StrEnum


class Kind(StrEnum):
    """Each kind is one character, so a sentence is a short string that a regex can search."""

    # Mentions, and a passage in quotation marks.
    PERSON = "P"
    ORG = "O"
    PLACE = "L"
    NAME = "M"
    QUOTE = "Q"
    # Listed in each language's `phrases.toml`, which says what each is.
    OFFICE = "T"
    OFFICES = "S"
    JOB = "J"
    DEPUTY = "D"
    FIELD = "m"
    UNIT = "u"
    FORMER = "F"
    NOT_HELD = "N"
    HONORIFIC = "H"
    PRONOUN = "h"
    IT = "I"
    UNNAMED = "U"
    RELATIVE = "R"
    OF = "f"
    AT = "t"
    TO = "g"
    PREPOSITION = "p"
    THE = "d"
    ONE = "a"
    ITS = "i"
    THIS = "y"
    AND = "k"
    CONJUNCTION = "j"
    WHO = "r"
    IS = "b"
    WAS = "B"
    AS = "A"
    APPOINT = "K"
    DISMISS = "X"
    JOINS = "1"
    REPLACES = "4"
    BY = "2"
    WORKS = "W"
    WORKED = "Y"
    WORKS_BY = "Z"
    SAY = "V"
    SO = "3"
    ACCORDING = "G"
    ADVERB = "l"
    NAMING = "E"
    VERB = "v"
    STOP = "s"
    COMMA = "c"
    COLON = "q"
    OPEN = "o"
    CLOSE = "e"
    POSSESSIVE = "z"
    # Whatever is in no list.
    CAPITAL = "C"
    WORD = "w"
    NUMBER = "n"
    MARK = "x"


def pattern(source: str) -> re.Pattern[str]:
    """Compile a regex that is written with the names of kinds, such as `HONORIFIC* PERSON`."""
    letters = re.sub(r"[A-Z_]{2,}", lambda name: Kind[name[0]], source)
    return re.compile("".join(letters.split()))
