"""One thin PTransform for each stage, over the plain functions beside this file."""

import math
import pickle
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import apache_beam as beam
from apache_beam.metrics import Metrics
from apache_beam.utils.windowed_value import WindowedValue

from ..formats.articles.raw import ReadOptions
from ..store.records import KnownFile, load_known
from ..store.rows import tag_tables
from ..store.schemas import PUBLIC_TABLES
from ..store.staging import StagedWriter, Staging
from ..store.storage import Storage
from ..store.tally import Tally
from .reading import read_shards
from .resolving import read_part, resolve
from .scanning import stage_scans
from .settings import Resolving, Tagging
from .shards import Shard, ShardRows, size_of
from .tagging import decode, segment, split
from .units import stage_units, staged_unit

# A worker holds compressed rows that came to this much in memory, at most, before it writes them.
_STAGED_BYTES = 48 << 20


class _ShardCoder(beam.coders.Coder):
    """Just to count their bytes, Beam's default would pickle shards between the stages."""

    def __init__(self, kind: type) -> None:
        self._kind = kind

    @classmethod
    def from_type_hint(cls, kind: type, _registry: Any) -> "_ShardCoder":
        return cls(kind)

    def to_type_hint(self) -> type:
        return self._kind

    def encode(self, shard: Shard | ShardRows) -> bytes:
        return pickle.dumps(shard, pickle.HIGHEST_PROTOCOL)

    def decode(self, encoded: bytes) -> Any:
        return pickle.loads(encoded)

    def estimate_size(self, shard: Shard | ShardRows) -> int:
        return size_of(shard)


beam.coders.registry.register_coder(Shard, _ShardCoder)
beam.coders.registry.register_coder(ShardRows, _ShardCoder)


class ReadUnits(beam.PTransform):
    """The work units, which it leaves in the staging folder and not in the job."""

    def __init__(self, units: Sequence[Any], staging: Staging) -> None:
        super().__init__()
        self._count, self._listed = len(units), stage_units(units, staging)

    def expand(self, start: beam.pvalue.PBegin) -> beam.PCollection:
        return start | beam.Create(range(self._count)) | beam.Map(staged_unit, self._listed)


class HashFiles(beam.PTransform):
    """Leaves each file's hashes in the staging folder, for the driver to plan with."""

    def __init__(self, staging: Staging) -> None:
        super().__init__()
        self._staging = staging

    def expand(self, units: beam.PCollection) -> beam.PCollection:
        return units | beam.Map(stage_scans, self._staging)


class ReadDocuments(beam.PTransform):
    """Work units to shards."""

    def __init__(self, storage: Storage, options: ReadOptions, known: KnownFile | None) -> None:
        super().__init__()
        self._arguments = storage, options, known

    def expand(self, units: beam.PCollection) -> beam.PCollection:
        return units | beam.FlatMap(read_shards, *self._arguments)


class _TaggingStage(beam.PTransform):
    def __init__(self, tagging: Tagging) -> None:
        super().__init__()
        self._tagging = tagging


class SplitSentences(_TaggingStage):
    """Settles each document's language, and splits it into sentences and tokens."""

    def expand(self, shards: beam.PCollection) -> beam.PCollection:
        return shards | beam.Map(split, self._tagging)


class SegmentWords(_TaggingStage):
    def expand(self, shards: beam.PCollection) -> beam.PCollection:
        return shards | beam.ParDo(_SegmentAhead(self._tagging)).with_output_types(Shard)


class TagTokens(_TaggingStage):
    def expand(self, shards: beam.PCollection) -> beam.PCollection:
        # Imported late, so that a graph with no model does without torch.
        from apache_beam.ml.inference.base import RunInference

        from .inference import TaggerHandler

        batches = shards | "AsBatch" >> beam.Map(_as_batch)
        return batches | RunInference(TaggerHandler(self._tagging)).with_output_types(Shard)


class DecodeSpans(_TaggingStage):
    def expand(self, shards: beam.PCollection) -> beam.PCollection:
        return shards | beam.Map(decode, self._tagging)


class TagShards(_TaggingStage):
    """The middle of the chain, which runs, evaluations and `ExtractEntities` share."""

    def expand(self, shards: beam.PCollection) -> beam.PCollection:
        shards |= SplitSentences(self._tagging)
        if self._tagging.segmented_languages():
            shards |= SegmentWords(self._tagging)
        return shards | TagTokens(self._tagging) | DecodeSpans(self._tagging)


