"""The resolve pass as plain functions on rows, fresh from tagging or read from a stored part."""

import os
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from time import perf_counter

import pyarrow as pa
import pyarrow.compute as pc

from ..knowledge import languages
from ..knowledge.corrections import Pins
from ..knowledge.resolve import Knowledge, resolve_document
from ..store import ids
from ..store.arrow import only, strings
from ..store.parquet import read_batches
from ..store.resolved import resolved_rows
from ..store.rows import TAGGED_COLUMNS, Row, as_tables, stored_documents
from ..store.schemas import RESOLVE_TABLES, SCHEMAS
from ..store.staging import ShardRange
from ..store.storage import Storage
from ..store.storage.copies import local_copy
from ..store.tally import Tally
from ..text.errors import DEBUG_VARIABLE, NerbeamError, UsageError
from ..text.records import Document
from .settings import Resolving
from .shards import PartUnit, ShardRows

# Raise this with any change of the resolve pass's results: each folder then resolves anew.
RESOLVE_RULES = 3
# These are never a document's own fault, so they stop the run.
MACHINE_FAULTS = (ImportError, MemoryError, OSError)
_SHARD_DOCUMENTS = 200
_LOADING = threading.Lock()


def choose_resolving(
    bases: Sequence[str] = (),
    corrections: str | None = None,
    gazetteers: Sequence[str] = (),
    storage: Storage | None = None,
) -> Resolving:
    """Reads the files, so that a fault in one shows before any work."""
    files = Resolving(
        bases=tuple(bases),
        gazetteers=tuple(gazetteers),
        corrections=corrections,
        storage=storage or Storage(),
        resolve_id="",
    )
    return replace(files, resolve_id=_resolve_id(_open(files)))


def with_pins(resolving: Resolving, pins: Pins) -> Resolving:
    pinned = replace(resolving, pins=pins)
    return replace(pinned, resolve_id=_resolve_id(_open(pinned))) if pins else resolving


def load_knowledge(resolving: Resolving) -> Knowledge:
    """Loaded once in each process."""
    with _LOADING:
        return _load(resolving)


@lru_cache(maxsize=2)
def _load(resolving: Resolving) -> Knowledge:
    knowledge = _open(resolving)
    if _resolve_id(knowledge) != resolving.resolve_id:
        raise NerbeamError("the bases or corrections differ from those that the run started with")
    return knowledge


def _open(files: Resolving) -> Knowledge:
    def local(path: str) -> Path:
        try:
            return local_copy(files.storage, path)
        except FileNotFoundError:
            raise UsageError(f"no such file: {path}") from None

    bases = [*map(local, dict.fromkeys(files.bases + files.gazetteers))]
    return Knowledge.open(
        bases, local(files.corrections) if files.corrections else None, files.pins
    )


def _resolve_id(knowledge: Knowledge) -> str:
    rules = {"rules": RESOLVE_RULES, "words": languages.digest(), "bases": knowledge.bases.digest}
    return f"{ids.config_id(rules)}:{knowledge.corrections.digest}"


def resolve(shard: ShardRows, resolving: Resolving) -> ShardRows:
    """Adds the resolve pass's tables. A document on which a rule fails keeps its mentions."""
    knowledge = load_knowledge(resolving)
    started, tally = perf_counter(), shard.tally
    rows: dict[str, list[Row]] = {table: [] for table in RESOLVE_TABLES}
    for stored in stored_documents(shard.tables):
        try:
            found = resolved_rows(stored, resolve_document(stored.tagged, knowledge))
        except MACHINE_FAULTS:
            raise
        except Exception as error:
            document = stored.tagged.document
            wording = failure_wording(error, document)
            warning = Tally.warning(wording, document.source, document.position)
            tally += replace(warning, unresolved=1)
        else:
            for table, own in found.items():
                rows[table] += own
    tables = {**shard.tables, **as_tables(rows)}
    return replace(shard, tables=tables, tally=tally + Tally.since("resolve", started))


def failure_wording(error: Exception, document: Document) -> str:
    """The error's own message may quote the article, so only debugging shows it."""
    article = f"article {document.doc_id}" if document.doc_id else "an article"
    wording = f"resolving {article} failed with {type(error).__name__}, so it has no links or facts"
    if os.environ.get(DEBUG_VARIABLE):
        return "\n".join([wording, "".join(traceback.format_exception(error)).rstrip()])
    return f"{wording}; the next run tries again, and {DEBUG_VARIABLE}=1 shows why"


def read_part(unit: PartUnit, storage: Storage) -> Iterator[ShardRows]:
    """A stored part's documents, with their sentences and mentions. The last shard is empty."""
    wanted = None if unit.doc_keys is None else strings(unit.doc_keys)
    with ExitStack() as files:

        def batches(table: str) -> Iterator[pa.Table]:
            columns = TAGGED_COLUMNS[table]
            yield SCHEMAS[table].empty_table().select(columns)
            if table in unit.paths:
                stream = files.enter_context(storage.open(unit.paths[table]))
                for rows in read_batches(stream, table, columns):
                    yield rows if wanted is None else only(rows, "doc_key", wanted)

        readers = {table: _InOrder(batches(table)) for table in ("sentences", "mentions")}

        def shard(documents: pa.Table, number: int, *, last: bool) -> ShardRows:
            keys = documents["doc_key"].combine_chunks()
            tables = {table: reader.take(keys) for table, reader in readers.items()}
            name = ShardRange(unit.key, number, number + 1, last * unit.size, last)
            return ShardRows(name=name, tables={"documents": documents, **tables}, tally=Tally())

        number = 0
        for documents in batches("documents"):
            for start in range(0, len(documents), _SHARD_DOCUMENTS):
                yield shard(documents.slice(start, _SHARD_DOCUMENTS), number, last=False)
                number += 1
        yield shard(documents.slice(0, 0), number, last=True)


class _InOrder:
    """Reads a table in step with `documents`, whose order all the files of a part share."""

    def __init__(self, batches: Iterator[pa.Table]) -> None:
        self._batches = batches
        self._held = next(batches)

    def take(self, doc_keys: pa.Array) -> pa.Table:
        """The next rows, for as long as they belong to these documents."""
        while (end := pc.index(pc.is_in(self._held["doc_key"], doc_keys), False).as_py()) < 0:
            if (more := next(self._batches, None)) is None:
                end = len(self._held)
                break
            self._held = pa.concat_tables([self._held, more])
        taken, self._held = self._held[:end], self._held[end:]
        return taken
