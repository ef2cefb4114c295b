"""Warnings about a record that is read all the same. None of them quotes the record's text."""

import re
from collections.abc import Iterator
from typing import Any

from ...text.language import visible_opening
from ...text.normalize import name_key
from ...text.records import FIELDS, Document
from .raw import ReadOptions
from .roles import field_key, names_for, usual_names
from .values import has_words, strings_in
from .wrappers import LIST_NAMES, holds_articles

_SAMPLE_CHARS = 3000
_LONG_WORDS = 30
_SENTENCE_WORDS = 6
_TRAILING = f"[\x80-\xbf{bytes(range(0x80, 0xA0)).decode('cp1252', 'ignore')}]"
# For each cause: its signs, how many are enough, and the warning.
_GARBLINGS = [
    (
        # In `ĐÃ…` and `“XÃ”`, the capital before shows that the letter is meant.
        re.compile(
            rf"(?:(?<![^\W\d_a-z])Ã|[ÄÆ]|á[º»]|â[€\x80]|Ã(?=.[a-z])){_TRAILING}(?<!Ä[”’“…»\xa0])"
        ),
        1,
        "the text is garbled: it is UTF-8 that was once read as Latin-1 or Windows-1252; "
        "check --encoding, or export it again",
    ),
    (
        re.compile(r"(?<!\w)®[^\W\d_]|[a-zA-Z][¨©ª«¬µ¸¹¶·¾][a-z]|[a-z]µ|\xad[êíî¬]"),
        3,
        "the text is garbled: it is in TCVN3 (ABC), an old Vietnamese font encoding; "
        "convert it to Unicode",
    ),
    (
        re.compile(
            r"[aeouyôö][øùûõï](?<!aï)(?<!où)(?<!aû)|(?:[aeo][äå]|[ae][àáã])(?:[nmtcpiu]\b|n[gh])|öô|\bñ"
        ),
        4,
        "the text is garbled: it is in VNI, an old Vietnamese font encoding; convert it to Unicode",
    ),
    (
        re.compile(r"\ufffd|(?<![\w/.?=-])[A-Za-z]{1,3}\?{1,2}(?:[cimnoptuy]|n[gh]|ch)(?![\w=])"),
        3,
        "the text is garbled: letters were replaced by ? or U+FFFD when it was saved; "
        "export it again as UTF-8",
    ),
]


def garbling(document: Document) -> str | None:
    sample = "\n".join((getattr(document, name) or "")[:_SAMPLE_CHARS] for name in FIELDS)
    for signs, enough, warning in _GARBLINGS:
        count = len(signs.findall(sample))
        if count >= enough + len(sample) // 1000 * (enough > 1):
            return warning
    return None


def untagged_fields(
    document: Document, rest: dict[str, Any], options: ReadOptions
) -> Iterator[str]:
    """A warning for each of the other fields that holds prose which the document lacks."""
    tagged = [getattr(document, name) or "" for name in FIELDS]
    declined = () if names_for("lead", options) else usual_names("lead")
    # With no text, even a sentence may be the text under a name that is not known.
    least = _LONG_WORDS if document.text else _SENTENCE_WORDS
    for name, value in rest.items():
        if field_key(name) in (*declined, *usual_names("date")):
            continue
        if field_key(name) in LIST_NAMES and holds_articles(value, options):
            yield (
                f"the record has text of its own and more records in its field {name}, "
                "which are not tagged; if those are the articles, export them alone"
            )
            continue
        passages = [each for each in strings_in(value) if has_words(each, _SENTENCE_WORDS)]
        if not has_words(" ".join(passages), least) or all(each in tagged for each in passages):
            continue
        opening = visible_opening(max(passages, key=len))
        if has_words(opening, _SENTENCE_WORDS) and not _is_copy(opening, tagged):
            yield (
                f"the field {name} holds long text that is not tagged; "
                "--text-field or --lead-field can name it"
            )


def _is_copy(opening: str, tagged: list[str]) -> bool:
    """Whether a field opens like one that is tagged, as the same text with markup does."""
    own = name_key(opening)
    others = [name_key(visible_opening(each)) for each in tagged if each]
    is_text_within = has_words(others[-1], _SENTENCE_WORDS) and bool(tagged[-1])
    return any(own[:60] in each for each in others) or (is_text_within and others[-1][:60] in own)
