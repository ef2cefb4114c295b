"""Scores a grouping of people's mentions against gold."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from math import comb
from typing import NamedTuple

from .counts import Counts
from .metrics import Metrics


class Grouped(NamedTuple):
    person: str
    identity: Hashable
    is_accused: bool


def score_identities(mentions: Sequence[Grouped]) -> Metrics:
    """By pairs of mentions, by B-cubed, and by who is given somebody else's case."""
    people = Counter(each.person for each in mentions)
    identities = Counter(each.identity for each in mentions)
    both = Counter((each.person, each.identity) for each in mentions)
    pairs = Counts(*(sum(comb(n, 2) for n in own.values()) for own in (people, identities, both)))
    total = len(mentions) or 1
    precision = sum(n * n / identities[identity] for (_, identity), n in both.items()) / total
    recall = sum(n * n / people[person] for (person, _), n in both.items()) / total
    cases = defaultdict(set)
    for each in mentions:
        if each.is_accused:
            cases[each.identity].add(each.person)
    wronged = sorted({person for person, identity in both if cases[identity] - {person}})
    return {
        **pairs.scores(),
        "b_cubed": {
            "precision": precision,
            "recall": recall,
            "f1": 2 * precision * recall / (precision + recall or 1),
        },
        "people": len(people),
        "with_anothers_case": wronged,
        "share_with_anothers_case": len(wronged) / (len(people) or 1),
    }
