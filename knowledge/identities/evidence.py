"""What an article says about a person that could tell them from a namesake."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

from ...text.normalize import name_key, strip_diacritics
from ...text.records import Mention
from ..base import Item
from ..descriptions import describe, has_accusation
from ..facts import Post
from ..facts.offices import title_key
from ..names import spelling_of, split_unit
from ..tagged import TaggedDocument
from ..topics import occupation_at, occupations_in, opening_of, subject_of
from .wording import Wording

_OCCUPATION_AT = {"company": "business", "school": "education", "agency": "government"}
_MOST_NAMES = 12
_MOST_MENTIONS = 8
# Of the items that are this well known, a country says nothing of who is meant.
_COMMONPLACE = ("country", "outlet")


class Evidence(NamedTuple):
    occupations: tuple[str, ...] = ()
    """By their titles and employers: `government`, `sport`."""
    titles: tuple[str, ...] = ()
    employers: tuple[str, ...] = ()
    """The organisations at which they hold or held a post."""
    places: tuple[str, ...] = ()
    """Where those are, and where they live."""
    people: tuple[int, ...] = ()
    """The hashes of the nearest names of other people."""
    things: tuple[int, ...] = ()
    """The same for organisations, places and the rest."""
    born: int | None = None
    sex: str | None = None
    topic: str | None = None
    day: int | None = None
    """The article's, as an ordinal."""
    is_accused: bool = False
    wording: str = ""


def evidence_of_people(
    tagged: TaggedDocument,
    people: Mapping[str, Sequence[int]],
    posts: Sequence[Post[int]],
    items: Sequence[Item | None],
    accused: Collection[int],
) -> dict[str, Evidence]:
    """`people` gives the mentions of each person, by any key. `items` are the mentions' links.

    `accused` are the mentions that are the subject of an adverse event.
    """
    if not people:
        return {}
    document, opening = tagged.document, opening_of(tagged.document)
    wording, topic = None, subject_of(opening).topic
    has_case = has_accusation(opening.lower())
    names = _Names(tagged, items)
    held = defaultdict(list)
    for post in posts:
        held[post.person].append(post)
    found = {}
    for person, indexes in people.items():
        mentions = [tagged.mentions[index] for index in indexes[:_MOST_MENTIONS]]
        described = describe(tagged, indexes)
        career = _Career(tagged, items, [post for index in indexes for post in held[index]])
        occupations = tuple(sorted(described.occupations | career.occupations))
        is_vietnamese = spelling_of("PER", mentions[0].text).is_vietnamese
        # Articles that agree on a well-known foreigner share one sense, which keeps them cheap.
        if items[indexes[0]] and not is_vietnamese and not described.is_accused:
            found[person] = Evidence(occupations, *career.keys()[:2])
            continue
        wording = wording or Wording(document)
        career.places.update(_place(tagged.mentions[index].text) for index in described.homes)
        # A brief report of a case seldom names anybody but the accused and their officials.
        is_suspect = has_case and is_vietnamese and not occupations and not career.titles
        found[person] = Evidence(
            occupations,
            *career.keys(),
            *names.nearest(indexes),
            born=described.born,
            sex=described.sex,
            topic=topic,
            day=document.published.toordinal() if document.published else None,
            is_accused=described.is_accused or is_suspect or any(at in accused for at in indexes),
            wording=wording.around(mentions),
        )
    return found


class _Career:
    """What one person's posts show."""

    def __init__(
        self, tagged: TaggedDocument, items: Sequence[Item | None], posts: Sequence[Post[int]]
    ) -> None:
        self.titles = {title_key(post.title) for post in posts if post.title}
        self.occupations = {each for title in self.titles for each in occupations_in(title)}
        self.employers: set[str] = set()
        self.places: set[str] = set()
        for at in {post.organisation for post in posts if post.organisation is not None}:
            body, item = tagged.mentions[at], items[at]
            inner = (each for each in tagged.mentions[at : at + 5] if each.parent == at)
            if not (item and item.kind == "country"):
                self.places.update(
                    _place(each.text) for each in (body, *inner) if each.label == "LOC"
                )
            if body.label != "LOC":
                self._add_employer(
                    body if body.refers_to is None else tagged.mentions[body.refers_to], item
                )

    def keys(self) -> tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
        return tuple(sorted(self.titles)), tuple(sorted(self.employers)), tuple(sorted(self.places))

    def _add_employer(self, name: Mention, item: Item | None) -> None:
        key = spelling_of("ORG", item.name if item and item.name else name.text).key
        # English news leaves out the diacritics.
        self.employers.add(strip_diacritics(key))
        listed = item and ("sport" if item.is_team else _OCCUPATION_AT.get(item.kind or ""))
        occupation = listed or occupation_at(f"{key} {name_key(name.text)}")
        if occupation and occupation != "society":
            self.occupations.add(occupation)


class _Names:
    """The hashes of an article's names."""

    def __init__(self, tagged: TaggedDocument, items: Sequence[Item | None]) -> None:
        self._mentions, self._items = tagged.mentions, items

    def nearest(self, own: Sequence[int]) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Of people and of things, outwards from the person's first mention in the text."""
        people: dict[int, None] = {}
        things: dict[int, None] = {}
        others = set(range(len(self._mentions))) - set(own)
        for index in sorted(others, key=lambda index: (abs(index - own[0]), index)):
            found = people if self._mentions[index].label == "PER" else things
            if len(found) < _MOST_NAMES:
                found.update(dict.fromkeys(self._hashes(index)))
            elif len(people) == len(things):
                break
        return tuple(sorted(people)), tuple(sorted(things))

    def _hashes(self, index: int) -> Iterator[int]:
        mention, item = self._mentions[index], self._items[index]
        if mention.origin == "pattern" or (item and item.kind in _COMMONPLACE):
            return
        spelling = spelling_of(mention.label, mention.text)
        if mention.label != "PER":
            yield crc32((item.kb_id if item else spelling.block).encode(errors="replace"))
        elif " " in spelling.key:
            yield crc32(spelling.block.encode(errors="replace"))


def _place(name: str) -> str:
    key = spelling_of("LOC", name).key
    return strip_diacritics((split_unit(key) or ("", key))[1])
