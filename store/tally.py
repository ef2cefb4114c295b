"""What the stages measured and noticed, which travels with the rows and adds up."""

from collections import Counter
from dataclasses import dataclass, field
from time import perf_counter


@dataclass(frozen=True, kw_only=True)
class Tally:
    seconds: dict[str, float] = field(default_factory=dict)
    tokens: int = 0
    tagged_on: dict[str, int] = field(default_factory=dict)
    """How many documents were tagged on each device and precision."""
    warnings: dict[str, int] = field(default_factory=dict)
    """How many records got each warning."""
    first_warned: dict[str, str] = field(default_factory=dict)
    """The `SOURCE:POSITION` of the first record that got each."""
    damaged: dict[str, str] = field(default_factory=dict)
    """The sources that could not be read to their end, and why."""
    unsteady: list[str] = field(default_factory=list)
    """The sources whose files changed or moved between planning and reading."""
    short_of_memory: list[str] = field(default_factory=list)
    """The sources of documents that were rejected only because memory ran out."""
    dated: dict[str, bool] = field(default_factory=dict)
    """For each source that gave new documents, whether one of them has a date."""
    unresolved: int = 0
    """How many documents a rule of the resolve pass failed on."""
    repeated: int = 0
    """How many records were stored already."""
    replaced: int = 0
    """How many documents gave way to a later version."""
    unlike: int = 0
    """How many share an id or a URL with another article."""

    @classmethod
    def since(cls, stage: str, started: float) -> "Tally":
        return cls(seconds={stage: perf_counter() - started})

    @classmethod
    def warning(cls, wording: str, source: str, position: int | None) -> "Tally":
        return cls(warnings={wording: 1}, first_warned={wording: f"{source}:{position}"})

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            seconds={
                stage: self.seconds.get(stage, 0) + other.seconds.get(stage, 0)
                for stage in self.seconds | other.seconds
            },
            tokens=self.tokens + other.tokens,
            tagged_on=dict(Counter(self.tagged_on) + Counter(other.tagged_on)),
            warnings={
                wording: self.warnings.get(wording, 0) + other.warnings.get(wording, 0)
                for wording in self.warnings | other.warnings
            },
            first_warned=other.first_warned | self.first_warned,
            damaged=self.damaged | other.damaged,
            unsteady=self.unsteady + other.unsteady,
            short_of_memory=self.short_of_memory + other.short_of_memory,
            dated=self.dated
            | {s: own or self.dated.get(s, False) for s, own in other.dated.items()},
            unresolved=self.unresolved + other.unresolved,
            repeated=self.repeated + other.repeated,
            replaced=self.replaced + other.replaced,
            unlike=self.unlike + other.unlike,
        )
