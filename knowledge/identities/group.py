"""The senses of one identity."""

from dataclasses import dataclass, field

from .sense import Sense


@dataclass(eq=False)
class Group:
    senses: list[Sense]
    articles: int
    reasons: dict[Sense, str] = field(default_factory=dict)
    """What joined a sense to the others, where that is more than its `Sense.joined_by`."""
    probably: tuple[Sense, float] | None = None
    """A sense of another identity that may well be the same, and the log odds of that."""

    @property
    def head(self) -> Sense:
        """The sense that the others joined."""
        return self.senses[0]

    def absorb(self, other: "Group", reason: str | None = None) -> None:
        self.senses += other.senses
        self.articles += other.articles
        self.reasons |= (dict.fromkeys(other.senses, reason) if reason else {}) | other.reasons
