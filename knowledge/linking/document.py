"""Links a document in rounds: the plain names first, and then those that they help to settle."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ...text.language import is_vietnamese_syllable
from ...text.normalize import visible
from ...text.records import Mention
from ..base import Bases, Item
from ..base.offices import ID_PREFIX
from ..names import folded, spells
from ..references import ACRONYM
from ..tagged import TaggedDocument
from ..topics import TEAM_SPORTS
from .candidates import NAME, SHORT_FORM, Candidate, candidates
from .context import Context
from .cues import cues_of
from .offices import office_in_context, offices_called
from .people import namesake_features
from .teams import country_among, is_team, may_be_team, meanings_in_sport, national_team
from .weighing import ENOUGH, Choice, Name, choose, score

GAZETTEER, REFERENCE, LONGER_NAME = "gazetteer", "reference", "longer_name"

# The score that a link needs in each round.
_ROUNDS = (6.0, ENOUGH)
_SURE_SCORE = 0.7
_KNOWN_NAME = 6.0
_WORD_BEFORE = re.compile(r"(?<!\w)\w[\w.]*[ \-]\Z")
_WORDS_AFTER = re.compile(r"([ \-][A-ZĐ]\w*)([ \-][A-ZĐ]\w*)?")

_visible = lru_cache(maxsize=50_000)(visible)


class Link(NamedTuple):
    item: Item
    linked_by: str


def link_document(
    tagged: TaggedDocument, bases: Bases, skip: Collection[int] = ()
) -> list[Link | None]:
    """A link or None for each mention. `skip` holds the indexes of bylines and credits."""
    mentions = tagged.mentions
    links: list[Link | None] = [None] * len(mentions)
    context = Context(tagged.document, bases)
    wanted = [
        index
        for index, mention in enumerate(mentions)
        if mention.origin != "pattern" and index not in skip
    ]
    names: defaultdict[Name, list[int]] = defaultdict(list)
    for index in wanted:
        mention = mentions[index]
        if mention.kb_id:
            link = links[index] = Link(_listed_item(mention, bases), GAZETTEER)
            context.add(folded(mention.text), link.item)
        elif mention.refers_to in (None, index) or mention.refers_by == ACRONYM:
            names[_name(tagged, index, bases)].append(index)
    for name, link in _Linker(tagged, context, names).links().items():
        for index in names[name]:
            is_longer = name.text != _visible(mentions[index].text)
            links[index] = link._replace(linked_by=LONGER_NAME) if is_longer else link
    _follow_references(tagged, wanted, links)
    return links


def _listed_item(mention: Mention, bases: Bases) -> Item:
    kb_id = mention.kb_id or ""
    return bases.item(kb_id) or Item(
        kb_id=kb_id, label=mention.label, name=_visible(mention.text), is_users=True
    )


def _name(tagged: TaggedDocument, index: int, bases: Bases) -> Name:
    mention = tagged.mentions[index]
    text = getattr(tagged.document, mention.field)
    outer = None if mention.parent is None else tagged.mentions[mention.parent]
    for start, end in _wider_spans(mention, text):
        # Inside the club `Đà Nẵng`, a stray `Đà` is the club too.
        is_outer = outer and (start, end) == (outer.start_char, outer.end_char)
        if is_outer and _is_stray(mention, bases):
            return _name(tagged, mention.parent or 0, bases)
        known = [each for each in candidates(bases, text[start:end], True) if each.rule == NAME]
        best = max(known, key=lambda each: each.merit, default=None)
        # Inside `Sheffield United`, `Sheffield` is still the city.
        fits = best and (mention.parent is None or best.item.label == mention.label)
        if best and fits and best.merit >= _KNOWN_NAME:
            mention = replace(
                mention, start_char=start, end_char=end, text=text[start:end], label=best.item.label
            )
            break
    written, cues = _visible(mention.text), cues_of(tagged, index, mention)
    return Name(written, folded(written), mention.label, cues, mention.score >= _SURE_SCORE)


def _is_stray(inner: Mention, bases: Bases) -> bool:
    """Whether it is one syllable of a name, and no name by itself as `Nga` in `Tuyển Nga` is."""
    written = _visible(inner.text)
    is_syllable = written == "TP" or is_vietnamese_syllable(written.lower())
    return is_syllable and all(each.rule != NAME for each in candidates(bases, written))


def _wider_spans(mention: Mention, text: str) -> Iterator[tuple[int, int]]:
    """The name with the words beside it that the tagger left out: `Man` and `Utd`."""
    if mention.label == "PER":
        return
    start, end = mention.start_char, mention.end_char
    if after := _WORDS_AFTER.match(text, end):
        if after[2]:
            yield start, after.end()
        yield start, after.end(1)
    if text[max(0, start - 1) : start] in (" ", "-"):
        before = _WORD_BEFORE.search(text, max(0, start - 16), start)
        # `cửa` belongs to `khẩu Mộc Bài`, but `the` to no name.
        is_cut = before and (before[0][0].isupper() or mention.text[0].islower())
        if before and is_cut and before[0] != "The ":
            yield before.start(), end
        elif before and not is_cut and not before[0].isascii():
            # A Vietnamese name has one capital for two syllables: `Ngoại hạng` and `Anh`.
            first = _WORD_BEFORE.search(text, max(0, before.start() - 16), before.start())
            if first and first[0][0].isupper():
                yield first.start(), end


def _follow_references(tagged: TaggedDocument, wanted: list[int], links: list[Link | None]) -> None:
    """A short name is its full name. An acronym and the name that it stands for link together."""
    mentions = tagged.mentions
    full_names: dict[str, Link] = {}
    for index in wanted:
        mention, link = mentions[index], links[index]
        if link and mention.refers_by == ACRONYM and mention.refers_to is not None:
            full = mentions[mention.refers_to]
            if not links[mention.refers_to] and _shares_words(full.text, link.item):
                full_names[full.text] = Link(link.item, REFERENCE)
    for index in wanted if full_names else ():
        links[index] = links[index] or full_names.get(mentions[index].text)
    for index in wanted:
        mention = mentions[index]
        if mention.refers_to not in (None, index) and not mention.kb_id:
            link = links[mention.refers_to or 0]
            if not (link and links[index] and _cannot_abbreviate(mention.text, link.item)):
                links[index] = link and Link(link.item, REFERENCE)


def _cannot_abbreviate(acronym: str, item: Item) -> bool:
    """`EVFTA` follows `Liên minh châu Âu` because that ends the treaty's name."""
    return not any(folded(acronym) == folded(own) or spells(acronym, own) for own in item.names())


