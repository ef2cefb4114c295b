"""A run's own record, which grows with each commit."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from ...store.identities.reading import RunIdentities
from ...store.tally import Tally
from ...transforms.settings import Resolving
from ..planning.plan import Plan


@dataclass(kw_only=True)
class Run:
    run_id: str
    resolving: Resolving
    plan: Plan = field(default_factory=Plan)
    skipped_files: int = 0
    tally: Tally = field(default_factory=Tally)
    parts: set[int] = field(default_factory=set)
    """The parts that hold the rows that it tagged."""
    resolved_documents: int = 0
    """How many stored documents it resolved again."""
    shrunk: set[str] = field(default_factory=set)
    """The sources that have lost a record."""
    left: int = 0
    """How many of their articles no input holds any more."""
    pruned: int = 0
    has_settled: bool = False
    postponed: set[str] = field(default_factory=set)
    """The files that it left for the next run, because they kept changing or were moved."""
    put_off: set[str] = field(default_factory=set)
    """The files that it had to read a second time."""
    warnings: list[str] = field(default_factory=list)
    gates: list[str] = field(default_factory=list)
    """What fails the run, although its work is done."""
    identities: RunIdentities = field(default_factory=RunIdentities)
    suggestions: int = 0
    top_identities: list[dict[str, Any]] = field(default_factory=list)
    """Of the whole archive. They are printed, and kept out of the summary's file."""
    started: float = field(default_factory=time.monotonic)

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.tally += Tally.since(stage, started)
