"""All that some articles say of one person, and the features by which two dossiers are compared."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

from ...text.normalize import strip_diacritics
from ..languages import words
from .sense import Sense
from .wording import Vector, dot, unpacked

# One person often has both occupations of such a pair.
_AKIN = frozenset(
    frozenset(pair.split())
    for pair in (
        "education health",
        "education government",
        "student sport",
        "student arts",
        "business farming",
        "business trade",
    )
)
_GENERIC = frozenset(
    strip_diacritics(" ".join(words("topics", "employers") + words("topics", "generic"))).split()
)
# In years. Ages are counted in several ways.
_SAME_AGE = 1
_SAME_DAYS = 7


@dataclass(eq=False)
class Dossier:
    senses: list[Sense] = field(default_factory=list)
    articles: int = 0
    sets: dict[str, set[object]] = field(default_factory=dict)
    """By the field of `Evidence` that they gather."""
    wording: Vector = field(default_factory=dict)
    """The sum of the articles' vectors."""
    squared_length: float = 0.0
    is_accused: bool = False

    @classmethod
    def of(cls, sense: Sense, articles: int) -> "Dossier":
        evidence = sense.evidence
        sets: dict[str, set[object]] = {
            name: set(getattr(evidence, name))
            for name in ("occupations", "titles", "employers", "places", "people", "things")
        }
        for name in ("born", "sex", "topic", "day"):
            sets[name] = {getattr(evidence, name)} - {None}
        wording = unpacked(evidence.wording)
        return cls([sense], articles, sets, wording, float(bool(wording)), evidence.is_accused)

    def absorb(self, other: "Dossier") -> None:
        self.senses += other.senses
        self.articles += other.articles
        self.squared_length += other.squared_length + 2 * dot(self.wording, other.wording)
        for term, weight in other.wording.items():
            self.wording[term] = self.wording.get(term, 0.0) + weight
        for name, values in other.sets.items():
            self.sets[name] |= values
        self.is_accused |= other.is_accused


Measure = Callable[[Dossier, Dossier], float]


class Feature(NamedTuple):
    name: str
    measure: Measure
    weight: float
    reason: str | None = None
    """Its value in `links.joined_by`, if it is evidence that two dossiers are of one person."""
    proves: float | None = None
    """From this value on, it is evidence enough to carry an accusation."""


def _wording(one: Dossier, other: Dossier) -> float:
    """The square root of the cosine, since the first shared rare words say the most."""
    lengths = one.squared_length * other.squared_length
    return sqrt(dot(one.wording, other.wording) / sqrt(lengths)) if lengths else 0.0


def _shared(name: str, most: int = 1) -> Measure:
    return lambda one, other: min(most, len(one.sets[name] & other.sets[name])) / most


def _differing(name: str) -> Measure:
    def measure(one: Dossier, other: Dossier) -> float:
        mine, theirs = one.sets[name], other.sets[name]
        return bool(mine and theirs and mine.isdisjoint(theirs))

    return measure


def _within(name: str, distance: int) -> Measure:
    def measure(one: Dossier, other: Dossier) -> float:
        fewer, more = sorted((one.sets[name], other.sets[name]), key=len)
        steps = range(-distance, distance + 1)
        return any(each + step in more for each in fewer for step in steps)  # type: ignore[operator]

    return measure


def _same_employer(one: Dossier, other: Dossier) -> float:
    """`Bệnh viện Việt Đức` is like `Bệnh viện Hữu nghị Việt Đức`."""
    mine, theirs = one.sets["employers"], other.sets["employers"]
    if not mine or not theirs or not mine.isdisjoint(theirs):
        return bool(mine and theirs)
    own, others = ([set(str(name).split()) - _GENERIC for name in each] for each in (mine, theirs))
    return any(a and b and (a <= b or b <= a) for a in own for b in others)


def _other_employer(one: Dossier, other: Dossier) -> float:
    return bool(
        one.sets["employers"] and other.sets["employers"] and not _same_employer(one, other)
    )


def _same_post(one: Dossier, other: Dossier) -> float:
    """Every hospital has a director."""
    return not (one.sets["titles"].isdisjoint(other.sets["titles"]) or _other_employer(one, other))


def _same_post_and_employer(one: Dossier, other: Dossier) -> float:
    """It is enough where two articles share no wording, as in two languages."""
    return _same_post(one, other) and _same_employer(one, other)


def _other_occupation(one: Dossier, other: Dossier) -> float:
    mine, theirs = one.sets["occupations"], other.sets["occupations"]
    pairs = (frozenset([a, b]) for a in mine for b in theirs)
    return bool(mine and theirs) and not any(len(pair) == 1 or pair in _AKIN for pair in pairs)


_same_age = _within("born", _SAME_AGE)


def _other_age(one: Dossier, other: Dossier) -> float:
    return bool(one.sets["born"] and other.sets["born"]) and not _same_age(one, other)


def _fits_topic(one: Dossier, other: Dossier) -> float:
    """Players and artists are seldom in the news for anything else."""
    mine, theirs = (each.sets["occupations"] | each.sets["topic"] for each in (one, other))
    return bool(mine & theirs & {"sport", "arts"})


# The weights are log odds, which `python -m recipes.identities fit` gives.
FEATURES = (
    Feature("wording", _wording, 14.9, "wording", proves=0.35),
    Feature("same employer", _same_employer, 1.3, "employer", proves=1),
    Feature("same post", _same_post, 3.0, "post"),
    Feature("same post and employer", _same_post_and_employer, 3.0, "post"),
    Feature("same place", _shared("places"), 0.6, "place", proves=1),
    Feature("same people", _shared("people", 2), 4.1, "people", proves=0.5),
    Feature("same things", _shared("things", 3), 1.6, "names"),
    Feature("same age", _same_age, 2.0, "age", proves=1),
    Feature("same week", _within("day", _SAME_DAYS), 1.3, "date"),
    Feature("same occupation", _shared("occupations"), 0.1, "occupation"),
    Feature("same field", _fits_topic, 1.8, "occupation"),
    Feature("other employer", _other_employer, -0.9),
    Feature("other place", _differing("places"), -1.3),
    Feature("other occupation", _other_occupation, -2.6),
    Feature("other topic", _differing("topic"), -0.5),
    Feature("other age", _other_age, -4.0),
    Feature("other sex", _differing("sex"), -4.0),
    Feature("one accused", lambda one, other: one.is_accused != other.is_accused, -1.4),
)
# These two are stricter on common names than the fit, which buys precision on the dev gold.
BIAS = -13.5
RARITY_WEIGHT = 1.85
# Beyond this, a name is as good as unique.
MOST_RARITY = 8.0


class Comparison(NamedTuple):
    score: float
    """The log odds that the two are of one person."""
    reason: str
    may_join: bool


def compare(one: Dossier, other: Dossier, rarity: float) -> Comparison:
    """`rarity` is that of the part of the name which the two share."""
    of_name = RARITY_WEIGHT * min(rarity, MOST_RARITY)
    score, strongest, is_proved = BIAS + of_name, (0.0, "name"), False
    for _, measure, weight, reason, proves in FEATURES:
        if value := measure(one, other):
            score += weight * value
            is_proved |= proves is not None and value >= proves
            # Any two articles share some words.
            if reason and (reason != "wording" or is_proved):
                strongest = max(strongest, (weight * value, reason))
    # A name alone never carries an accusation.
    is_safe = is_proved or not (one.is_accused or other.is_accused)
    return Comparison(score, strongest[1], score > 0 and is_safe)