class MakeRows(beam.PTransform):
    """Tagged shards to the rows of the tag pass's tables."""

    def __init__(
        self, *, config_id: str, run_id: str, words: bool, known: KnownFile | None = None
    ) -> None:
        super().__init__()
        self._arguments = config_id, run_id, words, known

    def expand(self, shards: beam.PCollection) -> beam.PCollection:
        return shards | beam.Map(_as_rows, *self._arguments)


class ReadParts(beam.PTransform):
    """Stored parts to the rows that the resolve pass needs."""

    def __init__(self, storage: Storage) -> None:
        super().__init__()
        self._storage = storage

    def expand(self, units: beam.PCollection) -> beam.PCollection:
        return units | beam.FlatMap(read_part, self._storage)


class ResolveDocuments(beam.PTransform):
    def __init__(self, resolving: Resolving) -> None:
        super().__init__()
        self._resolving = resolving

    def expand(self, shards: beam.PCollection) -> beam.PCollection:
        return shards | beam.Map(resolve, self._resolving)


class WriteTables(beam.PTransform):
    """Writes these tables as finished Parquet to the staging folder, for the driver to commit.

    `seconds` is how much work may be lost in a crash. Without it, a unit is written whole.
    """

    def __init__(
        self, staging: Staging, tables: Sequence[str], run_id: str, seconds: float = math.inf
    ) -> None:
        super().__init__()
        self._arguments = staging, tables, run_id, seconds

    def expand(self, shards: beam.PCollection) -> beam.PCollection:
        return shards | beam.ParDo(_WriteStaged(*self._arguments))


def _as_batch(shard: Shard) -> list[Shard]:
    return [shard]


def _as_rows(
    shard: Shard, config_id: str, run_id: str, words: bool, known: KnownFile | None
) -> ShardRows:
    assert shard.name is not None
    started = time.perf_counter()
    tables = tag_tables(
        [article for article in shard.articles if not article.error],
        [*shard.rejects, *(article.error for article in shard.articles if article.error)],
        config_id=config_id,
        run_id=run_id,
        words=words,
        sightings=shard.sightings,
        known=load_known(known),
    )
    tally = shard.tally + Tally.since("write", started)
    return ShardRows(name=shard.name, tables=tables, tally=tally)


class _SegmentAhead(beam.DoFn):
    """Segments a shard in a thread while the network, outside the GIL, tags the one before it."""

    def __init__(self, tagging: Tagging) -> None:
        self._tagging = tagging

    def start_bundle(self) -> None:
        self._pending: list[tuple[Future[Shard], Any, Any, Any]] = []

    def process(
        self,
        shard: Shard,
        timestamp: Any = beam.DoFn.TimestampParam,
        window: Any = beam.DoFn.WindowParam,
        pane: Any = beam.DoFn.PaneInfoParam,
    ) -> Iterator[WindowedValue]:
        finished = list(self.finish_bundle())
        thread = ThreadPoolExecutor(1)
        self._pending = [(thread.submit(segment, shard, self._tagging), timestamp, window, pane)]
        thread.shutdown(wait=False)
        yield from finished

    def finish_bundle(self) -> Iterator[WindowedValue]:
        pending, self._pending = self._pending, []
        for future, timestamp, window, pane in pending:
            yield WindowedValue(future.result(), timestamp, (window,), pane)


class _WriteStaged(beam.DoFn):
    def __init__(
        self, staging: Staging, tables: Sequence[str], run_id: str, seconds: float
    ) -> None:
        self._staging = staging
        self._tables = tables
        self._run_id = run_id
        self._seconds = seconds
        self._most_bytes = _STAGED_BYTES if seconds < math.inf else math.inf

    def start_bundle(self) -> None:
        self._writer: StagedWriter | None = None
        self._staged_at = time.monotonic()

    def process(self, shard: ShardRows) -> None:
        if self._writer and not self._writer.continues_with(shard.name):
            self.finish_bundle()
        self._writer = self._writer or StagedWriter(shard.name)
        tables = {table: shard.tables[table] for table in self._tables}
        self._writer.add(shard.name, tables, shard.tally)
        Metrics.counter("nerbeam", "tokens").inc(shard.tally.tokens)
        for table in tables.keys() & PUBLIC_TABLES:
            Metrics.counter("nerbeam", table).inc(tables[table].num_rows)
        is_due = time.monotonic() - self._staged_at >= self._seconds
        if shard.name.last or is_due or self._writer.size >= self._most_bytes:
            self.finish_bundle()

    def finish_bundle(self) -> None:
        if self._writer:
            self._writer.stage(self._staging, self._run_id)
        self.start_bundle()
