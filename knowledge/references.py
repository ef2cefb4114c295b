"""Within one article, points a short name or an acronym to the full name that it stands for."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from ..text.language import is_vietnamese_syllable
from ..text.normalize import name_key, normalize
from ..text.records import Document, Mention
from .names import SEXES, may_be_acronym, spells

ACRONYM = "acronym"
SHORT_NAME = "short_name"

_LAST_WORD = re.compile(r"(\w+)\.?\s*\Z")
_OPENING = re.compile(r"""["']?\s{0,3}\(\s?(?:(?:viết tắt|gọi tắt)(?: là)?:? |or )?["']?""")
_CLOSING = re.compile(r"""["'”]?\s?\)""")

_Name = tuple[str, str]
_key = lru_cache(maxsize=50_000)(name_key)


def resolve_references(document: Document, mentions: Sequence[Mention]) -> list[Mention]:
    names = [index for index, mention in enumerate(mentions) if mention.origin != "pattern"]
    outer = [index for index in names if mentions[index].parent is None]
    people = [index for index in outer if mentions[index].label == "PER"]
    targets = {
        **{name: (at, SHORT_NAME) for name, at in _full_names(document, mentions, people).items()},
        **{name: (at, ACRONYM) for name, at in _definitions(document, mentions, outer).items()},
    }
    resolved = list(mentions)
    for index in outer if targets else ():
        mention = mentions[index]
        if found := targets.get(_name(mention)):
            at, rule = found
            # A gazetteer's `Merkel` is not this article's, if the article's is somebody else.
            is_own = rule == SHORT_NAME or spells(mention.text, mentions[at].text)
            kb_id = None if is_own and mention.kb_id != mentions[at].kb_id else mention.kb_id
            resolved[index] = replace(mention, refers_to=at, refers_by=rule, kb_id=kb_id)
    return resolved


def _name(mention: Mention) -> _Name:
    return mention.label, _key(mention.text)


def _full_names(
    document: Document, mentions: Sequence[Mention], people: Sequence[int]
) -> dict[_Name, int]:
    """For each short name, the one longer name that starts or ends with it."""
    first: dict[_Name, int] = {}
    words: dict[_Name, tuple[str, ...]] = {}
    sexes: dict[_Name, set[str]] = defaultdict(set)
    for index in people:
        mention = mentions[index]
        name = _name(mention)
        first.setdefault(name, index)
        own = tuple(name[1].split())
        start = mention.start_char
        before = normalize(getattr(document, mention.field)[max(0, start - 12) : start]).text
        title = match[1].casefold() if (match := _LAST_WORD.search(before)) else ""
        # `Anh` is a given name too, so only lower case makes it a title within the name.
        if len(own) > 1 and own[0].rstrip(".") in SEXES and not mention.text.startswith("Anh"):
            title, own = own[0].rstrip("."), own[1:]
        words[name] = own
        if title in SEXES:
            sexes[name].add(SEXES[title])

    longer: dict[tuple[str, ...], set[_Name]] = defaultdict(set)
    for name, own in words.items():
        for size in range(1, min(len(own), 6)):
            longer[own[-size:]].add(name)
            # A Vietnamese name starts with the surname, by which nobody is called.
            if size == 1 and not (document.lang == "vi" and is_vietnamese_syllable(own[0])):
                longer[own[:1]].add(name)
    found = {}
    for name, own in words.items():
        # `Văn An` beside `Nguyễn Văn An` is no second candidate for `An`.
        fullest = [each for each in longer.get(own, ()) if words[each] not in longer]
        if len(fullest) == 1 and len(sexes[name] | sexes[fullest[0]]) < 2:
            fitting = (words[each] for each in longer[own] if each != fullest[0])
            if all(fullest[0] in longer[each] for each in fitting):
                found[name] = first[fullest[0]]
    return found


def _definitions(
    document: Document, mentions: Sequence[Mention], outer: Sequence[int]
) -> dict[_Name, int]:
    """Acronyms that stand in brackets after their full name, or before it."""
    meanings: dict[_Name, dict[_Name, int]] = defaultdict(dict)
    for left, right in pairwise(outer):
        before, within = mentions[left], mentions[right]
        if (before.field, before.label) != (within.field, within.label) or before.label == "PER":
            continue
        text = getattr(document, before.field)
        if not 0 < within.start_char - before.end_char < 30:
            continue
        gap = normalize(text[before.end_char : within.start_char]).text
        if not (_OPENING.fullmatch(gap) and _CLOSING.match(text, within.end_char)):
            continue
        for short, full in ((right, left), (left, right)):
            acronym, name = mentions[short].text, mentions[full].text
            if not may_be_acronym(acronym) or len(name.split()) < 2:
                continue
            # Vietnamese news keeps foreign acronyms: `Tổ chức Y tế Thế giới (WHO)`.
            is_foreign = short == right and acronym.isascii() and before.label == "ORG"
            if spells(acronym, name) or (is_foreign and document.lang == "vi"):
                meanings[_name(mentions[short])].setdefault(_name(mentions[full]), full)
    return {name: min(full.values()) for name, full in meanings.items() if len(full) == 1}