def _shares_words(name: str, item: Item) -> bool:
    """Whether a name that the base lacks may be this item's: `ACB` has several meanings."""
    words = set(folded(name).split())
    if item.name_vi is None and not name.isascii():
        return item.fame >= 5.5  # a translation cannot be compared
    return any(2 * len(words & set(folded(own).split())) > len(words) for own in item.names())


class _Linker:
    def __init__(
        self, tagged: TaggedDocument, context: Context, names: dict[Name, list[int]]
    ) -> None:
        self._tagged = tagged
        self._context = context
        self._indexes: defaultdict[str, list[int]] = defaultdict(list)
        for name, indexes in names.items():
            self._indexes[name.key] += indexes
        # What is said beside `Brown` is said of `James Brown`.
        full_names = {index: name.key for name, indexes in names.items() for index in indexes}
        for index, mention in enumerate(tagged.mentions):
            if (
                mention.label == "PER"
                and mention.refers_to in full_names
                and index not in full_names
            ):
                self._indexes[full_names[mention.refers_to]].append(index)
        self._meanings = {
            name: meanings
            for name in names
            if (meanings := self._candidates(name)) or offices_called(name)
        }
        self._namesake_scores: dict[tuple[str, str, str | None], float] = {}
        self._bodies = {name.key for name in names if name.label == "ORG"}
        # `Trump` is not the president in an article on several Trumps, nor `Jordan` a country.
        self._parts_of_names = {
            part
            for name in names
            if name.label == "PER" and len(words := name.key.split()) > 1
            for part in (words[0], words[-1], " ".join(words[-2:]))
            if part != name.key
        }

    def links(self) -> dict[Name, Link]:
        links: dict[Name, Link] = {}
        for enough in _ROUNDS:
            for name in self._meanings:
                if name not in links and (choice := self._choose(name, enough)):
                    links[name] = Link(choice.candidate.item, choice.candidate.rule)
            for name, link in links.items():
                self._context.add(name.key, link.item)
        # The early links were made on less evidence than there is now.
        for name, meanings in self._meanings.items():
            is_plain = len(meanings) == 1 and meanings[0].rule != SHORT_FORM
            if name not in links or not is_plain or self._context.sport:
                links.pop(name, None)
                if choice := self._choose(name, ENOUGH):
                    links[name] = Link(choice.candidate.item, choice.candidate.rule)
        return links

    def _candidates(self, name: Name) -> tuple[Candidate, ...]:
        bases, fuller = self._context.bases, name.cues.fuller_name
        found = fuller and candidates(bases, fuller)
        return found or candidates(bases, name.text, name.label == "PER")

    def _choose(self, name: Name, enough: float) -> Choice | None:
        meanings, context = self._meanings[name], self._context
        if office := office_in_context(name, context):
            return office
        if not meanings or self._is_part_of_a_name(name):
            return None
        if may_be_team(name, meanings, context) and not name.cues.plays:
            team = national_team(meanings, context)
            is_listed = team and not team.item.kb_id.startswith(ID_PREFIX)
            return Choice(team, team.merit) if team and is_listed else None
        if is_team(name, context, is_also_body=name.key in self._bodies):
            choice = self._weigh(name._replace(label="ORG"), meanings, enough)
            # Where the side is in doubt, the country that it plays for is still right.
            if choice or context.document.lang == "en" or not country_among(meanings):
                return choice
        elif name.cues.stands_alone and context.sport in TEAM_SPORTS:
            choice = self._weigh(name._replace(label="ORG"), meanings, enough)
            if choice and choice.candidate.item.is_team:
                return choice
        return self._weigh(name, meanings, enough)

    def _is_part_of_a_name(self, name: Name) -> bool:
        if name.key not in self._parts_of_names:
            return False
        # `Anh`, `Nga` and `Mỹ` end many Vietnamese names.
        is_doubtful_place = self._context.document.lang == "en" and not name.cues.is_location
        return name.label == "PER" or (name.label == "LOC" and is_doubtful_place)

    def _weigh(self, name: Name, meanings: tuple[Candidate, ...], enough: float) -> Choice | None:
        context = self._context
        if context.sport in TEAM_SPORTS:
            meanings = meanings_in_sport(name, meanings, context)
        choices = [
            Choice(each, score(each, name, context) + self._namesake_score(each.item, name))
            for each in meanings
        ]
        return choose(choices, name, enough)

    def _namesake_score(self, item: Item, name: Name) -> float:
        if item.label != "PER":
            return 0
        key = (item.kb_id, name.key, self._context.sport)
        if key not in self._namesake_scores:
            indexes = self._indexes[name.key]
            found = namesake_features(item, name.key, indexes, self._tagged, self._context)
            self._namesake_scores[key] = sum(each.weight for each in found)
        return self._namesake_scores[key]
