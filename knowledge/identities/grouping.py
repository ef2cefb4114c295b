"""Decides which senses of a block are one identity. The order of the articles plays no part."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ...text.normalize import strip_diacritics
from ..names import UNITS, split_unit
from .sense import Sense

# The share of the articles that one reading of a short name needs over all the others.
_MAJORITY = 0.9
# A bare name this many times commoner than its district or city mostly means something else.
_MOST_USES = {"district": 5, "major": 30}
# Stars go by their given names, and are seldom in the news for anything else.
_STARS = frozenset({"sport", "arts"})
# Walks of life that one person often has at once.
_AKIN = [{"education", "health"}, {"youth", "sport"}, {"youth", "arts"}, {"business", "farming"}]
# In these, people stay with one employer, so another employer shows another person.
_SETTLED = frozenset({"business", "education", "health", "youth"})
_COMMON_WORDS = frozenset(
    "bệnh viện đa khoa trường đại học cao đẳng thpt thcs tiểu ngân hàng đầu tư phát triển thương "
    "mại dịch vụ xây dựng sản xuất việt nam quốc tế gia và thành phố trung tâm".split()
)
# Each of a name's senses is compared with this many of its best known bearers.
_MOST_BEARERS = 50


@dataclass(eq=False)
class Group:
    """The senses of one identity, with all that they say of it."""

    senses: list[Sense] = field(default_factory=list)
    articles: int = 0
    walks: set[str] = field(default_factory=set)
    topics: set[str] = field(default_factory=set)
    bodies: set[str] = field(default_factory=set)
    places: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, sense: Sense, articles: int) -> "Group":
        walks, bodies, places, topic = sense.evidence
        return cls([sense], articles, set(walks), {topic} - {""}, set(bodies), set(places))

    @property
    def head(self) -> Sense:
        """The sense that the others joined."""
        return self.senses[0]

    def absorb(self, other: "Group") -> None:
        self.senses += other.senses
        self.articles += other.articles
        self.walks |= other.walks
        self.topics |= other.topics
        self.bodies |= other.bodies
        self.places |= other.places


def group_block(articles: Mapping[Sense, int]) -> list[Group]:
    """Group a block's senses, given the number of articles that have each."""
    items: dict[str, Group] = {}
    named: dict[str, list[Group]] = defaultdict(list)
    for sense in sorted(articles, key=lambda each: (-articles[each], each)):
        group = Group.of(sense, articles[sense])
        if not sense.kb_id:
            named[sense.key].append(group)
        elif items.setdefault(sense.kb_id, group) is not group:
            items[sense.kb_id].absorb(group)
    _restore_diacritics(named)
    if next(iter(articles)).label == "PER":
        return _people(list(items.values()), named)
    things = {key: _as_one(groups) for key, groups in named.items()}
    _join_bare_place(things)
    return [*items.values(), *things.values()]


def _as_one(groups: Sequence[Group]) -> Group:
    for other in groups[1:]:
        groups[0].absorb(other)
    return groups[0]


def _articles(groups: Iterable[Group]) -> int:
    return sum(group.articles for group in groups)


def _restore_diacritics(named: dict[str, list[Group]]) -> None:
    """`Nguyen Van An`, from English news, is the one name with diacritics that fits it."""
    fitting = defaultdict(list)
    for key in named:
        if not key.isascii():
            fitting[strip_diacritics(key)].append(key)
    for bare, keys in fitting.items():
        plain = [group for group in named.get(bare, ()) if group.head.is_plain]
        # In text that has diacritics, `Thanh Lan` is spelt in full, and is not `Thành Lân`.
        if len(keys) == 1 and plain and len(plain) == len(named[bare]):
            named[keys[0]] += named.pop(bare)


def _join_bare_place(things: dict[str, Group]) -> None:
    """`Gia Lâm` is `huyện Gia Lâm`. A commune's name recurs too often for that."""
    prefixed = {key: parts for key in things if (parts := split_unit(key))}
    for name in sorted({name for _, name in prefixed.values()} & things.keys()):
        readings = {prefix: things[key] for key, (prefix, bare) in prefixed.items() if bare == name}
        prefix = max(sorted(readings), key=lambda each: readings[each].articles)
        best = readings[prefix]
        if (
            best.head.label == "LOC"
            and name not in prefixed
            and not name.isdigit()
            and (" " in name or (UNITS[prefix] == "major" and best.articles > 1))
            and best.articles >= _MAJORITY * _articles(readings.values())
            and things[name].articles <= _MOST_USES.get(UNITS[prefix], 0) * best.articles
        ):
            best.absorb(things.pop(name))


