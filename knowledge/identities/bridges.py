"""Only the names of one block are compared. A bridge joins two blocks.

It is an editor's merge, an alias or acronym that an article states, or a name that is often linked.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from .group import Group
from .grouping import Sides, group_block
from .sense import End, Sense

_MAJORITY = 0.8
# A name that is this many times commoner than its definitions mostly means something else.
_MOST_USES_PER_DEFINITION = 4

Ends = Mapping[End, list[Sense]]


def group_senses(articles: Mapping[Sense, int], sides: Sides | None = None) -> list[Group]:
    """The identities of these senses, which are all the senses of their blocks and bridges."""
    bridges: dict[str, dict[End, list[Sense]]] = defaultdict(lambda: defaultdict(list))
    for sense in sorted((each for each in articles if each.bridge), key=repr):
        bridges[sense.bridge][End(sense.bridge_end)].append(sense)
    merged = {sense for ends in bridges.values() for sense in ends[End.MERGED]}
    blocks: dict[str, dict[Sense, int]] = defaultdict(dict)
    for sense in articles.keys() - merged:
        blocks[sense.block][sense] = articles[sense]
    groups = [group for name in sorted(blocks) for group in group_block(blocks[name], sides or {})]
    joiner = _Joiner(articles, groups)
    for _, ends in sorted(bridges.items()):
        groups += joiner.merge(ends)
    for _, ends in sorted(bridges.items()):
        joiner.join_aliases(ends)
        joiner.join_undefined(ends)
    return [group for group in groups if group not in joiner.absorbed]


class _Joiner:
    def __init__(self, articles: Mapping[Sense, int], groups: list[Group]) -> None:
        self._articles = articles
        self._group_of = {
            sense: group for group in groups for sense in group.senses if sense.bridge
        }
        self.absorbed: dict[Group, Group] = {}

    def merge(self, ends: Ends) -> Iterator[Group]:
        """Gives the merged names as a group of their own, unless their target has one bearer."""
        if not (senses := ends[End.MERGED]):
            return
        articles = sum(self._articles[sense] for sense in senses)
        own = Group(list(senses), articles)
        targets = list(self._weights(ends[End.TARGET]))
        if len(targets) == 1:
            targets[0].absorb(own)
        else:
            yield own

    def join_aliases(self, ends: Ends) -> None:
        groups = sorted(self._weights(ends[End.ALIAS]), key=lambda each: not each.head.kb_id)
        for other in groups[1:]:
            if not other.head.kb_id:
                self._absorb(groups[0], other, "alias")

    def join_undefined(self, ends: Ends) -> None:
        """An acronym or a base's name means what the articles that make it clear say it does."""
        sure = [*ends[End.INITIALS], *ends[End.LINKED]]
        if not (meanings := self._weights([*sure, *ends[End.DEFINITION]])):
            return
        [(full, count)] = meanings.most_common(1)
        least = 1 if full in self._weights(sure) else 2
        if count < max(least, _MAJORITY * meanings.total()):
            return
        for other, uses in self._weights(ends[End.UNDEFINED]).items():
            is_free = other is not full and not other.head.kb_id
            if is_free and uses < _MOST_USES_PER_DEFINITION * count:
                self._absorb(full, other, "name" if ends[End.LINKED] else "acronym")

    def _weights(self, senses: list[Sense]) -> Counter[Group]:
        found: Counter[Group] = Counter()
        for sense in senses:
            group = self._group_of[sense]
            while group in self.absorbed:
                group = self.absorbed[group]
            found[group] += self._articles[sense]
        return found

    def _absorb(self, group: Group, other: Group, reason: str) -> None:
        group.absorb(other, reason)
        self.absorbed[other] = group
