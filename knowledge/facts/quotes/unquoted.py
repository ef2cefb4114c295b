"""Headlines and interviews of the form `Name: statement`, which have no quotation marks."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ...tagged import TaggedDocument
from ..phrases import names_by_sentence, read_clause
from ..phrases.kinds import Kind, pattern
from ..phrases.lexicon import Lexicon

_COLON = re.compile(r"[^\S\n]?:[^\S\n]+(?P<words>[^\n|]*[^\s|])")
_LONGEST_LEAD = 120
_FEWEST_WORDS = 4
_SPEAKER = pattern(
    """COMMA? (?: [HONORIFIC OFFICE JOB FORMER DEPUTY] [HONORIFIC OFFICE JOB DEPUTY FIELD UNIT ORG
        PLACE NAME CAPITAL COMMA]* | [ORG PLACE FIELD NAME]{1,3} [OFFICE JOB]{1,2} )? PERSON"""
)


class Statement(NamedTuple):
    field: str
    start: int
    end: int
    speaker: int


def find_statements(tagged: TaggedDocument, lexicon: Lexicon) -> Iterator[Statement]:
    """A headline's `Name:` may only give its topic, so something else must show that they speak."""
    names = [
        (index, found)
        for index, mention in enumerate(tagged.mentions)
        if mention.label == "PER" and mention.parent is None
        if (found := _COLON.match(getattr(tagged.document, mention.field), mention.end_char))
    ]
    turns = Counter(tagged.mentions[index].text for index, _ in names)
    by_sentence = names_by_sentence(tagged) if names else {}
    for index, found in names:
        mention, text = tagged.mentions[index], found.string
        start = text.rfind("\n", 0, mention.start_char) + 1
        words = found["words"].lower().split()
        if mention.start_char - start > _LONGEST_LEAD or len(words) < _FEWEST_WORDS:
            continue
        own = by_sentence[mention.field, mention.sentence_index]
        known = [each for each in own if start <= each.start and each.end <= mention.end_char]
        lead = read_clause(text, start, mention.end_char, known, lexicon)
        has_title = Kind.OFFICE in lead.kinds or any(
            each.key in lexicon.speakers for each in lead.phrases
        )
        is_topic = words[0] in lexicon.topics or words[-1].endswith("?")
        is_interview = mention.field == "text" and turns[mention.text] > 1
        speaks = is_interview or not lexicon.first_person.isdisjoint(words)
        if _SPEAKER.fullmatch(lead.kinds) and (speaks or (has_title and not is_topic)):
            yield Statement(mention.field, *found.span("words"), index)
