"""The Beam graphs. Each is a linear chain with one leaf and no shuffle of text.

Some runners get tagged outputs, a second leaf or a shuffle silently wrong. Beam is imported late,
since a night with nothing new does without it.
"""

import sys
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from importlib import import_module
from typing import Any, Self

from ..formats.articles.raw import ReadOptions
from ..models.checkpoints import weight_bytes
from ..models.hardware import pick_device
from ..store import ids
from ..store.records import KnownFile
from ..store.schemas import PART_TABLES, RESOLVE_TABLES
from ..store.staging import Staging
from ..transforms.resolving import load_knowledge
from ..transforms.settings import Resolving, Tagging
from ..transforms.tagging import warm_up

# Raise this with any change of the tag pass's results: outputs then count as stale.
RULES_VERSION = 3
_WORKER_BYTES = 800 << 20
_COPIES_WHILE_LOADING = 4


@dataclass(frozen=True, kw_only=True)
class TagPass:
    """All that decides the rows of the tag pass."""

    reading: ReadOptions
    tagging: Tagging

    def result_settings(self) -> dict[str, Any]:
        """Leaves out what only says where or how fast the rows are made."""
        return {
            "rules": RULES_VERSION,
            **asdict(self.reading),
            **self.tagging.result_settings(),
        }

    @cached_property
    def config_id(self) -> str:
        return ids.config_id(self.result_settings())


class Graph(ABC):
    staging: Staging

    @abstractmethod
    def build(self, units: Any) -> None: ...

    def warm_up(self) -> None:  # noqa: B027  # hashing needs nothing
        """Load what the graph needs on this machine, so that a fault there is not Beam's error."""

    def worker_bytes(self) -> int | None:
        """The memory that a local worker needs. None if only the user can say how many fit."""
        return None

    def for_worker(self, number: int, threads: int) -> Self:
        """The graph as one of several local processes runs it."""
        return self


@dataclass(frozen=True)
class HashGraph(Graph):
    staging: Staging

    def build(self, units: Any) -> None:
        from ..transforms.stages import HashFiles

        units | HashFiles(self.staging)


@dataclass(frozen=True, kw_only=True)
class TagGraph(Graph):
    """Both passes, for documents that are new."""

    staging: Staging
    tag_pass: TagPass
    resolving: Resolving
    run_id: str
    staging_seconds: float
    known: KnownFile | None = None

    def build(self, units: Any) -> None:
        from ..transforms import stages

        _import_run_inference()
        tagging, config_id = self.tag_pass.tagging, self.tag_pass.config_id
        (
            units
            | stages.ReadDocuments(self.staging.storage, self.tag_pass.reading, self.known)
            | stages.TagShards(tagging)  # SplitSentences | SegmentWords | TagTokens | DecodeSpans
            | stages.MakeRows(
                config_id=config_id, run_id=self.run_id, words=tagging.words, known=self.known
            )
            | stages.ResolveDocuments(self.resolving)
            | stages.WriteTables(self.staging, PART_TABLES, self.run_id, self.staging_seconds)
        )

    def warm_up(self) -> None:
        warm_up(self.tag_pass.tagging)
        load_knowledge(self.resolving)

    def worker_bytes(self) -> int | None:
        tagging = self.tag_pass.tagging
        if pick_device(tagging.runtime.device) != "cpu":
            return None
        models = {spec.name: spec.storage for spec in tagging.models.values()}
        weights = sum(weight_bytes(*each) for each in models.items())
        return _WORKER_BYTES + _COPIES_WHILE_LOADING * weights

    def for_worker(self, number: int, threads: int) -> Self:
        tagging = self.tag_pass.tagging
        tagging = replace(tagging, runtime=replace(tagging.runtime, worker=number, threads=threads))
        return replace(self, tag_pass=replace(self.tag_pass, tagging=tagging))


@dataclass(frozen=True, kw_only=True)
class ResolveGraph(Graph):
    """The resolve pass alone, for stored parts."""

    staging: Staging
    resolving: Resolving
    run_id: str

    def build(self, units: Any) -> None:
        from ..transforms import stages

        (
            units
            | stages.ReadParts(self.staging.storage)
            | stages.ResolveDocuments(self.resolving)
            | stages.WriteTables(self.staging, RESOLVE_TABLES, self.run_id)
        )

    def warm_up(self) -> None:
        load_knowledge(self.resolving)


def _import_run_inference() -> None:
    """Beam's model manager imports torch, which costs two seconds and 200 MB, and we do not use it.

    `RunInference` does without it if it cannot be imported, as it must where torch is missing.
    """
    manager = "apache_beam.ml.inference.model_manager"
    if "torch" not in sys.modules and manager not in sys.modules:
        sys.modules[manager] = None  # type: ignore[assignment]
        try:
            import_module("apache_beam.ml.inference.base")
        finally:
            del sys.modules[manager]