def _people(items: list[Group], named: Mapping[str, list[Group]]) -> list[Group]:
    """Longer names go first, so that a short one is weighed against all that it may stand for."""
    people = list(items)
    by_opening = defaultdict(list)
    for item in items:
        by_opening[item.head.key[:1]].append(item)
    for key in sorted(named, key=lambda each: (-each.count(" "), -len(each), each)):
        is_vietnamese = named[key][0].head.is_vietnamese
        may_be_ending = key.count(" ") < (2 if is_vietnamese else 1)
        others = people if may_be_ending else by_opening[key[:1]]
        opening = "" if may_be_ending or named[key][0].head.is_plain else key.partition(" ")[0]
        fuller = [
            each
            for each in others
            if each.head.key.startswith(opening) and may_stand_for(named[key][0].head, each.head)
        ]
        for person in _namesakes(named[key]):
            if (full := _fuller_name(person, fuller)) is not None:
                full.absorb(person)
            else:
                people.append(person)
                by_opening[key[:1]].append(person)
    return people


def may_stand_for(short: Sense, full: Sense) -> bool:
    """`C. Ronaldo` for `Cristiano Ronaldo`, `Quang Hải` for `Nguyễn Quang Hải`, or equal names."""
    words, whole = short.key.split(), full.key.split()
    if short.is_plain:
        whole = strip_diacritics(full.key).split()
    if short.is_vietnamese and full.is_vietnamese:
        return words == whole or (len(words) == 2 and words == whole[-2:])
    if len(words) == 2 and all(len(word) == 1 for word in whole[1:-1]):
        whole = [whole[0], *whole[1:][-1:]]  # middle initials come and go
    if len(words) == 1:
        return words == whole[-1:]
    return len(words) == len(whole) and all(
        word in (other, other[0]) for word, other in zip(words, whole, strict=True)
    )


def _fuller_name(person: Group, fuller: Sequence[Group]) -> Group | None:
    possible = [each for each in fuller if not differ(person, each)]
    if not possible:
        return None
    best = max(possible, key=lambda each: each.articles)
    own, words = person.head, person.head.key.split()
    if len(possible) > 1 and (len(words) > 1 or best.articles < _MAJORITY * _articles(possible)):
        return None
    shared = (person.walks | person.topics) & (best.walks | best.topics)
    if _share_a_body(person, best):
        return best
    if own.is_vietnamese:
        return best if shared & _STARS else None
    # The linker has seen this name, and was not sure. A surname alone says little, too.
    needs_more = len(words) == 1 or (best.head.kb_id and own.key == best.head.key)
    return best if shared or not needs_more else None


def _namesakes(groups: list[Group]) -> list[Group]:
    """The people who bear one name. An article that ties two of them together makes them one."""
    if len(groups) == 1 or groups[0].head.scope:
        return [_as_one(groups)]
    people: list[Group] = []
    # Those who are known by a post come first, and of them those with several.
    for group in sorted(groups, key=lambda each: (-len(each.bodies), -len(each.walks))):
        fitting = [person for person in people[:_MOST_BEARERS] if not differ(group, person)]
        tied = [person for person in fitting if _share_a_body(group, person)]
        if not fitting:
            people.append(group)
            continue
        best = max(tied or fitting, key=lambda each: (_agreement(group, each), each.articles))
        best.absorb(group)
        for other in tied:
            if other is not best:
                best.absorb(other)
                people.remove(other)
    return people


def _agreement(one: Group, other: Group) -> int:
    fields = (one.walks | one.topics) & (other.walks | other.topics)
    return len(fields) + len(one.places & other.places)


def differ(one: Group, other: Group) -> bool:
    """Whether the two are clearly different people. Vietnamese names recur far more than others."""
    if _share_a_body(one, other):
        return False
    walks = one.walks | other.walks
    if one.walks and other.walks and not one.walks & other.walks:
        return not any(walks <= akin for akin in _AKIN) or bool(one.bodies and other.bodies)
    if not one.head.is_vietnamese:
        return False
    if one.places and other.places and "sport" not in walks:
        if not one.places & other.places:
            return True
        if "government" in one.walks & other.walks:
            return False
    if one.bodies and other.bodies and walks <= _SETTLED:
        # A body of no known kind may be a department of the other, or its earlier name.
        return bool(one.walks and other.walks) or not _agreement(one, other)
    # Stars have businesses, and business pages write of clubs.
    mine, theirs = (
        (each.walks or each.topics) - (set() if each.bodies else {"business"})
        for each in (one, other)
    )
    return bool(mine and theirs and not mine & theirs and (mine <= _STARS or theirs <= _STARS))


def _share_a_body(one: Group, other: Group) -> bool:
    return any(_alike(one.bodies, other.bodies))


def _alike(bodies: set[str], others: set[str]) -> Iterator[bool]:
    """`Bệnh viện Việt Đức` is like `Bệnh viện Hữu nghị Việt Đức`."""
    yield not bodies.isdisjoint(others)
    for body in bodies:
        words = set(body.split()) - _COMMON_WORDS
        for other in others if words else ():
            other_words = set(other.split()) - _COMMON_WORDS
            yield bool(other_words) and (words <= other_words or other_words <= words)
