"""Tells speech from other text in quotation marks, and finds the words that say whose it is."""

from ..phrases import Clause
from ..phrases.kinds import Kind, pattern
from .marks import Passage
from .subjects import Source, find_subject

_REACH = 60
# Fewer words than these, inside another's sentence, are scare quotes. Vietnamese counts syllables.
_FEWEST_WORDS = {"en": 4, "vi": 5}


_SOURCE = "(?P<source> [^QUOTE SAY]{1,30} )"
# After the quotation: `, said Venn`, `, Venn said`, `, Tin Mới dẫn lời ông Mộc`.
_VERB_FIRST = pattern(
    rf"""COMMA? (?: ADVERB? SAY | ACCORDING )
    (?! [AT TO OF PREPOSITION AND CONJUNCTION MARK COMMA COLON] ) {_SOURCE}"""
)
_VERB_LAST = pattern(
    "MARK? COMMA? (?! [ACCORDING AND CONJUNCTION] ) (?P<source> [^QUOTE SAY]{1,50} ) SAY"
)
_RELAYED = pattern(rf"COMMA [^QUOTE SAY COMMA]{{1,6}} ACCORDING {_SOURCE}")
# `"Not now," Venn sighed.` No list has every verb.
_ANY_VERB = pattern(
    """COMMA? (?P<source> [HONORIFIC OFFICE JOB FIELD ORG PLACE]{0,4} PERSON | PRONOUN
        | HONORIFIC{1,2} CAPITAL? ) (?= ADVERB? [VERB WORD] | [COMMA MARK] | $ )"""
)
# `"Not now." - Judge Orla Venn`
_SIGNED = pattern("COMMA (?P<source> [HONORIFIC OFFICE JOB FIELD ORG PLACE]{0,4} PERSON ) MARK? $")
_LISTED = pattern("(?: COMMA? AND? QUOTE ){1,3}")
# `It will be close, said Venn`
_AT_END = pattern(
    rf"[^SAY]{{1,30}} COMMA SAY (?= [^COMMA VERB]{{0,6}} PERSON [COMMA MARK OF] ) {_SOURCE}"
)
# A sentence after the quotation: `Đó là chia sẻ của ông Mộc`, `Ông Mộc nói như vậy`, `Venn asked.`
_POINTS_BACK = pattern(rf"STOP IS [SAY WORD NAMING UNNAMED]{{1,5}} OF {_SOURCE}")
_SAID_SO = pattern("(?P<source> [^QUOTE SAY]{1,40} ) SAY (?: (?P<so> SO ) | MARK? $ )")
# Before the quotation: `According to Venn,`, `Said Venn:`.
_ACCORDING = pattern(rf"ACCORDING {_SOURCE} (?: QUOTE [^SAY]* )? $")
_COLON_VERB_FIRST = pattern(rf"^ SAY {_SOURCE} [COLON COMMA] $")
_INTRODUCES = pattern("(?: COLON MARK? | SAY COMMA | QUOTE COMMA? SAY [^QUOTE SAY]{1,12} COMMA ) $")
# `And from Judge Orla Venn:`
_HANDS_OVER = pattern(
    "^ AND? PREPOSITION (?P<source> [HONORIFIC OFFICE JOB FIELD ORG PLACE]{0,4} PERSON ) COLON $"
)
# `a book titled`, `với chủ đề năm nay là`
_NAMED = pattern(
    "(?: NAMING (?: [WORD FIELD CAPITAL NUMBER]{0,3} | [^SAY]{0,3} IS ) COLON? | (?<!THE) UNIT ) $"
)
# `Sau bài viết "..."`, and the second title of `phim "..." hay "..."`
_WORK = pattern("(?: PREPOSITION [UNNAMED WORD]{1,2} | ^ [^SAY]* QUOTE [AND CONJUNCTION] ) $")
_IN_MID_CLAUSE = pattern("[WORD FIELD UNIT CAPITAL NAME NUMBER PREPOSITION AT OF BY] $")


