"""Counts that add up across documents, and the scores that follow from them."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Counts:
    gold: int = 0
    predicted: int = 0
    right: int = 0

    @classmethod
    def of(cls, gold: Collection[Hashable], predicted: Collection[Hashable]) -> "Counts":
        return cls(len(gold), len(predicted), len(set(gold).intersection(predicted)))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.gold + other.gold, self.predicted + other.predicted, self.right + other.right
        )

    @property
    def precision(self) -> float:
        return share(self.right, self.predicted)

    @property
    def recall(self) -> float:
        return share(self.right, self.gold)

    @property
    def f1(self) -> float:
        return share(2 * self.right, self.gold + self.predicted)

    def scores(self) -> dict[str, float]:
        return {
            "precision": self.precision,
            "recall": self.recall,
            "f1": self.f1,
            "support": self.gold,
            "predicted": self.predicted,
            "right": self.right,
        }


def total(counts: Iterable[Counts]) -> Counts:
    return sum(counts, Counts())


def share(part: float, whole: float) -> float:
    """0 when there is nothing to score, so that results stay valid JSON."""
    return part / whole if whole else 0.0
