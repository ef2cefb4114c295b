"""Gives each group of senses its `identity_id`, keeping those that have been published."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from ...knowledge.identities.group import Group
from ...knowledge.identities.sense import INTO, Sense
from ..ids import digest

# The ids of namesakes share their first half, so an id shows which names may carry it.
NAME_DIGITS = 16


def item_id(kb_id: str) -> str:
    return digest("identity", "item", kb_id)


def first_id(sense: Sense) -> str:
    """The id that a sense has while nothing else is known of its name."""
    if sense.kb_id:
        return item_id(sense.kb_id)
    if sense.scope.startswith(INTO):
        return digest("identity", sense.scope)
    return digest("identity", sense.label, sense.key, sense.scope)


def choose_ids(
    groups: Sequence[Group],
    first_ids: Mapping[Sense, str],
    published: Mapping[Sense, Mapping[str, int]],
    named: Collection[str] = (),
) -> list[str]:
    """An id for each group. `published` counts the ids that each sense's articles have had.

    An id stays with the group that has most of its articles, so few stored links change.
    A group that has had several keeps one that is `named` in a correction.
    """
    chosen = {at: first_ids[each.head] for at, each in enumerate(groups) if each.head.kb_id}
    every: Counter[tuple[str, int]] = Counter()
    for at, group in enumerate(groups) if published else ():
        names = {first_ids[sense][:NAME_DIGITS] for sense in group.senses if not sense.kb_id}
        for sense in group.senses:
            for identity_id, articles in published.get(sense, {}).items():
                if identity_id[:NAME_DIGITS] in names:
                    every[identity_id, at] += articles
    taken = set()
    for identity_id, at in sorted(every, key=lambda own: (own[0] not in named, -every[own], own)):
        if at not in chosen and identity_id not in taken:
            chosen[at] = identity_id
            taken.add(identity_id)
    for at in sorted(range(len(groups)), key=lambda each: -groups[each].articles):
        if at not in chosen:
            head = groups[at].head
            identity_id = first_ids[head]
            while identity_id in taken:
                identity_id = identity_id[:NAME_DIGITS] + digest(identity_id, head)[NAME_DIGITS:]
            chosen[at] = identity_id
            taken.add(identity_id)
    return [chosen[at] for at in range(len(groups))]
