"""An output folder and its commit protocol.

New files are written to `_pending/`. Writing a numbered manifest to `_commits/` commits them.
The table folders are then brought in line with it; after a crash, the next writer does that.
"""

import json
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace

import pyarrow as pa
import pyarrow.parquet as pq

from ..text.errors import NerbeamError, UsageError
from .lock import writer_lock
from .schemas import FORMAT_VERSION, PUBLIC_TABLES, SCHEMAS
from .storage import Storage, absolute

COMMITS = "_commits"
_PENDING = "_pending"
_ROW_GROUP_BYTES = 4 << 20
_KEPT_MANIFESTS = 20


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format_version: int = FORMAT_VERSION
    number: int = 0
    run_id: str = ""
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    """Every live file, by a key `TABLE/NAME` that stays when the file is rewritten."""
    roots: dict[str, str] = field(default_factory=dict)
    """Input folders, and the prefix that the sources under each one have."""
    last_part: int = 0
    last_part_bytes: int = 0
    arrivals: int = 0
    entities_stale: bool = False
    settled_run_id: str = ""
    """The last run that brought `entities` up to date."""
    reports_stale: bool = False
    """Whether reports may still quote a document that has been forgotten."""
    folder_id: str = ""


class Snapshot:
    """The tables as of one commit."""

    def __init__(self, storage: Storage, root: str, manifest: Manifest) -> None:
        self.storage = storage
        self.root = root
        self.manifest = manifest

    def keys(self, table: str) -> list[str]:
        return sorted(key for key in self.manifest.files if key.startswith(f"{table}/"))

    def batches(self, key: str, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """A file's rows, a row group at a time; nothing if there is no such file."""
        if key not in self.manifest.files:
            return
        with self.storage.open(self._locate(self.manifest.files[key])) as stream:
            file = pq.ParquetFile(stream, pre_buffer=False)
            for group in range(file.num_row_groups):
                yield file.read_row_group(group, columns, use_threads=False)

    def scan(self, table: str, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        for key in self.keys(table):
            yield from self.batches(key, columns)

    def read(self, key_or_table: str, columns: Sequence[str] | None = None) -> pa.Table:
        """One file, or a whole table, in memory."""
        table, _, name = key_or_table.partition("/")
        batches = list((self.batches if name else self.scan)(key_or_table, columns))
        empty = SCHEMAS[table].empty_table()
        return pa.concat_tables(batches) if batches else empty.select(columns or empty.column_names)

    def _locate(self, path: str) -> str:
        return f"{self.root}/{path}"


class TableWriter:
    """Gathers small tables into row groups."""

    def __init__(self, writer: pq.ParquetWriter) -> None:
        self._writer = writer
        self._waiting: list[pa.Table] = []
        self._bytes = 0

    def write(self, table: pa.Table) -> None:
        if table.num_rows:
            self._waiting.append(table.cast(self._writer.schema))
            self._bytes += table.nbytes
        if self._bytes >= _ROW_GROUP_BYTES:
            self.flush()

    def flush(self) -> None:
        if self._waiting:
            self._writer.write_table(pa.concat_tables(self._waiting), row_group_size=200_000)
        self._waiting, self._bytes = [], 0


class Change(Snapshot):
    """A commit in the making. Reads see its own writes."""

    def __init__(self, base: Snapshot, run_id: str) -> None:
        old = base.manifest
        draft = replace(old, number=old.number + 1, run_id=run_id, files=dict(old.files))
        super().__init__(base.storage, base.root, draft)
        self._committed = set(old.files.values())
        self._written = 0

    @contextmanager
    def writer(self, key: str) -> Iterator[TableWriter]:
        """Write the file `key` anew. Until the block ends, its old rows can still be read."""
        self._written += 1
        path = f"{key}-{self.manifest.number}-{self._written}.parquet"
        schema = SCHEMAS[key.partition("/")[0]]
        with (
            self.storage.create(self._locate(path)) as file,
            pq.ParquetWriter(file, schema, compression="zstd") as parquet,
        ):
            writer = TableWriter(parquet)
            yield writer
            writer.flush()
        self.manifest.files[key] = path

    def put(self, key: str, table: pa.Table) -> None:
        with self.writer(key) as writer:
            writer.write(table)

    def drop(self, key: str) -> None:
        self.manifest.files.pop(key, None)

    def note(self, **values: object) -> None:
        """Set fields of the manifest."""
        self.manifest = replace(self.manifest, **values)  # type: ignore[arg-type]

    def sealed(self) -> Manifest:
        live = set(self.manifest.files.values())
        added, removed = sorted(live - self._committed), sorted(self._committed - live)
        return replace(self.manifest, added=added, removed=removed)

    def _locate(self, path: str) -> str:
        return f"{self.root}/{path}" if path in self._committed else _pending(self.root, path)


class Folder(Snapshot):
    """An output folder whose lock is held."""

    def __init__(self, storage: Storage, root: str, check_lock: Callable[[], None]) -> None:
        super().__init__(storage, root, _latest_manifest(storage, root) or Manifest())
        self._check_lock = check_lock

    @contextmanager
    def commit(self, run_id: str) -> Iterator[Change]:
        """Commit the block's change, unless it raises."""
        change = Change(self, run_id)
        yield change
        manifest = change.sealed()
        self._check_lock()
        content = json.dumps(asdict(manifest), indent=1).encode()
        self.storage.write(_manifest_path(self.root, manifest.number), content)
        self.manifest = manifest
        self.apply()

    def apply(self) -> None:
        """Bring the table folders in line with the manifest. Safe to repeat at any point."""
        manifest, root = self.manifest, self.root
        pending = {each.path for each in self.storage.files(f"{root}/{_PENDING}")}
        self.storage.delete([f"{root}/{path}" for path in manifest.removed])
        for path in manifest.added:
            if _pending(root, path) in pending:
                self.storage.move(_pending(root, path), f"{root}/{path}")
                pending.remove(_pending(root, path))
        if manifest.number > _KEPT_MANIFESTS:
            pending.add(_manifest_path(root, manifest.number - _KEPT_MANIFESTS))
        self.storage.delete(sorted(pending))


@contextmanager
def open_for_writing(storage: Storage, root: str, *, create: bool = True) -> Iterator[Folder]:
    """Lock an output folder, and finish any commit that a crash left half applied."""
    root = absolute(root)
    if _latest_manifest(storage, root) is None:
        if not create:
            raise UsageError(f"{root} is not a nerbeam output folder")
        for table in PUBLIC_TABLES:
            if storage.files(f"{root}/{table}") and _latest_manifest(storage, root) is None:
                raise UsageError(f"{root}/{table} holds other files; choose another --output")
    with writer_lock(storage, root) as check_lock:
        folder = Folder(storage, root, check_lock)
        folder.apply()
        if not folder.manifest.number:
            with folder.commit("") as change:
                change.note(folder_id=uuid.uuid4().hex)
                for table in PUBLIC_TABLES:  # so that readers find each table's schema
                    change.put(f"{table}/empty", SCHEMAS[table].empty_table())
        _check_whole(folder)
        yield folder


def open_for_reading(storage: Storage, root: str) -> Snapshot:
    root = absolute(root)
    if (manifest := _latest_manifest(storage, root)) is None:
        raise UsageError(f"{root} is not a nerbeam output folder")
    return Snapshot(storage, root, manifest)


def _check_whole(folder: Folder) -> None:
    """A table deleted by hand would otherwise stay short for good, its sources counting as done."""
    expected = {f"{folder.root}/{path}" for path in folder.manifest.files.values()}
    for table in {key.partition("/")[0] for key in folder.manifest.files}:
        expected -= {each.path for each in folder.storage.files(f"{folder.root}/{table}")}
    if expected:
        raise NerbeamError(f"{min(expected)} is missing; restore it, or start a new output folder")


def _pending(root: str, path: str) -> str:
    return f"{root}/{_PENDING}/{path.replace('/', '.')}.new"


def _manifest_path(root: str, number: int) -> str:
    return f"{root}/{COMMITS}/{number:010d}.json"


def _latest_manifest(storage: Storage, root: str) -> Manifest | None:
    paths = [
        each.path for each in storage.files(f"{root}/{COMMITS}") if each.path.endswith(".json")
    ]
    if not paths:
        return None
    try:
        stated = json.loads(storage.read(max(paths)))
        if stated["format_version"] > FORMAT_VERSION:
            raise UsageError(f"{root} was written by a newer nerbeam; upgrade to open it")
        return Manifest(**stated)
    except (ValueError, KeyError, TypeError) as error:
        raise NerbeamError(f"{max(paths)} is not a valid manifest: {error}") from error
