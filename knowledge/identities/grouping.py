"""Decides which senses of a block are one identity. The order of the articles plays no part."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from ...text.normalize import strip_diacritics
from ..names import UNITS, folded, split_unit
from .group import Group
from .people import group_people
from .sense import Sense

Sides = Mapping[Sense, Collection[tuple[int, int]]]
"""For each pair of identities that an editor keeps apart, its number and a sense's side."""

# The share of the articles that one reading of a bare name needs over all the others.
_MAJORITY = 0.9
# A bare name this many times commoner than its district or city mostly means something else.
_MOST_USES = {"district": 5, "major": 30}
# A label this many times rarer than another, for the same name, is the tagger's mistake.
_RARER_LABEL = 3


def group_block(articles: Mapping[Sense, int], sides: Sides) -> list[Group]:
    """Group a block's senses, given the number of articles that have each."""
    people = {
        each: count for each, count in articles.items() if each.label == "PER" and not each.scope
    }
    items: dict[str, Group] = {}
    named: dict[tuple[str, str], Group] = {}
    for sense in sorted(
        articles.keys() - people.keys(), key=lambda each: (-articles[each], repr(each))
    ):
        group = Group([sense], articles[sense])
        if sense.kb_id:
            first = items.setdefault(sense.kb_id, group)
        else:
            first = named.setdefault((sense.label, _compared(sense)), group)
        if first is not group:
            first.absorb(group)
    _restore_diacritics(named)
    _join_bare_place(named)
    groups = _join_labels([*(group_people(people, sides) if people else ()), *named.values()])
    return [*items.values(), *groups]


def _compared(sense: Sense) -> str:
    """`African Americans` are `African American`."""
    key = folded(sense.key)
    return key.removesuffix("s") if sense.label == "MISC" and key.endswith("ans") else key


def _articles(groups: Iterable[Group]) -> int:
    return sum(group.articles for group in groups)


def _restore_diacritics(named: dict[tuple[str, str], Group]) -> None:
    """`Vinh Loc`, from English news, is the one name with diacritics that fits it."""
    fitting = defaultdict(list)
    for label, key in named:
        if not key.isascii():
            fitting[label, strip_diacritics(key)].append(named[label, key])
    for bare, groups in fitting.items():
        # In text that has diacritics, `Thanh Lan` is spelt in full, and is not `Thành Lân`.
        if len(groups) == 1 and bare in named and all(each.is_plain for each in named[bare].senses):
            groups[0].absorb(named.pop(bare))


def _join_bare_place(named: dict[tuple[str, str], Group]) -> None:
    """`Gia Lâm` is `huyện Gia Lâm`. A commune's name recurs too often for that."""
    readings: dict[str, dict[str, Group]] = defaultdict(dict)
    for (label, _), group in named.items():
        if label == "LOC" and (parts := split_unit(group.head.key)):
            readings[folded(parts[1])][parts[0]] = group
    for name, units in sorted(readings.items()):
        unit = max(sorted(units), key=lambda each: units[each].articles)
        best, bare = units[unit], named.get(("LOC", name))
        if (
            bare
            and not split_unit(bare.head.key)
            and not name.isdigit()
            and (" " in name or (UNITS[unit] == "major" and best.articles > 1))
            and best.articles >= _MAJORITY * _articles(units.values())
            and bare.articles <= _MOST_USES.get(UNITS[unit], 0) * best.articles
        ):
            best.absorb(named.pop(("LOC", name)))


def _join_labels(groups: list[Group]) -> list[Group]:
    """One name under several labels is one thing, where the tagger may have mixed them up."""
    by_key = defaultdict(list)
    for group in groups:
        for key in {folded(sense.key) for sense in group.senses}:
            by_key[key].append(group)
    joined = set()
    for _, bearers in sorted(by_key.items()):
        best, *others = sorted(bearers, key=lambda each: (-each.articles, each.head.label))
        if best in joined or sum(each.head.label == "PER" for each in bearers) > 1:
            continue
        for other in others:
            if other not in joined and not other.head.kb_id and _is_mislabelled(other, best):
                best.absorb(other, "name")
                joined.add(other)
    return [group for group in groups if group not in joined]


def _is_mislabelled(other: Group, best: Group) -> bool:
    labels = {other.head.label, best.head.label}
    if len(labels) == 1 or any(sense.evidence.is_accused for sense in other.senses):
        return False
    # Streets, schools and firms are named after people, and firms after places.
    is_unsure = all(sense.is_unsure for sense in other.senses)
    is_rare = "PER" not in labels and _RARER_LABEL * other.articles <= best.articles
    return labels == {"ORG", "MISC"} or is_unsure or is_rare