def is_speech(clause: Clause, at: int, passage: Passage, lang: str) -> bool:
    """Whether the phrase at `at` is somebody's words, and no title, slogan or scare quote."""
    before, after = clause.kinds[max(0, at - _REACH) : at], clause.kinds[at + 1 : at + 2]
    is_sentence = passage.ending in ".,!?…"
    is_introduced = _INTRODUCES.search(before) is not None
    if _NAMED.search(before) and not (is_sentence and is_introduced):
        return False
    if _WORK.search(before) and passage.words[:1].isupper() and not is_sentence:
        return False
    words = passage.words.split()
    small = [word for word in words if not word.istitle()]
    if len(words) > max(1, 2 * len(small)) and all(len(word) <= 3 for word in small):
        return False
    is_long = len(words) >= _FEWEST_WORDS[lang]
    source = find_source(clause, at, passage)
    if is_introduced:
        return is_long or is_sentence or Kind.SAY in before[-8:]
    if before.strip(Kind.MARK):
        # With a capital, in the middle of another's words, it is the name of a show or a prize.
        is_name = passage.words[0].isupper() and not is_sentence and _IN_MID_CLAUSE.search(before)
        if is_name and not (after == Kind.COMMA and source and source.start > at):
            return False
        return is_long and source is not None and find_subject(clause.kinds, source) is not None
    if source:
        return is_long or is_sentence or after == Kind.COMMA
    return is_sentence or (is_long and after in (Kind.MARK, Kind.COMMA))


def find_source(clause: Clause, at: int, passage: Passage) -> Source | None:
    """Where the sentence gives the speaker of the quotation that is the phrase at `at`."""
    kinds = clause.kinds
    floor = max(0, at - _REACH)
    closes = passage.ending in ",!?." or kinds[at + 1 : at + 2] == Kind.COMMA
    verb = kinds.rfind(Kind.SAY, floor, at)
    is_introduced = verb >= 0 and kinds[at - 1] in (Kind.COLON, Kind.SAY)
    source = source_after(kinds, at + 1) if (closes or at == 0) and not is_introduced else None
    if source and (verb < 0 or find_subject(kinds, source)):
        return source
    if found := _COLON_VERB_FIRST.search(kinds, floor, at):
        return Source(*found.span("source"), follows_verb=True)
    # In `sau bình luận "..."`, the words are a noun, and may be anybody's.
    if verb == at - 1 and kinds[verb - 1 : verb] == Kind.PREPOSITION:
        return None
    if verb >= 0:
        # `"We will," said Venn, "if we can."`
        earlier = kinds.rfind(Kind.QUOTE, floor, verb)
        if earlier >= 0 and (source := source_after(kinds, earlier + 1)) and source.follows_verb:
            return source
        return Source(floor, verb)
    if found := _ACCORDING.search(kinds, floor, at):
        return Source(*found.span("source"), follows_verb=True)
    if kinds[at - 1 : at] == Kind.COLON:
        return Source(floor, at - 1)
    if at == 0 and (source := signature(kinds, 1)):
        return source
    if at == 0 and closes and (found := _ANY_VERB.match(kinds, 1)):
        return Source(*found.span("source"), follows_verb=True)
    # In `"too late" and "too little," she said`, the last quotation has the source of both.
    listed = _LISTED.match(kinds, at + 1)
    return (listed and source_after(kinds, listed.end())) or _source_at_end(kinds, at + 1)


def signature(kinds: str, at: int) -> Source | None:
    found = _SIGNED.match(kinds, at)
    return Source(*found.span("source"), follows_verb=True) if found else None


def source_after(kinds: str, at: int) -> Source | None:
    """As in `, said Venn` and `, Venn said`."""
    if found := _VERB_FIRST.match(kinds, at):
        return Source(*found.span("source"), follows_verb=True)
    if found := _VERB_LAST.match(kinds, at):
        return Source(*found.span("source"))
    if found := _RELAYED.match(kinds, at):
        return Source(*found.span("source"), follows_verb=True)
    return None


def source_pointed_to(kinds: str, *, is_same_line: bool) -> Source | None:
    """Of a sentence that says whose the quotation before it is."""
    if found := _POINTS_BACK.match(kinds):
        return Source(*found.span("source"), follows_verb=True)
    found = _SAID_SO.match(kinds)
    return Source(*found.span("source")) if found and (is_same_line or found["so"]) else None


def source_introducing(kinds: str) -> Source | None:
    """Of a sentence that reports speech, and may so lead into a quotation."""
    if kinds.endswith(Kind.SAY + Kind.COLON):
        return Source(max(0, len(kinds) - _REACH), len(kinds) - 2)
    verb = kinds.find(Kind.SAY, 1, _REACH)
    if verb > 0:
        return _source_at_end(kinds, 0) or Source(0, verb)
    if found := _HANDS_OVER.search(kinds):
        return Source(*found.span("source"), follows_verb=True)
    return Source(0, min(len(kinds) - 1, _REACH)) if kinds.endswith(Kind.COLON) else None


def _source_at_end(kinds: str, at: int) -> Source | None:
    found = _AT_END.match(kinds, at)
    return Source(*found.span("source"), follows_verb=True) if found else None
