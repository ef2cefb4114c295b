"""Within one article, points a short name or an acronym to the full name that it stands for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import regex

from ..text.language import is_vietnamese_syllable
from ..text.normalize import name_key, normalize, visible
from ..text.records import Document, Mention
from .languages import any_of, classes, words
from .names import GENERATIONS, SEXES, may_be_acronym, spells, split_address
from .rarity import has_family_name, is_given_name

ACRONYM = "acronym"
SHORT_NAME = "short_name"

_LAST_WORD = re.compile(r"(\w+)\.?\s*\Z")
_OPENING = re.compile(r"""["']?\s{0,3}\(\s?(?:(?:viết tắt|gọi tắt)(?: là)?:? |or )?["']?""")
_CLOSING = re.compile(r"""["'”]?\s?\)""")

_GENERATION = re.compile(rf",? (?=[A-Z])(?i:{any_of(GENERATIONS)})\b(?:(?<=r)\.)?")
_FIRM = re.compile(rf"(?i:{any_of(words('names', 'legal_forms', 'opening'))}) ")
_LAST_SYLLABLE = regex.compile(r" \p{Lu}\p{Ll}+\b(?! \p{Lu})")
_OVERRUN = regex.compile(r"((?:\p{Lu}\p{Ll}* )+\p{Lu}\p{Ll}*)(?: \p{Ll}+){1,2}")
_GIVEN_NAMES = classes("phrases", "sexes", ["en"])

_Name = tuple[str, str]
_Words = tuple[str, ...]
_key = lru_cache(maxsize=50_000)(name_key)


def resolve_references(document: Document, mentions: Sequence[Mention]) -> list[Mention]:
    outer = [
        index
        for index, mention in enumerate(mentions)
        if mention.origin != "pattern" and mention.parent is None
    ]
    people = [index for index in outer if mentions[index].label == "PER"]
    targets = {index: (at, SHORT_NAME) for index, at in _full_names(document, mentions, people)}
    if defined := _definitions(document, mentions, outer):
        acronyms = (index for index in outer if _name(mentions[index]) in defined)
        targets |= {index: (defined[_name(mentions[index])], ACRONYM) for index in acronyms}
    resolved = list(mentions)
    for index, mention in enumerate(mentions):
        at, rule = targets.get(index, (None, None))
        if at is not None:
            # A gazetteer's `Merkel` is not this article's, if the article's is somebody else.
            is_own = rule == SHORT_NAME or spells(mention.text, mentions[at].text)
            kb_id = None if is_own and mention.kb_id != mentions[at].kb_id else mention.kb_id
            resolved[index] = replace(mention, refers_to=at, refers_by=rule, kb_id=kb_id)
        elif mention.refers_to is not None:
            resolved[index] = replace(mention, refers_to=None, refers_by=None)
    return resolved


def made_whole(document: Document, mentions: Sequence[Mention]) -> list[Mention]:
    """Mends the ends that a tagger often gets wrong.

    It leaves out a son's `Jr.` and a name's last syllable, or takes in the verb after a name.
    """

    def whole(mention: Mention, following: Mention | None) -> Mention:
        if mention.label == "PER" and (overrun := _OVERRUN.fullmatch(mention.text)):
            return replace(mention, text=overrun[1], end_char=mention.start_char + overrun.end(1))
        if not (rest := _rest_of(mention, getattr(document, mention.field))):
            return mention
        end = mention.end_char + len(rest)
        if following and following.field == mention.field and following.start_char < end:
            return mention
        return replace(mention, text=mention.text + rest, end_char=end)

    def after(index: int) -> Mention | None:
        later = (each for each in mentions[index + 1 : index + 5] if each.parent != index)
        return next(later, None)

    return [whole(mention, after(index)) for index, mention in enumerate(mentions)]


def _rest_of(mention: Mention, text: str) -> str | None:
    if mention.label == "PER" and (found := _GENERATION.match(text, mention.end_char)):
        return found[0]
    if mention.parent is not None or not (last := _LAST_SYLLABLE.match(text, mention.end_char)):
        return None
    key = _key(mention.text)
    is_cut = key.count(" ") == 1 and has_family_name(key) and is_given_name(_key(last[0]))
    is_firm = mention.label == "ORG" and _FIRM.match(mention.text)
    return last[0] if is_firm or (is_cut and mention.label == "PER") else None


def _name(mention: Mention) -> _Name:
    return mention.label, _key(mention.text)


def _full_names(
    document: Document, mentions: Sequence[Mention], people: Sequence[int]
) -> Iterator[tuple[int, int]]:
    """Each mention of a short name, with the first of the one longer name that it can be."""
    called = {index: _called(document, mentions[index]) for index in people}
    first: dict[_Words, int] = {}
    sexes: dict[_Words, set[str]] = defaultdict(set)
    for index, (own, sex) in called.items():
        first.setdefault(own, index)
        sexes[own].update(filter(None, [sex]))
    longer: dict[_Words, set[_Words]] = defaultdict(set)
    for own in first:
        for short in _short_forms(own, document.lang):
            longer[short].add(own)
    for index, (own, sex) in called.items():
        # `Mrs Lindqvist` is not Erik. Without a title, it is whoever the titles elsewhere show.
        stated = {sex} if sex else sexes[own]
        possible = [each for each in longer.get(own, ()) if len(stated | _sexes(each, sexes)) < 2]
        # `Văn An` beside `Nguyễn Văn An` is no second candidate for `An`.
        fullest = [each for each in possible if each not in longer]
        others = (each for each in possible if each not in fullest)
        if len(fullest) == 1 and all(fullest[0] in longer[each] for each in others):
            yield index, first[fullest[0]]


def _called(document: Document, mention: Mention) -> tuple[_Words, str | None]:
    """The words of a name, and the sex that its title shows."""
    start = mention.start_char
    address, bare = split_address(visible(mention.text))
    before = normalize(getattr(document, mention.field)[max(0, start - 12) : start]).text
    title = match[1].casefold() if (match := _LAST_WORD.search(before + address)) else ""
    parts = (
        word.rstrip(".,") if word.rstrip(".,") in GENERATIONS else word.rstrip(",")
        for word in _key(bare).split()
    )
    return tuple(parts), SEXES.get(title)


def _sexes(name: _Words, stated: Mapping[_Words, set[str]]) -> set[str]:
    return stated[name] or set(filter(None, [_GIVEN_NAMES.get(name[0])]))


def _short_forms(name: _Words, lang: str | None) -> set[_Words]:
    bare = name[:-1] if name[-1:] and name[-1] in GENERATIONS else name
    # `Thomas Wexford` may be the father of `Thomas Wexford Jr.`, but `Wexford` may be either.
    forms = {name[-size:] for size in range(1 + (bare != name), min(len(name), 6))} | {bare[-1:]}
    # A Vietnamese name starts with the surname, by which nobody is called. A Chinese one is.
    is_chinese = len(name) == 3 and not has_family_name(" ".join(name))
    if name and (is_chinese or not (lang == "vi" and is_vietnamese_syllable(name[0]))):
        forms.add(name[:1])
        if len(bare) > 2 and not is_vietnamese_syllable(bare[-1]):
            forms.add((name[0], *name[len(bare) - 1 :]))  # without the middle names
    return forms - {name}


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
